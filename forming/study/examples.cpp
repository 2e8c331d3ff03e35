#include "forming/study/examples.h"

#include <algorithm>

#include "engine/base/error.h"
#include "forming/field/region.h"
#include "forming/methods/network/rate_frames.h"
#include "forming/methods/paper/difference_frames.h"
#include "forming/sim/random_draws.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

constexpr int kFramesPerView = 48;

/// How a frame and its rule are changed together. Were the onset the same in all frames of a test, the network
/// would learn to tell the tests apart instead of reading the flanks.
struct Variation {
  /// Of the distances to the flanks, of their rate, and of the frame's spans.
  double distance = 1, flank_rate = 1, span = 1;
};

Variation draw_variation(Random& random) {
  return {.distance = std::exp(random.uniform(-0.2, 0.2) + random.uniform(-0.2, 0.2)),
          .flank_rate = random.chance(0.5) ? 1 : std::exp(random.uniform(-0.3, 0.3)),
          .span = random.chance(0.5) ? 1 : std::exp(random.uniform(-0.3, 0.9))};
}

/// A strain since the onset: mostly where the method reads the network, and now and then far before or after.
double draw_since_onset(Random& random) {
  const double kind = random.uniform();
  if (kind < 0.1) return random.uniform(-0.4, kLeastSinceOnset);
  if (kind < 0.2) return random.uniform(kMostSinceOnset, 0.5);
  return kind < 0.55 ? random.uniform(1.2 * kLeastSinceOnset, 1.1 * kMostSinceOnset)
                     : random.uniform(-0.015, 0.065);
}

nn::Example rate_example(nn::Frame frame, double since_onset) {
  std::vector<std::uint8_t> mask = since_onset >= 0 ? rate_mask(frame) : mask_of(frame, {});
  return {std::move(frame), std::move(mask), since_onset >= 0, static_cast<float>(score_for(since_onset))};
}

/// A recording has only the one truth that is stored with it.
void add_recorded(const Specimen& specimen, const TrueOnset& truth, Random& random, Examples& examples) {
  const RateFrames frames(specimen.fields, specimen, flank_scale(specimen.thickness_mm));
  const double moment = truth.major + draw_since_onset(random);
  // The network reads only the flanks, whose moment is not stored if the depth came first.
  const bool sure =
      (truth.necked && truth.decided_by == Criterion::flanks) || moment < truth.major + kLeastSinceOnset;
  if (sure && moment > frames.monotone_major().front() + kLeastGrowth / 2 &&
      moment <= frames.monotone_major().back())
    examples.push_back(rate_example(frames.frame(moment), moment - truth.major));
}

/// Makes frames of one view of a solver's surface, each at a place and with a variation of its own.
class ViewSampler {
 public:
  ViewSampler(const Specimen& specimen, TruthFinder& finder) : specimen_(specimen), finder_(finder) {
    constexpr float kLeastShareOfFastest = 0.7F;
    const Image rate = despeckled(specimen.final_increment);
    for (const Region& part : parts_above(rate, kLeastShareOfFastest * rate[highest_pixel(rate)]))
      along_neck_.insert(along_neck_.end(), part.begin(), part.end());
  }

  /// Nothing if the draw has no moment with a sure label.
  std::optional<nn::Example> draw(Random& random) {
    const Variation variation = draw_variation(random);
    const Neck neck = random.chance(0.5) || along_neck_.empty()
                          ? static_cast<const Neck&>(specimen_)
                          : specimen_.moved_to(along_neck_[random.below(along_neck_.size())], specimen_.fields);
    if (!neck.found()) return std::nullopt;
    const std::vector<double> monotone_major = stats::isotonic(neck.core_path.major);
    const Crossing truth = crossing_at(neck, variation);
    const double moment = std::fmin(truth.onset, monotone_major.back()) + variation.span * draw_since_onset(random);
    if (moment < monotone_major.front() + kLeastGrowth / 2 || moment > monotone_major.back()) return std::nullopt;
    if (random.chance(0.85)) return example_at(specimen_.fields, neck, moment, variation, truth);

    // As `watch` sees it, or a test that ends just then: the core is where the sheet thins fastest so far.
    const FieldsUntil so_far(specimen_.fields,
                             std::max(static_cast<int>(stats::index_reaching(monotone_major, moment)), 2));
    const Neck young(so_far);
    if (!young.found()) return std::nullopt;
    return example_at(so_far, young, young.core_path.major.back(), variation, crossing_at(young, variation));
  }

 private:
  Crossing crossing_at(const Neck& neck, const Variation& variation) {
    finder_.move_core_to(specimen_.fields.grid().position_of(neck.core.centre));
    OnsetRule rule = finder_.rule().widened(variation.distance);
    rule.ratio /= variation.flank_rate;
    return finder_.crossing(rule);
  }

  [[nodiscard]] std::optional<nn::Example> example_at(const Fields& fields, const Neck& neck, double moment,
                                                      const Variation& variation, const Crossing& truth) const {
    // Above this ratio, a test that ends without an onset would not have had one soon.
    constexpr double kFarFromOnset = 0.7;
    // The label counts from the true limit strain, so that the network learns to make up for what a coarse camera
    // misses. A larger shift between the measured and the true core means that they lie apart.
    constexpr double kMostShift = 0.015;
    const RateFrames frames(fields, neck, variation.distance * flank_scale(specimen_.thickness_mm), variation.span);
    const double true_major = finder_.major_at(
        stats::interpolate(specimen_.travel.mm, stats::index_reaching(frames.monotone_major(), moment)));
    double since_onset =
        (std::clamp(moment, true_major - kMostShift, true_major + kMostShift) - truth.onset) / variation.span;
    if (std::isnan(truth.onset)) {
      const double left = (finder_.major_at(specimen_.travel.mm.back()) - true_major) / variation.span;
      if (left < -kLeastSinceOnset && !(variation.flank_rate * truth.final_ratio > kFarFromOnset))
        return std::nullopt;
      since_onset = kLeastSinceOnset;
    }
    return rate_example(with_flanks_scaled(frames.frame(moment), variation.flank_rate), since_onset);
  }

  const Specimen& specimen_;
  TruthFinder& finder_;
  Region along_neck_;
};

/// With no more stages than the frames can use.
Camera training_camera(const io::Recording& surface, Random random) {
  constexpr double kMostHz = 25;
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
                         int views, Random random, PaperVariant variant) {
  // A model that has never seen a false match takes each one for a neck. One that has seen less noise than a
  // recording has finds its onset late.
  const Camera camera{.noise_mm = 2 * Camera().noise_mm,
                      .outliers = random.fork(2).uniform(0, 0.0006),
                      .frame_rate_hz = 20,
                      .stages = 125};
  const Specimen specimen(is_surface(source->recording())
                              ? std::make_shared<VirtualDic>(with_true_onset(source), camera, random.fork(0))
                              : source,
                          settings);
  const DifferenceFrames frames(specimen, variant);
  const auto [homogeneous, necks] = frames.weak_labels();
  Examples examples;
  const auto add = [&](const nn::Frame& frame, bool necked) {
    examples.push_back({frame, necked ? automatic_mask(frame) : mask_of(frame, {}), necked});
  };

  for (int i = 0; i < homogeneous; ++i) add(frames.frame(frames.first() + i), false);
  for (int i = 0; i < necks; ++i) {
    add(frames.frame(specimen.last() - i), true);
    // Both classes are cropped, or the blur of a crop would give the class away.
    for (int view = 1; view < views; ++view) {
      add(frames.random_crop(specimen.last() - i, random), true);
      add(frames.random_crop(frames.first() + random.below(homogeneous), random), false);
    }
  }
  return examples;
}

Examples labelled_by_truth(const std::shared_ptr<const io::StageSource>& stored, const io::Settings& settings,
                           int views, Random random) {
  const std::shared_ptr<const io::StageSource> source = with_true_onset(stored);
  const std::optional<TrueOnset> truth = stored_truth(source->recording());
  if (!truth || source->recording().travel_mm.empty()) {
    throw InputError(
        "it has no true onset by the present rule. `network` trains on the native files that this version's "
        "`neckline simulate` writes; for measured "
        "tests use --init paper, or --method paper");
  }
  Examples examples;
  if (!is_surface(source->recording())) {
    const Specimen specimen(source, settings);
    for (int i = 0; i < views * kFramesPerView; ++i) add_recorded(specimen, *truth, random, examples);
    return examples;
  }
  TruthFinder finder(source);
  // Few sheets have moving bands, and those are the hardest to tell from a neck.
  const auto ageing = source->recording().simulation.find("ageing");
  if (ageing != source->recording().simulation.end() && ageing->second > 0) views *= 2;
  for (int view = 0, refused = 0; view < views; ++view) {
    const auto camera = std::make_shared<VirtualDic>(
        source, training_camera(source->recording(), random.fork(2 * view)), random.fork(2 * view + 1));
    std::optional<Specimen> specimen;
    try {
      specimen.emplace(camera, io::Settings{.last_stage = camera->recording().stages - 2});
    } catch (const InputError&) {
      // The camera is our own draw, and some are too poor. Only if none will do is the test at fault.
      if (++refused == views) throw;
      continue;
    }
    ViewSampler sampler(*specimen, finder);
    for (int i = 0; i < kFramesPerView; ++i) {
      if (std::optional<nn::Example> example = sampler.draw(random)) examples.push_back(*std::move(example));
    }
  }
  return examples;
}

}  // namespace neckline::forming
