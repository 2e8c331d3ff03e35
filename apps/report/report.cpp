#include "apps/report/report.h"

#include "apps/report/json.h"
#include "apps/report/result_folder.h"
#include "engine/base/text.h"

namespace neckline::report {

void write_results(const Results& results, const Context& context, const io::Path& folder, ThreadPool& pool) {
  const Json json = result_json(results, context);
  std::map<io::Path, std::string> files{{kResultFile, json_text(json)},
                                        {kReportFile, report_html(results, context, json, pool)}};
  if (context.with_curves)
    files.insert({{kCertificateFile, certificate_html(results, context)},
                  {kCurvesFile, curves_csv(context)},
                  {kSpecimensFile, specimens_csv(results, context)},
                  {kDiagramFile, diagram_svg(results, context)}});
  std::vector<std::map<io::Path, std::string>> pictures(results.size());
  pool.for_each(static_cast<int>(results.size()), [&](int item, int) {
    const forming::SpecimenResult& result = results[item];
    const std::string stem = text("{}/{}", kPicturesFolder, result.entry.file_stem());
    if (result.has_field) pictures[item][stem + ".png"] = neck_png(result);
    for (const forming::StageView& view : result.explained)
      pictures[item][text("{}-stage-{}.png", stem, view.stage)] = grad_cam_png(result, view);
  });
  for (auto& own : pictures) files.merge(own);
  replace_results(folder, std::move(files));
}

}  // namespace neckline::report
