#include "forming/study/validation.h"

#include <algorithm>
#include <ranges>

#include "engine/base/error.h"
#include "forming/flc/curve.h"
#include "forming/methods/network/follower.h"
#include "forming/sim/random_draws.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

Camera camera_for(View view, const io::Recording& surface, Random random) {
  Camera camera = view == View::varied || view == View::stopped ? draw_camera(surface, random.fork(0)) : Camera();
  if (view == View::stopped)
    camera.stop_mm = std::max(stored_truth(surface).value_or(TrueOnset()).travel_mm - random.uniform(0.5, 4), 3.0);
  if (view == View::noisy) camera.noise_mm *= 3;
  if (view == View::slow) camera.frame_rate_hz = 10;
  if (view == View::coarse) camera.spacing_mm *= 2;
  if (view == View::very_noisy) {
    camera.noise_mm = 0.005;
    camera.frame_rate_hz = std::pow(10, random.fork(0).uniform(1, 2));
  }
  camera.stages = stages_for(surface, camera.frame_rate_hz);
  return camera;
}

/// Empty if the rule is never met, or before the stages that are kept.
std::optional<TrueOnset> neck_by(const TruthFinder& finder, const OnsetRule& rule) {
  try {
    const TrueOnset truth = finder.find(rule);
    return truth.necked ? std::optional(truth) : std::nullopt;
  } catch (const NumericError&) {
    return std::nullopt;
  }
}

Trial::Signal signal_in(const VirtualDic& source, const LoadedModel& model, const TruthFinder& finder,
                        const TrueOnset& truth) {
  const io::Recording& recording = source.recording();
  Follower follower(model, recording.reference, recording.simulation.at("thickness_mm"));
  for (int stage = 1; stage < source.valid_stages(); ++stage) {
    if (follower.push(source.read(stage)).neck_stage < 0) continue;
    const double travel_mm = recording.travel_mm[stage];
    return {.delay = finder.major_at(travel_mm) - truth.major,
            .left_mm = recording.travel_mm[source.valid_stages() - 1] - travel_mm};
  }
  return {};
}

double live_limit(const io::StageSource& source, const LoadedModel& model) {
  const io::Recording& recording = source.recording();
  Follower follower(model, recording.reference, recording.simulation.at("thickness_mm"));
  for (int stage = 1; stage < recording.stages && follower.state().neck_stage < 0; ++stage)
    follower.push(source.read(stage), recording.time_s[stage]);
  return follower.state().onset_major;
}

double number_in(const SpecimenResult& result) {
  return fracture_limit(result, result.default_method).value_or(result.answer().limit).major;
}

/// At the node nearest to that undeformed place. Nothing if the field does not reach there.
std::optional<io::History> history_at(const FieldSequence& fields, const std::array<double, 3>& place_mm) {
  const Image major = fields.filled(fields.last())->major;
  const auto distance_to = [&](int node) {
    const auto [x, y, z] = fields.grid().position_of(major.spot(node));
    return std::isnan(major[node]) ? HUGE_VAL : std::hypot(x - place_mm[0], y - place_mm[1]);
  };
  const int node = std::ranges::min(std::views::iota(0, major.size()), {}, distance_to);
  if (distance_to(node) > fields.grid().pitch()) return std::nullopt;
  StrainPath path = strain_path(fields, Region{node});
  io::History history{.recording = {.stages = fields.last() + 1, .time_s = fields.recording().time_s},
                      .major = std::move(path.major),
                      .minor = std::move(path.minor)};
  history.recording.time_s.resize(history.major.size());
  return history;
}

Trial::Answer answer_for(const std::optional<io::History>& history, const Method& method, double speed_mm_s) {
  Onset onset = Onset::invalid("the point is lost");
  try {
    if (history) onset = method.on_history(NeckHistory(*history, {.punch_speed_mm_s = speed_mm_s}).steady_part());
  } catch (const InputError& error) {
    onset = Onset::invalid(error.what());
  }
  return {onset.status, onset.limit.major, onset.uncertainty, onset.reason};
}

void try_histories(const std::shared_ptr<const io::StageSource>& surface, Random noise, Trial& trial) {
  constexpr double kEarlyStepMm = 0.5, kFarMm = 10;
  Trial::Seen& seen = trial.history = {trial.seen(View::varied).truth, trial.seen(View::varied).camera};
  seen.camera.early_step_mm = kEarlyStepMm;
  const auto source = std::make_shared<VirtualDic>(surface, seen.camera, noise);
  FieldSequence fields(source);
  fields.cut_after(source->valid_stages() - 1);
  const double speed_mm_s = surface->recording().punch_speed_mm_s.value_or(1);
  const std::optional<io::History> at_core = history_at(fields, {seen.truth.x_mm, seen.truth.y_mm, 0});
  for (const Method& method : all_methods()) {
    if (method.on_history != nullptr) seen.answers[method.name] = answer_for(at_core, method, speed_mm_s);
  }
  const NeckCore core = Neck(fields).core;
  for (const int side : {-1, 1}) {
    const Spot far = core.beside(0, side * kFarMm / fields.grid().pitch());
    if (const std::optional<io::History> history = history_at(fields, fields.grid().position_of(far)))
      trial.far_answers.push_back(answer_for(history, method_named(kRateRise), speed_mm_s));
  }
}

}  // namespace

Trial run_trial(std::string name, const std::shared_ptr<const io::StageSource>& stored, const Models& models,
                const EvaluationOptions& options, bool also_live, Random random) {
  const std::shared_ptr<const io::StageSource> surface = with_true_onset(stored);
  Trial trial{std::move(name), surface->recording().simulation};
  const TruthFinder finder(surface);
  std::ranges::transform(kOtherRules, trial.other_truths.begin(), [&](const OnsetRule& rule) {
    return neck_by(finder, rule.widened(flank_scale(trial.simulation.at("thickness_mm"))))
        .value_or(TrueOnset{.major = NAN})
        .major;
  });
  for (std::size_t i = 0; i < trial.views.size(); ++i) {
    Trial::Seen& seen = trial.views[i];
    seen.camera = camera_for(static_cast<View>(i), surface->recording(), random);
    const auto recording = std::make_shared<VirtualDic>(surface, seen.camera, random.fork(1 + i));
    seen.truth = stored_truth(recording->recording()).value_or(TrueOnset());
    if (also_live && static_cast<View>(i) == View::reference)
      trial.signal = signal_in(*recording, *models.network, finder, seen.truth);
    const SpecimenResult result = evaluate_alone(recording, {}, models, options);
    for (const auto& [method, onset] : result.methods)
      seen.answers[method] = {onset.status, onset.limit.major, onset.uncertainty, onset.reason,
                              result.depths.at(onset.limit.major).percent};
    constexpr int kMishaps = 5;
    for (int k = 0; k < kMishaps && static_cast<View>(i) == View::varied; ++k) {
      Random stream = random.fork(100 + k);
      const std::vector<Mishap> mishaps = draw_mishaps(stream);
      const auto source = damaged_recording(surface, seen.camera, random.fork(1 + i), mishaps, stream);
      const SpecimenResult damaged =
          evaluate_alone(source, {}, models, {.seed = options.seed, .methods = {options.methods.front()}});
      trial.damaged.push_back({mishaps, number_in(damaged), number_in(result), damaged.answer().reason,
                               also_live ? live_limit(*source, *models.network) : NAN});
    }
  }
  try_histories(surface, random.fork(1), trial);
  return trial;
}

TruthScore truth_score(const std::vector<std::pair<TrueOnset, Trial::Answer>>& cases) {
  TruthScore score;
  std::vector<double> errors, covered, uncertainties;
  std::vector<float> depths;
  for (const auto& [truth, answer] : cases) {
    if (!truth.scored()) continue;
    ++score.scored;
    score.necks += truth.necked ? 1 : 0;
    if (!truth.necked) {
      score.false_necks += answer.status == Status::necked ? 1 : 0;
    } else if (answer.status != Status::necked) {
      ++(answer.status == Status::invalid ? score.invalid : score.missed);
    } else {
      errors.push_back(answer.major - truth.major);
      covered.push_back(std::abs(errors.back()) <= 2 * answer.uncertainty ? 1 : 0);
      uncertainties.push_back(answer.uncertainty);
      depths.push_back(static_cast<float>(answer.depth_percent));
      score.too_high += errors.back() > kMostError ? 1 : 0;
      score.largest = std::fmax(score.largest, std::abs(errors.back()));
    }
  }
  const auto mean_distance_from = [&](double centre) {
    std::vector<double> distances = errors;
    for (double& distance : distances) distance = std::abs(distance - centre);
    return stats::mean(distances);
  };
  score.found = static_cast<int>(errors.size());
  score.bias = stats::mean(errors);
  score.mean_distance = mean_distance_from(0);
  score.scatter = mean_distance_from(score.bias);
  score.covered = stats::mean(covered);
  score.mean_uncertainty = stats::mean(uncertainties);
  score.depth_percent = stats::median(depths);
  return score;
}

TruthScore truth_score(const std::vector<Trial>& trials, const std::string& method, View view) {
  std::vector<std::pair<TrueOnset, Trial::Answer>> cases;
  cases.reserve(trials.size());
  for (const Trial& trial : trials) cases.emplace_back(trial.seen(view).truth, trial.seen(view).answers.at(method));
  return truth_score(cases);
}

TruthScore history_score(const std::vector<Trial>& trials, const std::string& method) {
  std::vector<std::pair<TrueOnset, Trial::Answer>> cases;
  cases.reserve(trials.size());
  for (const Trial& trial : trials) cases.emplace_back(trial.history.truth, trial.history.answers.at(method));
  return truth_score(cases);
}

double drift(const std::vector<Trial>& trials, const std::string& method, View view) {
  std::vector<double> changes;
  for (const Trial& trial : trials) {
    const Trial::Seen& reference = trial.seen(View::reference);
    if (reference.truth.necked && reference.truth.scored())
      changes.push_back(std::abs(trial.seen(view).answers.at(method).major - reference.answers.at(method).major));
  }
  return stats::mean(changes);
}

}  // namespace neckline::forming
