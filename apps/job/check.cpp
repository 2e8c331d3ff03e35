#include "apps/job/check.h"

#include "apps/job/common_options.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/specimen/campaign_folder.h"
#include "io/own_files.h"

namespace neckline::job {
namespace {

void require_check_folder(const CheckOptions& options) {
  const io::Path folder = options.output;
  for (const char* name : {report::kCheckFile, report::kCheckTable, report::kCheckPage}) {
    io::require_replaceable(folder / name, {io::Output::check, io::Output::check_table});
    if (std::error_code absent; std::filesystem::equivalent(folder / name, options.part, absent))
      throw UsageError(
          text("{}: is the input, and this run would replace it. Give another output folder", options.part));
  }
}

}  // namespace

void CheckOptions::add_to(Keys& keys) {
  keys.required("part", part, "A table of major and minor strain, or a DIC export");
  keys.required("--curve", curves,
                "A result of `flc`, or a table of limits. Several curves give their lower envelope");
  keys.option("--margin", limits.margin,
              "A point is marginal if it is closer to the limit than this true major strain; by default a fifth of "
              "the limit's minimum");
  keys.option("--max-thinning", limits.most_thinning,
              "A point is over the limit if it thins by more than this % of the thickness");
  keys.option("--method", choice.method, "The method whose curve to use; by default the certificate's method");
  keys.option("--curve-strain", curve_strain,
              "The strain measure of a table of limits, as for --strain, if its headings do not name it");
  keys.flag("--accept-gaps", choice.accept_gaps, "Check although a curve has a gap");
  keys.flag("--mix-materials", choice.mix_materials, "Allow an envelope of different materials");
  keys.flag("-q,--quiet", quiet, "Show no table");
  add_settings(keys, settings);
}

report::CheckedPart run_check(const CheckOptions& options, const std::function<forming::Part()>& read) {
  if (!options.output.empty()) require_check_folder(options);
  std::vector<report::Design> designs;
  forming::CheckLimits limits = options.limits;
  limits.measured_from = -HUGE_VAL;
  limits.measured_to = HUGE_VAL;
  for (const std::string& source : options.curves) {
    const forming::Curve& measured =
        designs.emplace_back(report::safest_design(source, options.choice, options.curve_strain)).measured;
    limits.measured_from = std::max(limits.measured_from, measured.front().minor);
    limits.measured_to = std::min(limits.measured_to, measured.back().minor);
  }
  limits.curve = envelope_of(designs, options.choice.mix_materials);
  forming::Part part = read();
  forming::PartCheck check(part, limits);
  report::CheckedPart checked{forming::named_path(options.part).filename().string(), std::move(designs),
                              std::move(part), std::move(limits), std::move(check)};
  if (options.output.empty()) return checked;
  const io::Path folder = options.output;
  std::map<io::Path, std::string> files{{folder / report::kCheckFile, check_json(checked)},
                                        {folder / report::kCheckPage, check_html(checked)}};
  files[folder / report::kCheckTable] = check_csv(checked);
  const io::HeldFolder held(folder);
  io::write_together(files);
  return checked;
}

std::string summary_of(const report::CheckedPart& checked) {
  constexpr std::size_t kShownPoints = 5;
  std::string lines;
  for (const std::string& finding : findings_of(checked)) lines += finding + '\n';
  return text("{}\nThe worst points, in true strain\n{}", lines, worst_table(checked, kShownPoints).plain());
}

}  // namespace neckline::job
