// The C functions for a finished test.

#include "apps/api/guard.h"
#include "apps/api/request.h"
#include "apps/job/check.h"
#include "apps/report/json.h"
#include "apps/report/result_folder.h"
#include "forming/field/specimen_points.h"
#include "forming/methods/frame_series.h"
#include "forming/methods/paper/phases.h"

using namespace neckline;
using api::given;

// NOLINTNEXTLINE(readability-identifier-naming): the C header's name
struct neckline_result {
  struct Array {
    std::vector<std::size_t> shape;
    std::vector<float> values;
  };

  std::map<std::string, std::string> texts;
  std::map<std::string, Array> arrays;

  /// Appends one item of `shape` along the array's first axis.
  template <class Values>
  void append(const std::string& name, const Values& values, std::vector<std::size_t> shape) {
    Array& array = arrays[name];
    shape.insert(shape.begin(), array.shape.empty() ? 1 : array.shape.front() + 1);
    array.shape = std::move(shape);
    array.values.insert(array.values.end(), values.begin(), values.end());
  }
};

namespace {

using Fill = void (*)(api::Request&, const job::Job&, const forming::Campaign&, neckline_result&);

std::string lines_of(const std::vector<std::string>& messages) {
  std::string lines;
  for (const std::string& message : messages) lines += (lines.empty() ? "" : "\n") + message;
  return lines;
}

void fill_evaluation(api::Request& request, const job::Job& job, const forming::Campaign& campaign,
                     neckline_result& result) {
  job::JobOutcome outcome = job::run_job(
      campaign, job, [&](double done) { request.report(done); },
      {std::bind_front(&api::Request::open, &request), std::bind_front(&api::Request::digest, &request)});
  if (!outcome.has_results) throw InputError(lines_of(outcome.errors));
  std::ranges::move(outcome.remarks, std::back_inserter(outcome.errors));
  result.texts = {{report::kResultFile, report::json_text(result_json(outcome.results, outcome.context))},
                  {report::kCurvesFile, report::curves_csv(outcome.context)},
                  {report::kDiagramFile, report::diagram_svg(outcome.results, outcome.context)},
                  {"summary", summary_of(outcome, campaign)},
                  {"warnings", lines_of(outcome.errors)}};
  for (const std::string& method : methods_in(outcome.results.front())) {
    result.arrays["curve/" + method].shape = {0, 2};
    for (const forming::CurvePoint& point : limit_curve(outcome.context.summary.record.specimens, method))
      result.append("curve/" + method, std::array{static_cast<float>(point.minor), static_cast<float>(point.major)},
                    {2});
  }
}

void require_no_output(const job::Job& job) {
  if (!job.output.empty()) throw UsageError("arrays are not written to an output folder");
}

void fill_fields(api::Request& request, const job::Job& job, const forming::Campaign& campaign,
                 neckline_result& result) {
  require_no_output(job);
  forming::FieldSequence fields(
      forming::specimen_points(request.open(campaign.specimens.front(), campaign.settings)),
      {.threads = job.common.threads});
  const io::Recording& recording = fields.recording();
  const int last = find_crack(fields, campaign.settings.last_stage).last_valid_stage;
  fields.cut_after(last);
  const forming::MaterialGrid& grid = fields.grid();
  const std::vector shape{static_cast<std::size_t>(grid.height()), static_cast<std::size_t>(grid.width())};
  for (const char* name : {"major", "minor"}) result.arrays[name].values.reserve((last + 1) * shape[0] * shape[1]);
  for (int stage = 0; stage <= last; ++stage) {
    request.report(static_cast<double>(stage + 1) / (last + 1));
    const forming::Fields::Field field = fields.filled(stage);
    result.append("major", field->major.values, shape);
    result.append("minor", field->minor.values, shape);
  }
  result.texts["fields.json"] = report::json_text({{"stages", recording.stages},
                                                   {"simulated", recording.simulated},
                                                   {"length_unit", recording.in_pixels ? "px" : "mm"},
                                                   {"origin", grid.position_of({})},
                                                   {"step_x", grid.offset_of({1, 0})},
                                                   {"step_y", grid.offset_of({0, 1})},
                                                   {"time", recording.time_s},
                                                   {"assumptions", recording.assumptions}});
}

void fill_frames(api::Request& request, const job::Job& job, const forming::Campaign& campaign,
                 neckline_result& result) {
  require_no_output(job);
  const std::vector<std::string>& methods = job.methods.methods;
  if (methods.size() != 1 || forming::method_named(methods.front()).recipe == nullptr)
    throw UsageError("frames need exactly one method, `paper` or `network`");
  const job::Workers workers(job.common, job.methods, 1);
  const forming::Specimen specimen(request.open(campaign.specimens.front(), campaign.settings), campaign.settings,
                                   {workers.options.reading_threads});
  const forming::FrameSeries series =
      frame_series(specimen, workers.models.front(), [&](double done) { request.report(done); });
  const auto side = static_cast<std::size_t>(series.side);
  for (const forming::FrameSeries::Item& item : series.items) {
    result.append("stage", std::array{static_cast<float>(item.stage)}, {});
    result.append("image", item.frame, {side, side, nn::kInputChannels});
    result.append("mask", item.mask, {side, side});
    result.append("embedding", item.embedding, {item.embedding.size()});
    result.append("probability", item.probability.values, {side, side});
    result.append("smoothed_probability", item.smoothed.values, {side, side});
    result.append("grad_cam", item.grad_cam.values, {side, side});
  }
}

neckline_status answer(const char* command, Fill fill, const neckline_request* asked, neckline_result** result,
                       neckline_error* error) {
  return api::guarded(error, [&] {
    given(result, "result") = nullptr;
    api::Request request(given(asked, "request"));
    auto filled = std::make_unique<neckline_result>();
    job::Job job{.with_curves = std::string_view(command) == "flc"};
    job::Keys keys(command);
    keys.option("--output", job.output, "");
    job.add_to(keys);
    request.apply_to(keys);
    fill(request, job, request.campaign(job), *filled);
    *result = filled.release();
  });
}

template <class Value>
const Value& named(const std::map<std::string, Value>& values, const char* name) {
  const auto found = values.find(&given(name, "name"));
  if (found == values.end()) throw UsageError(text("the result holds no \"{}\"", name));
  return found->second;
}

}  // namespace

neckline_status neckline_flc(const neckline_request* request, neckline_result** result, neckline_error* error) {
  return answer("flc", fill_evaluation, request, result, error);
}

neckline_status neckline_onset(const neckline_request* request, neckline_result** result, neckline_error* error) {
  return answer("onset", fill_evaluation, request, result, error);
}

neckline_status neckline_fields(const neckline_request* request, neckline_result** result, neckline_error* error) {
  return answer("onset", fill_fields, request, result, error);
}

neckline_status neckline_frames(const neckline_request* request, neckline_result** result, neckline_error* error) {
  return answer("onset", fill_frames, request, result, error);
}

neckline_status neckline_cluster(const double* embeddings, size_t frames, size_t axes, const double* time,
                                 neckline_result** result, neckline_error* error) {
  return api::guarded(error, [&] {
    given(result, "result") = nullptr;
    if (frames < 10 || frames > 1'000'000 || axes < 1 || axes > 4096)
      throw UsageError("give 10 to 1,000,000 frames, with 1 to 4,096 axes");
    const std::span values(&given(embeddings, "embeddings"), frames * axes), places(&given(time, "time"), frames);
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
      throw InputError("the embeddings must be finite");
    if (!std::ranges::all_of(places, [](double place) { return place >= 0 && place <= 1; }) ||
        std::ranges::min(places) != 0 || std::ranges::max(places) != 1)
      throw InputError("the time must run from 0 to 1");
    stats::Table rows;
    for (std::size_t frame = 0; frame < frames; ++frame)
      rows.emplace_back(embeddings + frame * axes, embeddings + (frame + 1) * axes);
    const forming::Phases phases(rows, {places.begin(), places.end()});
    auto filled = std::make_unique<neckline_result>();
    for (const stats::Row& row : phases.memberships(rows)) filled->append("memberships", row, {row.size()});
    for (const stats::Row& row : phases.pca().project(rows, phases.components()))
      filled->append("components", row, {row.size()});
    for (int i = 0; i < phases.components(); ++i)
      filled->append("explained", std::array{phases.pca().explained[i]}, {});
    *result = filled.release();
  });
}

neckline_status neckline_check(const neckline_request* request, neckline_result** result, neckline_error* error) {
  return api::guarded(error, [&] {
    given(result, "result") = nullptr;
    const api::Request asked(given(request, "request"));
    job::CheckOptions options;
    job::Keys keys("check");
    keys.option("--output", options.output, "");
    options.add_to(keys);
    asked.apply_to(keys);
    const report::CheckedPart checked = job::run_check(options, [&] { return asked.part(options.settings); });
    auto filled = std::make_unique<neckline_result>();
    filled->texts = {{report::kCheckFile, check_json(checked)}, {"summary", job::summary_of(checked)}};
    neckline_result::Array& points = filled->arrays["points"] = {{checked.part.points.size(), 4}};
    for (std::size_t i = 0; i < checked.part.points.size(); ++i)
      points.values.insert(points.values.end(),
                           {checked.part.points[i].major, checked.part.points[i].minor,
                            checked.check.points[i].margin, static_cast<float>(checked.check.points[i].safety)});
    *result = filled.release();
  });
}

neckline_status neckline_result_text(const neckline_result* result, const char* name, const char** content,
                                     neckline_error* error) {
  return api::guarded(error,
                      [&] { given(content, "content") = named(given(result, "result").texts, name).c_str(); });
}

neckline_status neckline_result_array(const neckline_result* result, const char* name, neckline_array* array,
                                      neckline_error* error) {
  return api::guarded(error, [&] {
    const auto& [shape, values] = named(given(result, "result").arrays, name);
    given(array, "array") = {.values = values.data(), .axes = shape.size()};
    std::ranges::copy(shape, array->shape);
  });
}

void neckline_result_close(neckline_result* result) { delete result; }
