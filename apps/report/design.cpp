#include "apps/report/design.h"

#include <algorithm>

#include "apps/report/notice_words.h"
#include "apps/report/result_folder.h"
#include "apps/report/stored_curve.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/flc/gaps.h"
#include "forming/flc/safe_curve.h"
#include "forming/methods/paper/paper.h"
#include "io/dic/text_table.h"
#include "io/own_files.h"

namespace neckline::report {
namespace {

using forming::Curve;
using forming::Origin;
using forming::Surface;

constexpr std::array kColours{"#0072b2", "#cc79a7", "#56b4e9", "#882255", "#999933", "#777"};

/// What a file has to say, before any curve is chosen.
struct Source {
  Design design;
  forming::CurveSet set;
  Origin origin = Origin::tests;
  forming::ToleranceBound tolerance_bound;
  /// A sentence without its full stop.
  const char* why_no_flat_sheet = "There is no flat-sheet curve, because the early stages of the tests are missing";
};

void caution(Design& design, const std::string& words) {
  design.cautions.push_back(words);
  design.remarks.push_back(text("{}{}", kCautionMark, words));
}

void describe_sheet(Design& design) {
  std::vector<std::string> facts{std::isnan(design.thickness_mm) ? "Thickness: not given"
                                                                 : text("Thickness: {:g} mm", design.thickness_mm)};
  if (!design.batch.empty()) facts.push_back(text("{}{}", kBatchMark, design.batch));
  if (!design.rolling_direction.empty()) facts.push_back("Rolling direction: " + design.rolling_direction);
  design.sheet = forming::listed(facts);
  if (!design.date.empty()) facts.push_back(text("{}{}", kDateMark, design.date));
  design.remarks = facts;
}

forming::LimitChoice limits_for(const CurveChoice& choice, const std::string& certified) {
  const std::string method =
      !choice.method.empty() ? choice.method : (choice.quantile ? forming::kPaper : certified);
  if (choice.quantile &&
      (method != forming::kPaper || std::ranges::count(forming::kQuantiles, *choice.quantile) == 0))
    throw UsageError("only `paper` has quantiles, and they are 0.05, 0.25, 0.5, 0.75 and 0.95");
  if (choice.fractures.value_or("omit") != "omit" && choice.fractures != "include")
    throw UsageError("--fractures must be include or omit");
  return {method, choice.quantile ? forming::quantile_name(*choice.quantile) : "", choice.fractures != "omit"};
}

Source result_source(const StoredResult& result, const CurveChoice& choice) {
  const forming::Records& specimens = result.record.specimens;
  const forming::LimitChoice limits = limits_for(choice, result.record.certified_method());
  const forming::SpecimenRecord sheet = result.record.sheet();
  Source source{.design = {.name = display_name(result.file),
                           .material = sheet.material,
                           .source = limits.reading.empty() ? limits.method : limits.reading,
                           .batch = result.batch,
                           .date = result.date,
                           .rolling_direction = sheet.rolling_direction,
                           .thickness_mm = sheet.thickness_mm,
                           .simulated = std::ranges::any_of(specimens, &forming::SpecimenRecord::simulated)},
                .set = result.curves_of(limits),
                .tolerance_bound = result.record.tolerance_bound};
  Design& design = source.design;
  const Curve& on_surface = curve_on(choice.surface, source.set);
  design.measured = on_surface.empty() ? source.set.points : on_surface;
  describe_sheet(design);
  design.remarks.push_back(text("Method: {}. {}", limits.method,
                                on_surface.empty() ? "The strains are estimated for flat sheet"
                                                   : kSurfaceWords.at(static_cast<std::size_t>(choice.surface))));
  for (const forming::CurvePoint& crack :
       limits.with_cracks ? Curve() : result.curves_of({limits.method, limits.reading}).fractures)
    design.remarks.push_back("Cracked without a neck and left out: " + crack.geometry);
  for (const std::string& decision : result.set_by_hand) design.remarks.push_back("Set by hand for " + decision);
  std::vector<std::string> failed;
  for (const forming::SpecimenRecord& record : specimens) {
    if (!record.evaluated()) failed.push_back(record.name);
  }
  if (!failed.empty())
    caution(design, text("The curve lacks {}, which could not be evaluated.", forming::listed(failed)));
  if (result.comparison) design.remarks.push_back(words_of(*result.comparison, kPlain));
  return source;
}

Source file_source(const io::Path& file, const CurveChoice& choice) {
  if (io::output_kind(file) == io::Output::curves)
    throw UsageError(
        text("{}: lacks the strain paths and the notices that a safe curve needs. Give the output folder of "
             "`flc`, or its result.json",
             file.string()));
  const StoredCurve stored(file, choice.reading);
  if (stored.reference.curves.size() > 1)
    throw InputError(text("{}: holds several materials; give a table of one material", file.string()));
  const Curve& curve = stored.reference.curves.begin()->second.at("");
  Source source{.design = {.name = file.filename().string(),
                           .material = stored.material,
                           .source = io::is_text_file(file) && !stored.reference.is_card ? "a table" : "a card",
                           .batch = stored.stated(kBatchMark),
                           .date = stored.stated(kDateMark),
                           .thickness_mm = stored.reference.thickness_mm,
                           .simulated = stored.simulated,
                           .measured = stored.tested_part(curve)},
                .origin = stored.origin,
                .why_no_flat_sheet = "There is no flat-sheet curve, because the file has no strain paths"};
  source.set.points = curve;
  if (stored.surface() != Surface::outer) source.set.mid_surface = curve;
  if (stored.surface() == Surface::flat) source.set.flat_sheet = curve;
  if (stored.origin == Origin::tests) source.set.notices = gaps_in(curve, {});
  if (stored.origin == Origin::supplier) source.set.notices = gaps_in_finished(curve);

  Design& design = source.design;
  describe_sheet(design);
  // A card's own remarks describe its sheet.
  if (stored.reference.is_card) design.remarks.clear();
  design.remarks.insert(design.remarks.begin(), text("Read from {}{}", design.name,
                                                     stored.reference.is_card ? "" : text(". {}", kAsGivenWords)));
  for (const std::string& remark : stored.remarks) {
    design.remarks.push_back(remark);
    if (remark.starts_with(kCautionMark)) design.cautions.push_back(remark.substr(kCautionMark.size()));
  }
  return source;
}

Source source_at(const io::Path& path, const CurveChoice& choice) {
  return io::is_curve_file(path) ? file_source(path, choice) : result_source(StoredResult(path), choice);
}

/// A finished curve has no tests to repeat, so it is not refused for a gap.
void require_fit(const Source& source, const CurveChoice& choice) {
  const forming::CurveSet& set = source.set;
  std::vector<std::string> lacks = what_is_lacking(set.points, choice.options);
  if (!set.gaps().empty() && !choice.accept_gaps && source.origin == Origin::tests) {
    for (const forming::Notice& notice : set.notices) {
      if (notice.is_gap() || notice.kind == forming::Notice::widths_to_test)
        lacks.push_back(words_of(notice, kPlain));
    }
    lacks.emplace_back(
        "The curve may be too high there. Add or repeat those tests, exclude a faulty specimen, or give "
        "--accept-gaps.");
  }
  if (choice.surface == Surface::mid && set.mid_surface.size() < set.points.size())
    lacks.push_back(words_of({forming::Notice::no_mid_surface}, kPlain) + " They need fields with positions.");
  std::string message;
  for (const std::string& lack : lacks) message += "\n  " + lack;
  if (!lacks.empty())
    throw Error(text("{}: the curve that you asked for cannot be used.{}", source.design.name, message));
}

Design finished(Source source, forming::SurfaceDesign chosen) {
  using enum forming::FlatSheet;
  Design& design = source.design;
  design.gaps = source.set.gaps();
  design.points = chosen.curve.points();
  design.curves = std::move(chosen.curve.curves);
  if (chosen.flat_sheet == corrected && source.origin == Origin::tests)
    design.remarks.emplace_back(flat_sheet_words());
  std::ranges::move(chosen.curve.treatments, std::back_inserter(design.remarks));
  for (const forming::Notice& notice : source.set.notices) {
    if (notice.is_grave()) {
      caution(design, words_of(notice, kPlain));
    } else if (notice.is_handed_over()) {
      design.remarks.push_back(words_of(notice, kPlain));
    }
  }
  if (chosen.with_mid_surface && source.origin == Origin::tests)
    design.remarks.emplace_back("The mid-surface curve is used where it is lower");
  if (chosen.flat_sheet == left_in_place)
    design.remarks.push_back(
        text("{}. The minimum is not right of plane strain, so it was not moved", source.why_no_flat_sheet));
  if (chosen.flat_sheet == moved)
    caution(design,
            text("{}. As an estimate, the curve was also moved to the left, so that its minimum lies at plane "
                 "strain. The smaller limit is used.",
                 source.why_no_flat_sheet));
  return std::move(design);
}

}  // namespace

Design design_of(const io::Path& path, const CurveChoice& choice) {
  Source source = source_at(path, choice);
  CurveChoice filled = choice;
  if (choice.lower) filled.options.lower = source.tolerance_bound.changed_by(*choice.lower);
  require_fit(source, filled);
  forming::SurfaceDesign chosen = design_on(choice.surface, source.set, filled.options, source.origin);
  return finished(std::move(source), std::move(chosen));
}

Design safest_design(const io::Path& path, CurveChoice choice) {
  Source source = source_at(path, choice);
  Design& design = source.design;
  const auto is_lower = [](const std::string& remark) { return remark.starts_with(forming::kLowerCurve); };
  const auto is_tested = [](const std::string& remark) { return remark.starts_with(forming::kTestedRange); };
  if (forming::Scatter(source.set.points).freedom() > 0) {
    choice.options.lower = source.tolerance_bound;
  } else if (source.origin == Origin::tests) {
    caution(design, "No geometry has repeats, so this is the mean curve. Half of all specimens neck below it.");
  } else if (std::ranges::count_if(design.remarks, is_lower) < std::ranges::count_if(design.remarks, is_tested)) {
    caution(design, "The card holds a mean curve. Half of all specimens neck below it.");
  }
  require_fit(source, choice);
  forming::SurfaceDesign chosen = safest_curve(source.set, choice.options, source.origin);
  if (chosen.flat_sheet == forming::FlatSheet::corrected && source.origin == Origin::tests)
    design.remarks.insert(
        design.remarks.begin(),
        "Two curves were calculated: one as listed here, and one corrected for flat sheet. At each "
        "minor strain, the smaller value is the limit");
  return finished(std::move(source), std::move(chosen));
}

Curve envelope_of(const std::vector<Design>& designs, bool mix_materials) {
  forming::NamedCurves curves;
  for (const Design& design : designs) {
    curves.insert(curves.end(), design.curves.begin(), design.curves.end());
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

const char* campaign_colour(std::size_t index) { return kColours.at(index % kColours.size()); }

Diagram designs_diagram(const std::vector<Design>& designs, const Curve& envelope, Curve more) {
  std::ranges::copy(envelope, std::back_inserter(more));
  for (const Design& design : designs) std::ranges::copy(design.measured, std::back_inserter(more));
  Diagram diagram(more, {});
  diagram.add_line("limit", designs.size() > 1 ? "The limit: the lower envelope" : "The limit", envelope,
                   pen("#111", 2.4));
  for (std::size_t i = 0; i < designs.size(); ++i) {
    const char* colour = campaign_colour(i);
    diagram.add_line("campaign", text("Curve of \"{}\"", designs[i].name), designs[i].measured,
                     pen(colour, 1.4, i < kColours.size() ? "5 2" : "2 2"), designs[i].gaps,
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
