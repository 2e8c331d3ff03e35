#include "apps/job/check.h"

#include "apps/job/common_options.h"
#include "apps/job/curve_keys.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/specimen/campaign_folder.h"
#include "io/own_files.h"

namespace neckline::job {
namespace {

void require_check_folder(const CheckOptions& options) {
  const io::Path folder = options.output;
  for (const char* name : {report::kCheckFile, report::kCheckTable, report::kCheckPage, report::kCheckMesh}) {
    io::require_replaceable(folder / name, {io::Output::check, io::Output::check_table});
    if (std::error_code absent; std::filesystem::equivalent(folder / name, options.part, absent))
      throw UsageError(
          text("{}: is the input, and this run would replace it. Give another output folder", options.part));
  }
}

void write_check(const report::CheckedPart& checked, const io::Path& folder, int threads) {
  const io::HeldFolder held(folder);
  io::write_together(
      {{folder / report::kCheckTable, [&](std::ostream& file) { report::write_check_csv(checked.part, file); }},
       {folder / report::kCheckMesh, [&](std::ostream& file) { report::write_check_vtk(checked.part, file); }},
       {folder / report::kCheckPage, [&](std::ostream& file) { file << check_html(checked); }},
       {folder / report::kCheckFile, [&](std::ostream& file) { file << check_json(checked); }}},
      threads);
}

}  // namespace

void CheckOptions::add_to(Keys& keys) {
  keys.required("part", part,
                "A solver's result, a table of major and minor strain, or a DIC export; or a folder with one file "
                "for each step");
  keys.required("--curve", curves,
                "A result of `flc`, a card, or a table of limits. Several curves give their lower envelope");
  keys.option("--margin", limits.margin,
              "A point is marginal if it is closer to the limit than this true major strain; by default a fifth of "
              "the limit's minimum");
  keys.option("--max-thinning", limits.most_thinning,
              "A point is over the limit if it thins by more than this % of the thickness");
  keys.option("--method", choice.method, "The method whose curve to use; by default the certificate's method");
  add_curve_keys(keys, choice.reading);
  keys.flag("--accept-gaps", choice.accept_gaps, "Check although a curve has a gap");
  keys.flag("--mix-materials", choice.mix_materials, "Allow an envelope of different materials");
  keys.option("--r-value", limits.r_value, "The sheet's normal anisotropy, for the zone that tends to wrinkle");
  keys.count("--threads", threads, 0, 1024, "Number of threads; 0 uses every core. Results do not depend on it");
  keys.flag("-q,--quiet", quiet, "Show no table");
  keys.group("Reading the part");
  keys.list("--part-id", reading.part_ids, "Check only these parts of a file that holds tools or several blanks",
            true);
  keys.choice("--axes", reading.axes, {"sheet", "global"},
              "Whether x and y of a strain tensor lie in the sheet, or are global axes");
  keys.choice("--thinning-sign", reading.thinning_sign, {"positive", "negative"},
              "The sign of a thinning column where the sheet gets thinner");
  add_settings(keys, reading.settings);
}

report::CheckedPart run_check(const CheckOptions& options, const OpenPart& open) {
  options.limits.check();
  if (!options.output.empty()) require_check_folder(options);
  report::CheckedPart checked{.name = forming::named_path(options.part).filename().string(),
                              .limits = options.limits};
  forming::CheckLimits& limits = checked.limits;
  for (const std::string& source : options.curves) {
    const report::Design& design = checked.designs.emplace_back(report::safest_design(source, options.choice));
    limits.measured_from = std::max(limits.measured_from, design.measured.front().minor);
    limits.measured_to = std::min(limits.measured_to, design.measured.back().minor);
    // The envelope is nowhere higher than the curve of the thinnest sheet.
    limits.thickness_mm = std::fmin(limits.thickness_mm, design.thickness_mm);
  }
  limits.set_curve(envelope_of(checked.designs, options.choice.mix_materials));
  checked.part = check_part(*(open ? open() : forming::open_part(options.part, options.reading, options.threads)),
                            limits, options.reading);
  if (!options.output.empty()) write_check(checked, options.output, options.threads);
  return checked;
}

}  // namespace neckline::job
