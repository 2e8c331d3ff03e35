#include "forming/methods/network/network.h"

#include <algorithm>

#include "forming/field/region.h"
#include "forming/methods/neck_verdict.h"
#include "forming/methods/network/rate_frames.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// Major strain between two moments that are scored: while searching, and around the onset.
constexpr double kSearchStep = 0.02, kFineStep = 0.005;
/// Frames in this range of `since_onset` locate the onset best.
constexpr double kFirstSinceOnset = -0.005, kLastSinceOnset = 0.06;

/// The network's scores, by the `monotone_major` of their frames.
using Scores = std::map<double, double>;

/// Works backwards from the end, and stops well before the onset: earlier moments cannot change it.
Scores search(const RateFrames& frames, const LoadedModel& model) {
  constexpr int kBatch = 8, kQuietMoments = 4;
  Scores scores;
  const double end = frames.monotone_major().back();
  const int moments = 1 + static_cast<int>((end - frames.monotone_major().front()) / kSearchStep);
  for (int done = 0, quiet = 0; done < moments && quiet < kQuietMoments; done += kBatch) {
    const std::vector<nn::Frame> batch = frames.back_from(end, kSearchStep, done, std::min(kBatch, moments - done));
    const std::vector<nn::Embedding> embeddings = nn::embed(model.network, batch);
    for (int i = 0; i < std::ssize(batch) && quiet < kQuietMoments; ++i) {
      const double score = scores[end - (done + i) * kSearchStep] = model.score(embeddings[i]);
      quiet = score < score_for(0) ? quiet + 1 : 0;
    }
  }
  return scores;
}

Scores score_around(double onset, const RateFrames& frames, const LoadedModel& model) {
  const double scale = frames.span_scale(), step = scale * kFineStep;
  const double end =
      std::clamp(onset + scale * kLastSinceOnset, frames.monotone_major().front(), frames.monotone_major().back());
  const double start =
      std::max(std::min(onset + scale * kFirstSinceOnset, end - 2 * step), frames.monotone_major().front());
  int count = 0;
  while (end - count * step >= start) ++count;
  const std::vector<nn::Frame> batch = frames.back_from(end, step, 0, count);
  Scores scores;
  int i = 0;
  for (const double score : mirrored_scores(model, batch)) scores[end - i++ * step] = score;
  return scores;
}

/// The `monotone_major` at the onset that fits the scores best. NaN if there are no scores.
double best_onset(const Scores& scores, double scale) {
  constexpr double kResolution = 1e-4;
  double best = NAN, least_error = HUGE_VAL;
  for (int step = 0; !scores.empty(); ++step) {
    const double onset = scores.begin()->first - scale * kMostSinceOnset + step * kResolution;
    if (onset > scores.rbegin()->first - scale * kLeastSinceOnset) break;
    double error = 0;
    for (const auto& [now, score] : scores) error += std::pow(score - score_for((now - onset) / scale), 2);
    if (error < least_error) std::tie(least_error, best) = std::pair(error, onset);
  }
  return best;
}

/// The onset by the flanks, as the network finds it.
struct FlankReading {
  Scores scores;
  /// The onset in `monotone_major`, and how far the onsets of single frames lie from it.
  double onset = NAN, spread = NAN;
};

FlankReading read_flanks(const RateFrames& frames, const LoadedModel& model) {
  // With less growth, the spans of the frames would all be the same.
  if (!(frames.monotone_major().back() - frames.monotone_major().front() >= kLeastGrowth)) return {};
  const double scale = frames.span_scale();
  Scores all = search(frames, model);
  const Scores near = score_around(best_onset(all, scale), frames, model);
  const double fitted = best_onset(near, scale);
  double squares = 0;
  for (const auto& [now, score] : near)
    squares += std::pow(strain_since_onset(score) - strain_since_onset(score_for((now - fitted) / scale)), 2);
  all.erase(all.lower_bound(near.begin()->first), all.upper_bound(near.rbegin()->first));
  all.insert(near.begin(), near.end());
  return {std::move(all), fitted - scale * model.calibration.bias,
          scale * std::sqrt(squares / static_cast<double>(near.size()))};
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
  const std::vector<double>& monotone_major = specimen.monotone_major;
  const RateFrames usual(specimen.fields, specimen, flank_scale(specimen.thickness_mm));
  FlankReading reading = read_flanks(usual, model);
  const double scale = span_scale_for(usual.noise_after(reading.onset));
  const RateFrames frames(specimen.fields, specimen, flank_scale(specimen.thickness_mm), scale);
  if (scale > 1) reading = read_flanks(frames, model);

  const double start = std::fmin(reading.onset, specimen.depths.deeper_from());
  Evidence evidence = evidence_of(specimen, scale * kRatioHalfSpan, start);
  evidence.noise = frames.noise_after(start);
  const CheckResult refusal = check_network(evidence);
  Onset onset = refusal ? refusal_for(*refusal, specimen) : Onset();
  onset.window = "this method needs no time stamps";
  for (const auto& [now, score] : reading.scores) {
    onset.series["stage"].push_back(stats::index_reaching(monotone_major, now));
    onset.series["score"].push_back(score);
  }
  if (refusal) return onset;
  onset.area = segmented_neck(specimen, frames.window(), frames.frame(monotone_major.back()), model);
  settle_by_rule(onset, specimen, reading.onset);
  const double spread = onset.decided_by == Criterion::flanks ? reading.spread : 0;
  onset.uncertainty = std::hypot(onset.uncertainty, model.calibration.uncertainty, spread);
  return onset;
}

}  // namespace neckline::forming
