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
                  {report::kSpecimensFile, report::specimens_csv(outcome.results, outcome.context)},
                  {report::kDiagramFile, report::diagram_svg(outcome.results, outcome.context)},
                  {"summary", summary_of(outcome, campaign)},
                  {"warnings", lines_of(outcome.errors)}};
  const auto add_curve = [&](const std::string& name, const forming::Curve& curve) {
    result.arrays[name].shape = {0, 2};
    for (const forming::CurvePoint& point : curve)
      result.append(name, std::array{static_cast<float>(point.minor), static_cast<float>(point.major)}, {2});
  };
  add_curve("curve", outcome.context.summary.certified().points);
  for (const forming::CurveSet& set : outcome.context.summary.sets) add_curve("curve/" + set.method, set.points);
}

void require_no_output(const job::Job& job) {
  if (!job.output.empty()) throw UsageError("arrays are not written to an output folder");
}

/// The same punch travel as the methods use. Empty if the test shows none.
forming::Travel travel_of(const forming::FieldSequence& fields, const io::Settings& settings,
                          std::vector<std::string>& assumptions) {
  if (fields.recording().in_pixels || fields.last() < 2) return {};
  const forming::Neck neck(fields);
  // Without a core, there is no strain to check a travel against.
  if (!neck.found()) return {};
  std::vector<double> dome_height_mm;
  for (int stage = 0; stage <= fields.last(); ++stage) dome_height_mm.push_back(fields.summary(stage).dome_height);
  forming::Timeline timeline;
  try {
    timeline.set_clocks(fields.recording(), settings, neck.core_path.major, dome_height_mm, assumptions);
  } catch (const InputError& error) {
    assumptions.push_back(text("the punch travel is not known, because {}", error.what()));
  }
  return timeline.travel;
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
  result.arrays["position"].values.reserve(3 * result.arrays["major"].values.capacity());
  for (int stage = 0; stage <= last; ++stage) {
    request.report(static_cast<double>(stage + 1) / (last + 1));
    const forming::Fields::Field field = fields.filled(stage);
    result.append("major", field->major.values, shape);
    result.append("minor", field->minor.values, shape);
    const std::array<forming::Image, 3> positions = fields.positions(stage);
    std::vector<float> interleaved;
    for (int node = 0; node < positions[0].size(); ++node)
      interleaved.insert(interleaved.end(), {positions[0][node], positions[1][node], positions[2][node]});
    result.append("position", interleaved, {shape[0], shape[1], positions.size()});
  }
  std::vector<std::string> assumptions = recording.assumptions;
  const forming::Travel travel = travel_of(fields, campaign.settings, assumptions);
  result.texts["fields.json"] = report::json_text({{"stages", recording.stages},
                                                   {"simulated", recording.simulated},
                                                   {"length_unit", recording.in_pixels ? "px" : "mm"},
                                                   {"origin", grid.position_of({})},
                                                   {"step_x", grid.offset_of({1, 0})},
                                                   {"step_y", grid.offset_of({0, 1})},
                                                   {"time", recording.time_s},
                                                   {"travel", travel.mm},
                                                   {"travel_source", travel.source},
                                                   {"assumptions", assumptions}});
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
    result.append("travel", std::array{static_cast<float>(item.travel_mm)}, {});
    result.append("label", std::array{item.necked ? static_cast<float>(*item.necked) : NAN}, {});
    result.append("image", item.frame, {side, side, nn::kInputChannels});
    result.append("mask", item.mask, {side, side});
    result.append("embedding", item.embedding, {item.embedding.size()});
    result.append("probability", item.probability.values, {side, side});
    result.append("smoothed_probability", item.smoothed.values, {side, side});
    result.append("grad_cam", item.grad_cam.values, {side, side});
  }
}

std::span<const double> finite_values(const double* values, std::size_t count, const char* name) {
  const std::span all(&given(values, name), count);
  if (!std::ranges::all_of(all, [](double value) { return std::isfinite(value); }))
    throw InputError(text("the {} must be finite", name));
  return all;
}

stats::Table embedding_rows(const double* embeddings, std::size_t frames, std::size_t axes) {
  if (frames < 10 || frames > 1'000'000 || axes < 1 || axes > 4096)
    throw UsageError("give 10 to 1,000,000 frames, with 1 to 4,096 axes");
  const std::span values = finite_values(embeddings, frames * axes, "embeddings");
  stats::Table rows;
  for (std::size_t frame = 0; frame < frames; ++frame)
    rows.emplace_back(values.data() + frame * axes, values.data() + (frame + 1) * axes);
  return rows;
}

neckline_result* clustered(std::span<const forming::EmbeddedTest> tests, forming::PaperVariant variant) {
  const forming::Clustering clustering = cluster_tests(tests, variant);
  const std::size_t used = clustering.explained.size();
  auto filled = std::make_unique<neckline_result>();
  for (const auto& [memberships, own_memberships, components] : clustering.tests) {
    for (const stats::Row& row : memberships) filled->append("memberships", row, {row.size()});
    for (const stats::Row& row : own_memberships) filled->append("own_memberships", row, {row.size()});
    for (const stats::Row& row : components) filled->append("components", std::span(row).first(used), {used});
  }
  for (const double share : clustering.explained) filled->append("explained", std::array{share}, {});
  return filled.release();
}

neckline_status answer(const char* command, Fill fill, const neckline_request* asked, neckline_result** result,
                       neckline_error* error) {
  return api::guarded(error, [&] {
    given(result, "result") = nullptr;
    api::Request request(given(asked, "request"));
    auto filled = std::make_unique<neckline_result>();
    job::Job job;
    job.with_curves = std::string_view(command) == "flc";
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
    forming::EmbeddedTest all{.frames = embedding_rows(embeddings, frames, axes)};
    const std::span places = finite_values(time, frames, "time");
    if (std::ranges::min(places) != 0 || std::ranges::max(places) != 1)
      throw InputError("the time must run from 0 to 1");
    all.time = {places.begin(), places.end()};
    *result = clustered({&all, 1}, forming::PaperVariant::published);
  });
}

neckline_status neckline_cluster_in_order(const double* embeddings, size_t frames, size_t axes,
                                          const double* travel, neckline_result** result, neckline_error* error) {
  return api::guarded(error, [&] {
    given(result, "result") = nullptr;
    stats::Table rows = embedding_rows(embeddings, frames, axes);
    const std::span mm = finite_values(travel, frames, "travel");
    std::vector<forming::EmbeddedTest> tests;
    for (std::size_t frame = 0; frame < frames; ++frame) {
      if (frame == 0 || mm[frame] < mm[frame - 1]) tests.emplace_back();
      tests.back().frames.push_back(std::move(rows[frame]));
      tests.back().travel_mm.push_back(mm[frame]);
    }
    if (std::ranges::any_of(tests,
                            [](const auto& test) { return test.frames.size() < forming::kPhaseNames.size(); }))
      throw InputError(
          "each test needs three frames or more, in order. A new test begins wherever the travel or the time "
          "falls");
    *result = clustered(tests, forming::PaperVariant::any_camera);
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
    const report::CheckedPart checked =
        job::run_check(options, [&] { return asked.part(options.reading, options.threads); });
    auto filled = std::make_unique<neckline_result>();
    filled->texts = {{report::kCheckFile, check_json(checked)}, {"summary", summary_of(checked)}};
    std::string& ids = filled->texts["ids"];
    neckline_result::Array& points = filled->arrays["points"] = {{checked.part.points.size(), 4}};
    points.values.reserve(4 * checked.part.points.size());
    for (const forming::Part::Point& point : checked.part.points) {
      points.values.insert(points.values.end(),
                           {point.major, point.minor, point.margin, static_cast<float>(point.safety)});
      ids.append(checked.part.facts.id_text(point.id)) += '\n';
    }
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
