#pragma once

#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "apps/report/stored_result.h"
#include "forming/flc/summary.h"

namespace neckline::report {

using Results = std::vector<forming::SpecimenResult>;

/// How the results were made: name and value.
using Provenance = std::map<std::string, std::string>;

/// All that a report says beside the specimens' results.
struct Context {
  Provenance provenance;
  io::Settings settings;
  /// False for one specimen alone.
  bool with_curves = true;
  std::vector<forming::LeftOut> left_out;
  /// Of `flc` and `onset`, once the specimens are evaluated.
  forming::CampaignSummary summary;
};

nlohmann::ordered_json result_json(const Results& results, const Context& context);
std::string report_html(const Results& results, const Context& context, const nlohmann::ordered_json& result_json,
                        ThreadPool& pool);
/// Two printed pages for the lab's customer.
std::string certificate_html(const Results& results, const Context& context);
std::string curves_csv(const Context& context);
/// A row for each specimen, also for one that was not evaluated: its limit in the certified curve, or why it has
/// none.
std::string specimens_csv(const Results& results, const Context& context);
std::string paths_csv(const StoredResult& result);
/// The forming limit diagram.
std::string diagram_svg(const Results& results, const Context& context);
/// For the terminal.
std::string summary_table(const Results& results, const Context& context);
/// Lists the entries of the campaign's folder that were not evaluated.
std::string left_out_lines(const forming::Campaign& campaign);
/// The thinning rate at the onset and at the end, with the neck outlined.
std::string neck_png(const forming::SpecimenResult& result);
/// The thinning rate at one stage, beside each network's Grad-CAM.
std::string grad_cam_png(const forming::SpecimenResult& result, const forming::StageView& view);

/// Writes report.html, result.json and necks/NAME.png into `folder`, and with curves certificate.html, flc.csv,
/// specimens.csv and flc.svg, in the place of an earlier run's.
void write_results(const Results& results, const Context& context, const io::Path& folder, int threads);

}  // namespace neckline::report
