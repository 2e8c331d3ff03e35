#include "apps/report/design.h"

#include <algorithm>

#include "apps/report/notice_words.h"
#include "apps/report/result_folder.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/flc/gaps.h"
#include "forming/methods/paper/paper.h"
#include "io/dic/text_table.h"
#include "io/own_files.h"

namespace neckline::report {
namespace {

using forming::Curve;

constexpr std::array kSurfaceNames{"for the outer surface", "for the mid-surface", "corrected for flat sheet"};

void caution(Design& design, const std::string& words) {
  design.cautions.push_back(words);
  design.remarks.push_back("CAUTION: " + words);
}

/// `curve` gives the measured curve on the requested surface, or throws if there is none.
void complete(Design& design, const std::function<Curve()>& curve, const forming::Notices& notices,
              const CurveChoice& choice) {
  std::vector<std::string> lacks = what_is_lacking(design.measured, choice.options);
  forming::Notices gaps;
  std::ranges::copy_if(notices, std::back_inserter(gaps), &forming::Notice::is_gap);
  if (!gaps.empty() && !choice.accept_gaps) {
    for (const forming::Notice& gap : gaps) lacks.push_back(words_of(gap, kPlain));
    lacks.emplace_back(
        "The curve may be too high there. Add or repeat those tests, exclude a faulty specimen, or give "
        "--accept-gaps.");
  }
  try {
    design.measured = curve();
  } catch (const InputError& error) {
    lacks.emplace_back(error.what());
  }
  std::string message;
  for (const std::string& lack : lacks) message += "\n  " + lack;
  if (!lacks.empty()) throw Error(text("{}: the curve that you asked for cannot be used.{}", design.name, message));

  forming::DesignCurve treated = design_curve(design.measured, gaps, choice.options);
  design.points = std::move(treated.points);
  std::ranges::move(treated.treatments, std::back_inserter(design.remarks));
  for (const forming::Notice& notice : notices) {
    if (notice.is_grave()) {
      caution(design, words_of(notice, kPlain));
    } else if (notice.is_handed_over()) {
      design.remarks.push_back(words_of(notice, kPlain));
    }
  }
}

/// For a curve whose strain paths are not known. `why` is a sentence without its full stop.
void estimate_flat_sheet(Design& design, const char* why) {
  const Curve moved = moved_to_plane_strain(design.points, design.measured);
  if (moved.front().minor == design.points.front().minor) {
    design.remarks.emplace_back(why);
    return;
  }
  design.points = forming::lower_envelope({design.points, moved});
  caution(design,
          text("{}. As an estimate, the curve was also moved to the left, so that its minimum lies at plane "
               "strain. The smaller limit is used.",
               why));
}

Design table_design(const io::Path& file, CurveChoice choice, const std::optional<std::string>& strain) {
  if (io::output_kind(file) == io::Output::curves)
    throw UsageError(
        text("{}: lacks the strain paths and the notices that a check needs. Give the output folder of "
             "`flc`, or its result.json",
             file.string()));
  const forming::Reference table = read_reference(file, strain);
  if (table.curves.size() > 1)
    throw InputError(text("{}: holds several materials; give a table of one material", file.string()));
  const auto& [material, curves] = *table.curves.begin();
  std::vector<std::string> methods = choice.method.empty() ? forming::method_names() : std::vector{choice.method};
  methods.emplace_back();
  const auto method =
      std::ranges::find_if(methods, [&](const std::string& name) { return table.has_curve_by(name); });
  if (method == methods.end()) throw UsageError(text("{}: has no curve of \"{}\"", file.string(), choice.method));
  Design design{.name = file.filename().string(),
                .material = material,
                .source = method->empty() ? "a table" : *method,
                .thickness_mm = table.thickness_mm,
                .measured = curves.at(*method)};
  if (forming::Scatter(design.measured).freedom() > 0) choice.options.lower.emplace();
  complete(design, [&] { return design.measured; }, gaps_in(design.measured, {}), choice);
  estimate_flat_sheet(design, "There is no flat-sheet curve, because a table has no strain paths");
  return design;
}

}  // namespace

Design design_of(const StoredResult& result, const CurveChoice& choice) {
  const std::string method = !choice.method.empty()
                                 ? choice.method
                                 : (choice.quantile ? forming::kPaper : result.record.certified_method());
  if (choice.quantile &&
      (method != forming::kPaper || std::ranges::count(forming::kQuantiles, *choice.quantile) == 0))
    throw UsageError("only `paper` has quantiles, and they are 0.05, 0.25, 0.5, 0.75 and 0.95");
  if (choice.fractures.value_or("omit") != "omit" && choice.fractures != "include")
    throw UsageError("--fractures must be include or omit");
  const std::string reading = choice.quantile ? forming::quantile_name(*choice.quantile) : "";
  const forming::CurveSet set = result.curves_of({method, reading, choice.fractures != "omit"});
  const forming::SpecimenRecord sheet = result.record.sheet();

  Design design{.name = display_name(result.file),
                .material = sheet.material,
                .source = reading.empty() ? method : reading,
                .thickness_mm = sheet.thickness_mm,
                .simulated = std::ranges::any_of(result.record.specimens, &forming::SpecimenRecord::simulated),
                .measured = set.points};
  std::vector<std::string>& remarks = design.remarks;
  remarks.push_back(std::isnan(sheet.thickness_mm) ? "Thickness: not given"
                                                   : text("Thickness: {:g} mm", sheet.thickness_mm));
  if (!result.batch.empty()) remarks.push_back("Batch: " + result.batch);
  if (!sheet.rolling_direction.empty()) remarks.push_back("Rolling direction: " + sheet.rolling_direction);
  design.sheet = forming::listed(remarks);
  remarks.push_back(
      text("Method: {}. The strains are {}", method, kSurfaceNames.at(static_cast<std::size_t>(choice.surface))));
  if (choice.surface == forming::Surface::flat) remarks.emplace_back(flat_sheet_words());
  for (const forming::CurvePoint& crack :
       choice.fractures == "omit" ? result.curves_of({method, reading}).fractures : Curve())
    remarks.push_back("Cracked without a neck and left out: " + crack.geometry);
  for (const std::string& decision : result.set_by_hand) remarks.push_back("Set by hand for " + decision);
  std::vector<std::string> failed;
  for (const forming::SpecimenRecord& record : result.record.specimens) {
    if (!record.evaluated()) failed.push_back(record.name);
  }
  if (!failed.empty())
    caution(design, text("The curve lacks {}, which could not be evaluated.", forming::listed(failed)));
  if (result.comparison) remarks.push_back(words_of(*result.comparison, kPlain));

  CurveChoice filled = choice;
  if (choice.lower) filled.options.lower = result.record.tolerance_bound.changed_by(*choice.lower);
  complete(
      design,
      [&] {
        const Curve& curve = *std::array{&set.points, &set.mid_surface, &set.flat_sheet}.at(
            static_cast<std::size_t>(choice.surface));
        if (curve.size() != set.points.size())
          throw InputError("The result does not hold the curvature or the early stages of all its specimens.");
        return curve;
      },
      set.notices, filled);
  return design;
}

Design safest_design(const io::Path& source, CurveChoice choice, const std::optional<std::string>& strain) {
  if (io::is_text_file(source)) return table_design(source, choice, strain);
  const StoredResult result(source);
  const bool has_repeats = forming::Scatter(design_of(result, choice).measured).freedom() > 0;
  if (has_repeats) choice.lower.emplace();
  Design design = design_of(result, choice);
  if (!has_repeats)
    caution(design, "No geometry has repeats, so this is the mean curve. Half of all specimens neck below it.");
  const auto lower_to = [&](forming::Surface surface) {
    try {
      choice.surface = surface;
      design.points = forming::lower_envelope({design.points, design_of(result, choice).points});
      return true;
    } catch (const UsageError&) {
      throw;
    } catch (const Error&) {
      return false;
    }
  };
  if (lower_to(forming::Surface::flat)) {
    design.remarks.insert(design.remarks.begin(),
                          {"Two curves were calculated: one as listed here, and one corrected for flat sheet. At "
                           "each minor strain, the smaller value is the limit",
                           flat_sheet_words()});
    return design;
  }
  if (lower_to(forming::Surface::mid))
    design.remarks.emplace_back("The mid-surface curve is used where it is lower");
  estimate_flat_sheet(design, "There is no flat-sheet curve, because the early stages of the tests are missing");
  return design;
}

Curve envelope_of(const std::vector<Design>& designs, bool mix_materials) {
  std::vector<Curve> curves;
  for (const Design& design : designs) {
    curves.push_back(design.points);
    for (const Design& other : designs) {
      if (!mix_materials && !design.material.empty() && !other.material.empty() &&
          lower_case(design.material) != lower_case(other.material))
        throw Error(
            text("{} has the material {}, and {} has {}. Give --mix-materials if you want one curve for both",
                 design.name, design.material, other.name, other.material));
    }
  }
  return forming::lower_envelope(curves);
}

Table designs_table(const std::vector<Design>& designs) {
  Table table{{{"Campaign", "Material", "Sheet", "Method", "Lowest mean", "Minimum of the limit curve"}}};
  for (const Design& design : designs)
    table.rows.push_back({design.name, design.material + (design.simulated ? " (simulated)" : ""), design.sheet,
                          design.source, kPlain.figure(lowest_point(design.measured).major),
                          kPlain.figure(lowest_point(design.points).major)});
  return table;
}

Diagram designs_diagram(const std::vector<Design>& designs, const Curve& envelope, Curve more) {
  constexpr std::array kColours{"#0072b2", "#cc79a7", "#56b4e9", "#882255", "#999933", "#777"};
  std::ranges::copy(envelope, std::back_inserter(more));
  for (const Design& design : designs) std::ranges::copy(design.measured, std::back_inserter(more));
  Diagram diagram(more, {});
  diagram.add_line("limit", designs.size() > 1 ? "The limit: the lower envelope" : "The limit", envelope,
                   pen("#111", 2.4));
  for (std::size_t i = 0; i < designs.size(); ++i) {
    const char* colour = kColours[i % kColours.size()];
    diagram.add_line("campaign", text("Mean curve of \"{}\"", designs[i].name), designs[i].measured,
                     pen(colour, 1.4, i < kColours.size() ? "5 2" : "2 2"), {},
                     diagram.marks(designs[i].measured, text(R"(<circle r="2.5" fill="{}"/>)", colour)));
  }
  return diagram;
}

std::string designs_remarks(const std::vector<Design>& designs) {
  std::string markup;
  for (const Design& design : designs) {
    std::string items;
    for (const std::string& remark : design.remarks) items += element("li", escaped(remark));
    markup += element("h3", escaped(text("The curve of \"{}\"", design.name))) + element("ul", items);
  }
  return markup;
}

}  // namespace neckline::report
