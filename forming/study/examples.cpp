#include "forming/study/examples.h"

#include <algorithm>

#include "engine/base/error.h"
#include "forming/field/region.h"
#include "forming/methods/network/rate_frames.h"
#include "forming/methods/onset.h"
#include "forming/methods/paper/difference_frames.h"
#include "forming/sim/random_draws.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// The paper's Table 2 has 15 to 20 homogeneous frames, and 3 to 5 with a neck.
constexpr int kHomogeneousFrames = 20;
constexpr int kNeckingFrames = 3;

constexpr int kFramesPerView = 24;
/// Too near the onset for a test that cracks there to count as one without a neck.
constexpr double kNearlyNecked = 0.35;

/// A place on a specimen, and its true onset if the sheet had this thickness and its flanks thinned so much faster.
struct Site {
  Neck neck;
  double thickness_mm, flank_factor;
  TrueOnset truth;
  /// The true flank ratio at the crack.
  double final_ratio;
};

/// The clock's reading at the onset. It is the true limit strain, where the measurement allows, so that the network
/// learns to make up for what a coarse or slow camera misses.
double onset_on_clock(const std::vector<double>& clock, const Travel& travel, const TrueOnset& truth) {
  constexpr double kMostShift = 0.02;
  const double then = stats::interpolate(clock, stats::index_reaching(travel.mm, truth.travel_mm));
  return std::clamp(truth.major, then - kMostShift, then + std::min(kMostShift, (clock.back() - then) / 2));
}

/// Whether a view's frame of this number shows a test that ends just then, as `watch` sees it.
bool ends_the_test(int turn) { return turn % 4 == 0; }

/// Adds a view's frame of the number `turn`, unless the site has no such moment with a sure label.
void add_rate_example(const Specimen& specimen, const Site& site, int turn, Random& random, Examples& examples) {
  const RateFrames frames(specimen.fields, site.neck, site.thickness_mm, kRateRecipe);
  const std::vector<double>& clock = frames.clock();
  const bool necks = site.final_ratio < OnsetRule().ratio;
  const double first = clock.front() + RateFrames::kLeastGrowth / 2;
  const double last = clock.back() + (!necks && site.final_ratio < kNearlyNecked ? 1.5 * kEarliestGain : 0);
  if (last <= first || (necks ? site.truth.travel_mm < specimen.travel.mm[1] : turn >= kFramesPerView / 2)) return;
  const double onset = necks ? onset_on_clock(clock, specimen.travel, site.truth) : HUGE_VAL;
  const double from = std::max(first, necks ? onset + 1.2 * kEarliestGain : last - kLatestGain);
  const double to = std::min(last, onset + 1.1 * kLatestGain);
  // Of each view's, two are from any earlier time, and two from the full neck.
  double moment =
      turn < 2 || from >= to ? random.uniform(first, std::clamp(from, first, last)) : random.uniform(from, to);
  if (turn >= kFramesPerView - 2) moment = random.uniform(turn % 2 == 0 ? to : std::lerp(to, last, 0.8), last);
  nn::Frame frame;
  if (ends_the_test(turn)) {
    // Its core is where the sheet thins fastest just then.
    const int stage = std::max(static_cast<int>(stats::index_reaching(clock, moment)), 2);
    const FieldsUntil so_far(specimen.fields, turn == 0 ? 2 + random.below(stage - 1) : stage);
    const Neck neck(so_far);
    if (!neck.found()) return;
    const RateFrames own(so_far, neck, site.thickness_mm, kRateRecipe);
    moment = clock[so_far.last()];
    frame = own.frame(own.clock().back());
  } else {
    frame = frames.frame(moment);
  }
  frame = with_flanks_scaled(frame, site.flank_factor);
  const bool necked = moment >= onset;
  std::vector<std::uint8_t> mask = necked ? rate_mask(frame) : mask_of(frame, {});
  examples.push_back(
      {std::move(frame), std::move(mask), necked, static_cast<float>(level_of_gain(moment - onset))});
}

/// Every frame gets a site of its own. Were the onset the same in all frames of a test, the network would learn to
/// tell the tests apart instead of reading the flanks.
void add_view(const Specimen& specimen, TruthFinder& finder, Random& random, Examples& examples) {
  constexpr float kLeastShareOfFastest = 0.7F;
  const Image rate = despeckled(specimen.final_increment);
  Region along_neck;
  for (const Region& part : parts_above(rate, kLeastShareOfFastest * rate[highest_pixel(rate)]))
    along_neck.insert(along_neck.end(), part.begin(), part.end());
  for (int turn = 0; turn < kFramesPerView; ++turn) {
    const Neck neck = turn % 2 == 0 || along_neck.empty()
                          ? static_cast<const Neck&>(specimen)
                          : specimen.moved_to(along_neck[random.below(along_neck.size())], specimen.fields);
    if (!neck.found()) continue;
    // Calling the sheet thicker or thinner gives another true onset, and a neck of another width for its thickness.
    const double scale = std::exp(random.uniform(-0.35, 0.35));
    const double factor = turn < 2 ? 1 : std::exp(random.uniform(-0.4, 0.4) + random.uniform(-0.4, 0.4));
    const OnsetRule rule{
        .near = scale * OnsetRule().near, .far = scale * OnsetRule().far, .ratio = OnsetRule().ratio / factor};
    finder.move_core_to(specimen.fields.grid().position_of(neck.core.centre));
    try {
      add_rate_example(specimen,
                       {neck, scale * specimen.thickness_mm, factor, finder.find(rule),
                        factor * finder.ratio_at(finder.last(), rule)},
                       turn, random, examples);
    } catch (const NumericError&) {
      // At that place and those distances, the onset lies before the stages that were kept.
      continue;
    }
  }
}

/// With no more stages than the frames can use.
Camera training_camera(const io::Recording& surface, Random random) {
  constexpr double kMostHz = 40;
  Camera camera = draw_camera(surface, random);
  // The usual spacing and twice that, which is coarse for a thin sheet, get a larger share.
  if (const double draw = random.fork(0).uniform(); draw < 0.4) {
    camera.spacing_mm = (draw < 0.2 ? 1 : 2) * Camera().spacing_mm;
    camera.facet = Camera().facet;
  }
  camera.frame_rate_hz = std::min(camera.frame_rate_hz, kMostHz);
  camera.stages = stages_for(surface, camera.frame_rate_hz);
  return camera;
}

}  // namespace

Examples weakly_labelled(const std::shared_ptr<const io::StageSource>& source, const io::Settings& settings,
                         int views, Random random) {
  const Specimen specimen(
      is_surface(source->recording())
          ? std::make_shared<VirtualDic>(source, Camera{.frame_rate_hz = 20, .stages = 125}, random.fork(0))
          : source,
      settings);
  const DifferenceFrames frames(specimen);
  const int homogeneous = std::min(kHomogeneousFrames, frames.count() / 4);
  const bool necks = homogeneous >= kNeckingFrames && !refuse_without_neck(specimen);
  Examples examples;
  const auto add = [&](const nn::Frame& frame, bool necked) {
    examples.push_back({frame, necked ? automatic_mask(frame) : mask_of(frame, {}), necked});
  };

  for (int i = 0; i < homogeneous; ++i) add(frames.frame(frames.first() + i), false);
  for (int i = 0; necks && i < kNeckingFrames; ++i) {
    add(frames.frame(specimen.last() - i), true);
    // Both classes are cropped, or the blur of a crop would give the class away.
    for (int view = 1; view < views; ++view) {
      add(frames.random_crop(specimen.last() - i, random), true);
      add(frames.random_crop(frames.first() + random.below(homogeneous), random), false);
    }
  }
  return examples;
}

Examples labelled_by_truth(const std::shared_ptr<const io::StageSource>& source, const io::Settings& settings,
                           int views, Random random) {
  const std::optional<TrueOnset> truth = stored_truth(source->recording());
  if (!truth || source->recording().travel_mm.empty()) {
    throw InputError(
        "it has no true onset. `network` trains on the native files of `neckline simulate`; for measured "
        "tests use --method paper");
  }
  Examples examples;
  if (!is_surface(source->recording())) {
    const Specimen specimen(source, settings);
    const Site site{specimen, specimen.thickness_mm, 1, *truth,
                    truth->necked ? 0 : std::max(final_flank_ratio(specimen), OnsetRule().ratio)};
    for (int i = 0; i < views * kFramesPerView; ++i)
      add_rate_example(specimen, site, i % kFramesPerView, random, examples);
    return examples;
  }
  TruthFinder finder(source);
  // Few sheets have moving bands, and those are the hardest to tell from a neck.
  const auto ageing = source->recording().simulation.find("ageing");
  if (ageing != source->recording().simulation.end() && ageing->second > 0) views *= 2;
  for (int view = 0; view < views; ++view) {
    const auto camera = std::make_shared<VirtualDic>(
        source, training_camera(source->recording(), random.fork(2 * view)), random.fork(2 * view + 1));
    add_view(Specimen(camera, {.last_stage = camera->recording().stages - 2}), finder, random, examples);
  }
  return examples;
}

}  // namespace neckline::forming
