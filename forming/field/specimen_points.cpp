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

io::Point from_to(const io::Point& from, const io::Point& to) {
  return {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
}
float dot(const io::Point& a, const io::Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/// Whether the moving points nearest to a `still` one have all gone more than `least` in the same direction.
bool left_behind(std::size_t point, const std::vector<bool>& still, const std::vector<io::Point>& start,
                 const std::vector<io::Point>& later, double least) {
  std::vector<float> squares(start.size(), HUGE_VALF);
  for (std::size_t other = 0; other < start.size(); ++other) {
    const io::Point apart = from_to(start[point], start[other]);
    if (!still[other] && !std::isnan(later[other][0])) squares[other] = dot(apart, apart);
  }
  const auto nearest = std::ranges::min_element(squares) - squares.begin();
  const io::Point way = from_to(start[nearest], later[nearest]);
  const double least_product = least * std::sqrt(dot(way, way));
  for (std::size_t other = 0; other < start.size(); ++other) {
    if (squares[other] <= 4 * squares[nearest] && dot(way, from_to(start[other], later[other])) <= least_product)
      return false;
  }
  return true;
}

/// Finds the points that have hardly moved. The middle of a specimen that is pulled both ways also hardly moves.
/// But that area is small, and the points around it move little, or in opposite directions.
std::vector<bool> wall_in(const std::vector<io::Point>& start, const std::vector<io::Point>& later) {
  std::vector<float> ways(start.size());
  for (std::size_t point = 0; point < ways.size(); ++point)
    ways[point] = std::hypot(later[point][0] - start[point][0], later[point][1] - start[point][1],
                             later[point][2] - start[point][2]);
  const double most = kStillShare * stats::percentile(ways, 95);
  std::vector<bool> still(start.size());
  std::vector<std::size_t> still_points;
  for (std::size_t point = 0; point < ways.size(); ++point) {
    still[point] = ways[point] < most;
    if (still[point]) still_points.push_back(point);
  }
  if (static_cast<double>(still_points.size()) > kWallShare * static_cast<double>(ways.size())) return still;
  const auto on_wall = [&](std::size_t point) { return left_behind(point, still, start, later, 10 * most); };
  // Each test reads all points, so a few samples first show whether there is a wall at all.
  constexpr std::size_t kSamples = 8;
  std::vector<bool> wall(start.size());
  for (std::size_t i = 0; i < still_points.size(); i += 1 + still_points.size() / kSamples) {
    if (!on_wall(still_points[i])) continue;
    for (const std::size_t point : still_points) wall[point] = on_wall(point);
    break;
  }
  return wall;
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
