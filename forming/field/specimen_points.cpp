#include "forming/field/specimen_points.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/field/thresholds.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

class SomePoints final : public io::StageSource {
 public:
  SomePoints(std::shared_ptr<const io::StageSource> whole, std::vector<bool> left_out,
             const std::vector<std::string>& why)
      : whole_(std::move(whole)), left_out_(std::move(left_out)) {
    recording_ = whole_->recording();
    thin_out(recording_.reference);
    thin_out(recording_.ids);
    recording_.assumptions.insert(recording_.assumptions.end(), why.begin(), why.end());
  }

  [[nodiscard]] io::Stage read(int index) const override {
    io::Stage stage = whole_->read(index);
    thin_out(stage.position);
    thin_out(stage.major);
    thin_out(stage.minor);
    return stage;
  }

 private:
  template <class Value>
  void thin_out(std::vector<Value>& values) const {
    std::size_t kept = 0;
    for (std::size_t point = 0; point < values.size(); ++point) {
      if (!left_out_[point]) values[kept++] = values[point];
    }
    values.resize(kept);
  }

  std::shared_ptr<const io::StageSource> whole_;
  std::vector<bool> left_out_;
};

/// Finds the points that lie outside the bulk of the points by more than half of its size.
std::vector<bool> strays_among(const std::vector<io::Point>& points) {
  io::Point low{}, high{};
  float size = 0;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<float> values(points.size());
    std::ranges::transform(points, values.begin(), [&](const io::Point& point) { return point[axis]; });
    low[axis] = stats::percentile(values, 1);
    high[axis] = stats::percentile(values, 99);
    size = std::max(size, high[axis] - low[axis]);
  }
  std::vector<bool> strays(points.size());
  for (std::size_t point = 0; point < points.size(); ++point) {
    for (int axis = 0; axis < 3; ++axis)
      strays[point] =
          strays[point] || std::max(low[axis] - points[point][axis], points[point][axis] - high[axis]) > size / 2;
  }
  return strays;
}

/// Finds the points that have hardly moved. The middle of a specimen that is pulled both ways also hardly moves.
/// But that area is small, and is surrounded by points that move a little.
std::vector<bool> wall_in(const std::vector<io::Point>& start, const std::vector<io::Point>& later) {
  std::vector<bool> still(start.size());
  std::vector<float> ways(start.size());
  for (std::size_t point = 0; point < ways.size(); ++point)
    ways[point] = std::hypot(later[point][0] - start[point][0], later[point][1] - start[point][1],
                             later[point][2] - start[point][2]);
  const double most = kStillShare * stats::percentile(ways, 95);
  const auto is_still = [&](float way) { return way < most; };
  const auto count = std::ranges::count_if(ways, is_still),
             slow = std::ranges::count_if(ways, [&](float way) { return way < 10 * most; });
  // A line of points between two halves that move apart is no wall.
  if ((2 * count > slow && count * count > 2 * std::ssize(ways)) ||
      static_cast<double>(count) > kWallShare * static_cast<double>(ways.size()))
    std::transform(ways.begin(), ways.end(), still.begin(), is_still);
  return still;
}

std::vector<bool> wall_in(const io::StageSource& source) {
  const io::Recording& recording = source.recording();
  try {
    return wall_in(recording.reference, source.read(recording.stages / 2).position);
  } catch (const InputError&) {
    // That stage may lie after the crack. If it does not, the error is raised when the stage is read again.
    return std::vector<bool>(recording.reference.size());
  }
}

}  // namespace

io::Stage without_wall(io::Stage stage, const std::vector<io::Point>& undeformed) {
  const std::vector<bool> wall = wall_in(undeformed, stage.position);
  for (std::size_t point = 0; point < wall.size(); ++point) {
    if (wall[point]) stage.position[point] = io::kLostPoint;
  }
  return stage;
}

std::shared_ptr<const io::StageSource> specimen_points(std::shared_ptr<const io::StageSource> source) {
  if (source->recording().stages == 1) return source;
  std::vector<bool> left_out = strays_among(source->recording().reference);
  const std::vector<bool> wall = wall_in(*source);
  std::vector<std::string> why;
  if (const auto count = std::ranges::count(left_out, true); count > 0)
    why.push_back(text("points far from all others were left out: {}", count));
  if (const auto count = std::ranges::count(wall, true); count > 0)
    why.push_back(text("points that stand still, as a wall behind the specimen does, were left out: {}", count));
  if (why.empty()) return source;
  std::transform(left_out.begin(), left_out.end(), wall.begin(), left_out.begin(), std::logical_or<>());
  return std::make_shared<SomePoints>(std::move(source), std::move(left_out), why);
}

}  // namespace neckline::forming
