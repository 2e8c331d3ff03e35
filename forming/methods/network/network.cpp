#include "forming/methods/network/network.h"

#include <algorithm>

#include "forming/field/region.h"
#include "forming/methods/neck_verdict.h"
#include "forming/methods/network/checks.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// Major strain between two moments that are scored: while searching, and around the onset.
constexpr double kSearchStep = 0.02, kFineStep = 0.005;
/// The gains since the onset at which frames tell most about it.
constexpr double kFirstTelling = -0.005, kLastTelling = 0.06;

/// The network's score by the clock.
using Scores = std::map<double, double>;

/// Works backwards from the end, and stops well before the onset: earlier moments cannot change it.
Scores search(const RateFrames& frames, const LoadedModel& model) {
  constexpr int kBatch = 8, kQuietMoments = 4;
  Scores scores;
  const double end = frames.clock().back();
  const int moments = 1 + static_cast<int>((end - frames.clock().front()) / kSearchStep);
  for (int done = 0, quiet = 0; done < moments && quiet < kQuietMoments; done += kBatch) {
    std::vector<nn::Frame> batch;
    for (int i = done; i < std::min(done + kBatch, moments); ++i)
      batch.push_back(frames.frame(end - i * kSearchStep));
    const std::vector<nn::Embedding> embeddings = nn::embed(model.network, batch);
    for (int i = 0; i < std::ssize(batch) && quiet < kQuietMoments; ++i) {
      const double score = scores[end - (done + i) * kSearchStep] = model.score(embeddings[i]);
      quiet = score < level_of_gain(0) ? quiet + 1 : 0;
    }
  }
  return scores;
}

Scores score_around(double onset, const RateFrames& frames, const LoadedModel& model) {
  const double end = std::clamp(onset + kLastTelling, frames.clock().front(), frames.clock().back());
  const double start = std::max(std::min(onset + kFirstTelling, end - 2 * kFineStep), frames.clock().front());
  std::vector<nn::Frame> batch;
  for (int i = 0; end - i * kFineStep >= start; ++i) batch.push_back(frames.frame(end - i * kFineStep));
  Scores scores;
  int i = 0;
  for (const double score : mirrored_scores(model, batch)) scores[end - i++ * kFineStep] = score;
  return scores;
}

/// The clock's reading at the onset that fits the scores best. NaN if there are none.
double best_onset(const Scores& scores) {
  constexpr double kResolution = 1e-4;
  double best = NAN, least_error = HUGE_VAL;
  for (int step = 0; !scores.empty(); ++step) {
    const double onset = scores.begin()->first - kLatestGain + step * kResolution;
    if (onset > scores.rbegin()->first - kEarliestGain) break;
    double error = 0;
    for (const auto& [now, score] : scores) error += std::pow(score - level_of_gain(now - onset), 2);
    if (error < least_error) std::tie(least_error, best) = std::pair(error, onset);
  }
  return best;
}

/// How far the single frames' onsets lie from their common one.
double spread_about(double onset, const Scores& scores) {
  double sum = 0;
  for (const auto& [now, score] : scores)
    sum += std::pow(gain_of_level(score) - gain_of_level(level_of_gain(now - onset)), 2);
  return std::sqrt(sum / static_cast<double>(scores.size()));
}

Region segmented_neck(const Specimen& specimen, const Window& window, const nn::Frame& frame,
                      const LoadedModel& model) {
  const Image probability = probability_image(nn::predict(model.network, {&frame, 1}).front().probability,
                                              window.crop(specimen.final_increment));
  const std::vector<Region> parts = parts_above(probability, 0.5F);
  return parts.empty() ? Region() : window.nodes_in(parts.front(), specimen.final_increment);
}

}  // namespace

std::vector<double> mirrored_scores(const LoadedModel& model, std::span<const nn::Frame> frames) {
  std::vector<nn::Frame> batch;
  for (const nn::Frame& frame : frames) {
    for (int mirror = 0; mirror < 4; ++mirror)
      batch.push_back(
          nn::mirrored(frame, kRateRecipe.side, {.mirror_x = mirror % 2 == 1, .mirror_y = mirror >= 2}));
  }
  std::vector<double> scores(frames.size());
  std::size_t i = 0;
  for (const nn::Embedding& embedding : nn::embed(model.network, batch))
    scores[i++ / 4] += model.score(embedding) / 4;
  return scores;
}

Onset network_onset(const Specimen& specimen, const LoadedModel& model) {
  const std::vector<double>& clock = specimen.strain_clock;
  const RateFrames frames(specimen.fields, specimen, flank_scale(specimen.thickness_mm));
  // Over less, the frames' spans do not differ.
  const bool asked = clock.back() - clock.front() >= RateFrames::kLeastGrowth;
  Scores all = asked ? search(frames, model) : Scores();
  const Scores near = asked ? score_around(best_onset(all), frames, model) : Scores();
  const double fitted = best_onset(near), start = fitted - model.calibration.bias;

  const Crossing crossing = specimen.flanks.crossing();
  Evidence evidence = evidence_from({.fields = specimen.fields,
                                     .neck = specimen,
                                     .flanks = specimen.flanks,
                                     .thickness_mm = specimen.thickness_mm,
                                     .end = specimen.end(),
                                     .onset = start,
                                     .lead_mm = specimen.lead_mm(crossing.onset)},
                                    frames);
  evidence.why_neck_may_hide = why_neck_may_hide(specimen, crossing);
  evidence.why_onset_is_unseen = why_onset_is_unseen(specimen, start);
  const std::optional<Onset> refusal = first_refusal(evidence);
  Onset onset = refusal.value_or(Onset());
  onset.window = "spans of the neck's major strain";
  if (asked) all.erase(all.lower_bound(near.begin()->first), all.upper_bound(near.rbegin()->first));
  all.insert(near.begin(), near.end());
  for (const auto& [now, score] : all) {
    onset.series["stage"].push_back(stats::index_reaching(clock, now));
    onset.series["score"].push_back(score);
  }
  if (refusal) return onset;
  onset.area = segmented_neck(specimen, frames.window(), frames.frame(clock.back()), model);
  onset.settle(specimen.core_path, stats::index_reaching(clock, start));
  onset.uncertainty = std::hypot(onset.uncertainty, model.calibration.uncertainty, spread_about(fitted, near));
  return onset;
}

}  // namespace neckline::forming
