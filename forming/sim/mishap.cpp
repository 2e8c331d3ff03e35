#include "forming/sim/mishap.h"

#include <algorithm>
#include <numbers>

#include "forming/sim/true_onset.h"

namespace neckline::forming {
namespace {

class DamagedRecording final : public io::StageSource {
 public:
  DamagedRecording(std::shared_ptr<const io::StageSource> clean, int valid_stages, Mishap mishap, Random random)
      : clean_(std::move(clean)), mishap_(mishap) {
    recording_ = clean_->recording();
    const TrueOnset truth = stored_truth(recording_).value_or(TrueOnset());
    // Half of the mishaps happen near the neck, and most happen late, where they do harm.
    const double distance_mm = random.uniform(0, random.chance(0.5) ? 3 : 15),
                 angle = random.uniform(0, 2 * std::numbers::pi);
    first_ = valid_stages - 1 - static_cast<int>((valid_stages - 3) * std::pow(random.uniform(), 2));
    const bool lasts = mishap == Mishap::flake || mishap == Mishap::knock ||
                       (mishap != Mishap::glare && mishap != Mishap::darkness && random.chance(0.5));
    end_ = lasts ? recording_.stages : first_ + 1 + random.below(mishap == Mishap::darkness ? 3 : 10);
    if (mishap == Mishap::frozen) end_ = std::min(end_, valid_stages);
    for (float& way : offset_mm_) way = static_cast<float>(0.2 * random.normal());

    const double radius_mm = mishap == Mishap::outliers ? random.uniform(0.3, 0.6)
                                                        : random.uniform(0.8, mishap == Mishap::slip ? 2 : 3.5);
    if (mishap == Mishap::knock) scale_ = static_cast<float>(1 + random.uniform(-0.02, 0.02));
    const double wall_mm = random.uniform(6, 12);
    for (std::size_t point = 0; point < recording_.reference.size(); ++point) {
      const double x = recording_.reference[point][0] - truth.x_mm, y = recording_.reference[point][1] - truth.y_mm;
      const bool struck = mishap == Mishap::wall ? x * std::cos(angle) + y * std::sin(angle) > wall_mm
                                                 : std::hypot(x - distance_mm * std::cos(angle),
                                                              y - distance_mm * std::sin(angle)) < radius_mm;
      if (struck || mishap == Mishap::darkness || mishap == Mishap::knock) points_.push_back(point);
    }
  }

  [[nodiscard]] io::Stage read(int index) const override {
    io::Stage stage = clean_->read(index);
    if (mishap_ != Mishap::wall && (index < first_ || index >= end_)) return stage;
    if (mishap_ == Mishap::frozen) return clean_->read(first_);
    for (const std::size_t point : points_) {
      io::Point& position = stage.position[point];
      if (mishap_ == Mishap::wall) {
        position = recording_.reference[point];
      } else if (mishap_ == Mishap::slip || mishap_ == Mishap::outliers) {
        std::ranges::transform(position, offset_mm_, position.begin(), std::plus<>());
      } else if (mishap_ == Mishap::knock) {
        for (float& coordinate : position) coordinate *= scale_;
      } else {
        position = io::kLostPoint;
      }
    }
    return stage;
  }

 private:
  std::shared_ptr<const io::StageSource> clean_;
  Mishap mishap_;
  std::vector<std::size_t> points_;
  /// The stages that the mishap affects.
  int first_, end_;
  io::Point offset_mm_{};
  float scale_ = 1;
};

/// A crack that runs slowly across the shaft, from the true core. The two halves move apart. Ahead of the tips that
/// strains a band of the sheet, and behind them it only opens the crack.
class TornRecording final : public io::StageSource {
 public:
  TornRecording(std::shared_ptr<const VirtualDic> whole, const Camera& camera, Random random)
      : whole_(std::move(whole)),
        truth_(stored_truth(whole_->recording()).value_or(TrueOnset())),
        first_tip_mm_(random.uniform(0.5, 2)),
        tip_step_mm_(random.uniform(0.3, 2.5)),
        opening_step_mm_(random.uniform(0.02, 0.1)),
        half_width_mm_(camera.facet * camera.spacing_mm * random.uniform(0.5, 0.75)),
        rim_mm_(camera.spacing_mm),
        random_(random) {
    recording_ = whole_->recording();
  }

  [[nodiscard]] io::Stage read(int index) const override {
    constexpr double kBandMm = 1, kFalseShare = 0.3, kFalseMm = 0.05;
    io::Stage stage = whole_->read(index);
    const int steps = index + 1 - whole_->valid_stages();
    Random random = random_.fork(index);
    for (std::size_t point = 0; steps > 0 && point < stage.position.size(); ++point) {
      const double across = recording_.reference[point][0] - truth_.x_mm,
                   along = std::abs(recording_.reference[point][1] - truth_.y_mm);
      const double ahead = std::clamp<double>(std::ceil((along - first_tip_mm_) / tip_step_mm_), 0, steps);
      double shift = ahead * std::erf(across / kBandMm) + std::copysign(steps - ahead, across);
      shift *= opening_step_mm_ / 2;
      // Facets that overlap the crack are lost, and some of their neighbours are matched wrongly.
      const double from_crack = ahead < steps ? std::abs(across) - half_width_mm_ : HUGE_VAL;
      if (from_crack < rim_mm_ && random.chance(kFalseShare)) shift += kFalseMm * random.normal();
      stage.position[point][0] += static_cast<float>(shift);
      if (from_crack < 0) stage.position[point] = io::kLostPoint;
    }
    return stage;
  }

 private:
  std::shared_ptr<const VirtualDic> whole_;
  TrueOnset truth_;
  double first_tip_mm_, tip_step_mm_, opening_step_mm_, half_width_mm_, rim_mm_;
  Random random_;
};

}  // namespace

std::shared_ptr<const io::StageSource> damaged_recording(const std::shared_ptr<const io::StageSource>& surface,
                                                         Camera camera, Random noise,
                                                         const std::vector<Mishap>& mishaps, Random random) {
  if (std::ranges::count(mishaps, Mishap::slow) > 0)
    camera.frame_rate_hz = surface->recording().punch_speed_mm_s.value_or(1) / random.uniform(0.25, 1);
  if (std::ranges::count(mishaps, Mishap::smoothed) > 0) camera.smoothing_mm = random.uniform(0.3, 2);
  const bool tears = std::ranges::count(mishaps, Mishap::tear) > 0;
  if (tears) {
    const int more = 2 + random.below(10);
    camera.stages += more;
    camera.cracked_stages += more;
    camera.crack_reach_mm = 0;
  }
  const auto clean = std::make_shared<VirtualDic>(surface, camera, noise);
  std::shared_ptr<const io::StageSource> recorded = clean;
  if (tears) recorded = std::make_shared<TornRecording>(clean, camera, random.fork(static_cast<int>(Mishap::tear)));
  for (const Mishap mishap : mishaps) {
    if (mishap == Mishap::slow || mishap == Mishap::smoothed || mishap == Mishap::tear) continue;
    recorded = std::make_shared<DamagedRecording>(recorded, clean->valid_stages(), mishap,
                                                  random.fork(static_cast<int>(mishap)));
  }
  return recorded;
}

std::vector<Mishap> draw_mishaps(Random& random) {
  const int first = random.below(kMishapNames.size());
  if (!random.chance(0.25)) return {static_cast<Mishap>(first)};
  const int second = (first + 1 + random.below(kMishapNames.size() - 1)) % static_cast<int>(kMishapNames.size());
  return {static_cast<Mishap>(first), static_cast<Mishap>(second)};
}

}  // namespace neckline::forming
