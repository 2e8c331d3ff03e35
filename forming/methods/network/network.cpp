#include "forming/methods/network/network.h"

#include <algorithm>

#include "engine/base/text.h"
#include "forming/field/region.h"
#include "forming/methods/classical/rate_ratio.h"
#include "forming/methods/network/rate_frames.h"
#include "forming/neck/flanks.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// Major strain between two moments that are scored: while searching, and around the onset.
constexpr double kSearchStep = 0.02, kFineStep = 0.005;
/// The gains since the onset at which frames tell most about it.
constexpr double kFirstTelling = -0.015, kLastTelling = 0.075;
/// A neck that has gained less by the end cannot be told from none.
constexpr double kLeastGain = 0.008;
/// The measured flanks may move the network's onset within this reach, and get at most this weight.
constexpr double kFlankReach = 0.03, kMostWeight = 0.8;
/// What an onset on which both agree is still off by, on tests kept for tuning.
constexpr double kLeastUncertainty = 0.006;
/// The trust with which measured flanks that still thin at the end rule a neck out, and cast doubt on it.
constexpr double kTrustToDeny = 0.9, kTrustToDoubt = 0.2;
/// Flank ratios at the end that leave no doubt, whatever the network says.
constexpr double kSurelyNecked = 0.05, kSurelyEven = 0.4;

constexpr double kThinnestMm = 0.4, kThickestMm = 4;
/// In thicknesses: beyond this, the flanks that define the onset lie on the core's own neighbours.
constexpr double kCoarsestPitch = 2.25;
/// Minor over major strain. Sheet that is sheared or drawn does not thin, and no simulated test is.
constexpr double kLowestStrainRatio = -0.8;
/// Root mean square of what a frame's newest rate has beyond its own blur, in units of the core's rate.
constexpr double kMostNoise = 0.15;

/// The network's score by the clock.
using Scores = std::map<double, double>;

/// Works backwards from the end, and stops well before the onset: earlier moments cannot change it.
Scores search(const RateFrames& frames, const LoadedModel& model) {
  constexpr int kBatch = 8, kQuietMoments = 3;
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
      quiet = score < level_of_gain(0) && flank_ratio_in(batch[i]) > OnsetRule().ratio ? quiet + 1 : 0;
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

/// A reading of the clock.
struct Estimate {
  double onset, uncertainty;
};

/// The network makes up for a coarse camera, and is not led astray by a ratio that dips for a moment. But it reads
/// the flanks less exactly than a fine camera measures them.
Estimate refined(double by_network, const FlankHistory& flanks) {
  const auto shift = [&](double window_scale) {
    return flanks.onset_near(by_network, kFlankReach, window_scale * kRatioHalfSpan) - by_network;
  };
  const double weight = kMostWeight * flanks.trust(), disagreement = shift(1);
  if (std::isnan(disagreement)) return {by_network, kFlankReach};
  const double by_window = std::fmax(std::abs(shift(0.5) - disagreement), std::abs(shift(2) - disagreement));
  return {by_network + weight * disagreement,
          std::hypot(kLeastUncertainty, disagreement, std::fmax(weight * by_window, 0))};
}

double noise_in(const Image& rate, const Image& measured) {
  const Image detail = rate - blur(rate, 2);
  std::vector<float> sizes(rate.size());
  for (int pixel = 0; pixel < rate.size(); ++pixel)
    sizes[pixel] = std::isnan(measured[pixel]) ? NAN : std::abs(detail[pixel]);
  constexpr double kDeviationPerMedian = 1.4826;
  return kDeviationPerMedian * stats::median(std::move(sizes));
}

Region segmented_neck(const Specimen& specimen, const Window& window, const nn::Frame& frame,
                      const LoadedModel& model) {
  const Image probability = probability_image(nn::predict(model.network, {&frame, 1}).front().probability,
                                              window.crop(specimen.final_increment));
  const std::vector<Region> parts = parts_above(probability, 0.5F);
  return parts.empty() ? Region() : window.nodes_in(parts.front(), specimen.final_increment);
}

/// Why the network's verdict cannot be trusted; empty if it can.
std::string doubt_about(const Specimen& specimen, const RateFrames& frames, const Image& last_rate, bool necked) {
  const double ratio = final_flank_ratio(specimen);
  if (std::isnan(ratio)) return "the measured field does not reach the sheet beside the neck";
  if (const double path = specimen.core_path.minor.back() / specimen.core_path.major.back();
      !(path > kLowestStrainRatio))
    return text("minor strain is {:.2f} times major strain, which is unlike any test that it was trained on", path);
  if (const double noise = noise_in(last_rate, frames.window().crop(specimen.final_increment));
      !(noise < kMostNoise))
    return text(
        "the thinning rate scatters by {:.0f} % of the neck's, far more than in any test that it was trained on",
        100 * noise);
  if (necked && ratio > kSurelyEven)
    return text("the network sees a neck, yet at the end the sheet beside it thins at {:.0f} % of its rate",
                100 * ratio);
  if (!necked && specimen.pitch_mm() > 1.25 * specimen.thickness_mm && !refuse_without_neck(specimen))
    return "the network sees no neck, but points further apart than the sheet is thick may hide it";
  // A moving band is as sharp, but does not stay.
  const Image lately =
      specimen.fields.thinning_at(specimen.last()) -
      specimen.fields.thinning_at(stats::index_reaching(frames.clock(), frames.clock().back() - kLatestGain));
  if (!necked && flank_ratio(lately, specimen.core, specimen.pitch_mm(), OnsetRule().near * specimen.thickness_mm,
                             OnsetRule().far * specimen.thickness_mm) < kSurelyNecked)
    return "the network sees no neck, yet the sheet beside the thinnest place has long stopped thinning";
  return {};
}

}  // namespace

std::string beyond_network(double thickness_mm, double pitch_mm) {
  if (!(thickness_mm >= kThinnestMm && thickness_mm <= kThickestMm))
    return text("it is meant for sheets of {} to {} mm", kThinnestMm, kThickestMm);
  if (pitch_mm > kCoarsestPitch * thickness_mm)
    return text("points {:.2f} mm apart cannot resolve a neck in a sheet of {:g} mm", pitch_mm, thickness_mm);
  return {};
}

std::vector<double> mirrored_scores(const LoadedModel& model, std::span<const nn::Frame> frames) {
  std::vector<nn::Frame> batch;
  for (const nn::Frame& frame : frames) {
    for (int mirror = 0; mirror < 4; ++mirror)
      batch.push_back(nn::moved(frame, model.recipe.side, {.mirror_x = mirror % 2 == 1, .mirror_y = mirror >= 2}));
  }
  std::vector<double> scores(frames.size());
  std::size_t i = 0;
  for (const nn::Embedding& embedding : nn::embed(model.network, batch))
    scores[i++ / 4] += model.score(embedding) / 4;
  return scores;
}

Onset network_onset(const Specimen& specimen, const LoadedModel& model) {
  const std::vector<double>& clock = specimen.strain_clock;
  if (const double growth = clock.back() - clock.front(); growth < RateFrames::kLeastGrowth) {
    return refuse_without_neck(specimen).value_or(Onset::invalid(text(
        "major strain grows by only {:.3f} during the recording; {} is needed", growth, RateFrames::kLeastGrowth)));
  }
  if (std::string why = beyond_network(specimen.thickness_mm, specimen.pitch_mm()); !why.empty())
    return Onset::invalid(std::move(why));
  const RateFrames frames(specimen.fields, specimen, specimen.thickness_mm, model.recipe);
  Scores all = search(frames, model);
  const Scores near = score_around(best_onset(all), frames, model);
  const FlankHistory flanks(specimen.fields, specimen, specimen.thickness_mm);
  const double fitted = best_onset(near);
  const auto [start, uncertainty] = refined(fitted - model.recipe.bias, flanks);
  const double stage = stats::index_reaching(clock, start);

  Onset onset{.window = "spans of the neck's major strain"};
  all.erase(all.lower_bound(near.begin()->first), all.upper_bound(near.rbegin()->first));
  all.insert(near.begin(), near.end());
  for (const auto& [now, score] : all) {
    onset.series["stage"].push_back(stats::index_reaching(clock, now));
    onset.series["score"].push_back(score);
  }
  const nn::Frame last = frames.frame(clock.back());
  const bool gained = clock.back() - fitted >= kLeastGain, necked = gained && !too_late_for_a_neck(specimen, stage);
  onset.reason = doubt_about(specimen, frames, newest_rate(last), necked);
  if (!onset.reason.empty()) return onset;
  if (!necked) {
    onset.status = Status::no_neck;
    onset.reason = gained ? kTooLate : "thinning has not drawn into a neck by the last valid stage";
  } else if (const double ratio = flanks.ratio(clock.back() - kRatioHalfSpan, clock.back());
             ratio >= OnsetRule().ratio && flanks.trust() >= kTrustToDoubt) {
    // A neck that is long past its onset is not undone by its last stages, which may be faulty.
    if (flanks.trust() >= kTrustToDeny && clock.back() - fitted < kLatestGain) onset.status = Status::no_neck;
    onset.reason = text(
        "the thinning has drawn together, but at the end the sheet beside it still thins at {:.0f} % of its rate",
        100 * ratio);
  } else if (start < clock.front() + RateFrames::kLeastGrowth / 2) {
    onset.reason = "the neck is there from the first stages on";
  } else if (!specimen.ending.cracked && clock.back() - start < kLatestGain &&
             flanks.outran_core(start - kLatestGain, start)) {
    onset.reason = "the sheet strains in moving bands, and the test ends before this one is known to stay";
  } else {
    onset.area = segmented_neck(specimen, frames.window(), last, model);
    onset.settle(specimen.core_path, stage);
    onset.widen_by(uncertainty);
  }
  return onset;
}

}  // namespace neckline::forming
