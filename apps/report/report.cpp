#include "apps/report/report.h"

#include "apps/report/json.h"
#include "apps/report/result_folder.h"
#include "engine/base/text.h"

namespace neckline::report {
namespace {

using Files = std::map<io::Path, std::string>;

Files pages_and_tables(const Results& results, const Context& context, ThreadPool& pool) {
  const Json json = result_json(results, context);
  Files files{{kResultFile, json_text(json)}, {kReportFile, report_html(results, context, json, pool)}};
  if (context.with_curves)
    files.insert({{kCertificateFile, certificate_html(results, context)},
                  {kCurvesFile, curves_csv(context)},
                  {kSpecimensFile, specimens_csv(results, context)},
                  {kDiagramFile, diagram_svg(results, context)}});
  return files;
}

Files pictures_of(const forming::SpecimenResult& result) {
  const std::string stem = text("{}/{}", kPicturesFolder, result.entry.file_stem());
  Files files;
  if (result.has_field) files[stem + ".png"] = neck_png(result);
  for (const forming::StageView& view : result.explained)
    files[text("{}-stage-{}.png", stem, view.stage)] = grad_cam_png(result, view);
  return files;
}

}  // namespace

void write_results(const Results& results, const Context& context, const io::Path& folder, int threads) {
  // The pages have threads of their own, so that the pictures are drawn beside their serial parts.
  ThreadPool pool(threads), for_pages(std::min(pool.size(), static_cast<int>(results.size())));
  std::vector<Files> made(1 + results.size());
  pool.for_each(static_cast<int>(made.size()), [&](int task, int) {
    made[task] = task == 0 ? pages_and_tables(results, context, for_pages) : pictures_of(results[task - 1]);
  });
  Files files;
  for (Files& some : made) files.merge(some);
  replace_results(folder, std::move(files));
}

}  // namespace neckline::report
