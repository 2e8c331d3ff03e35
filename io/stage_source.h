#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace neckline::io {

inline constexpr int kMostStages = 20'000;
inline constexpr int kMostPoints = 1'000'000;
/// Median major strain. A first stage with more is strained already; less moves no limit noticeably.
inline constexpr double kUnstrained = 0.002;

/// Marks a lost point or an unknown value. Zero never does.
inline constexpr float kMissing = std::numeric_limits<float>::quiet_NaN();

using Point = std::array<float, 3>;
inline constexpr Point kLostPoint{kMissing, kMissing, kMissing};
inline bool is_lost(const Point& point) { return !std::isfinite(point[0] + point[1] + point[2]); }

/// Some systems write a lost point as zeros. A point at the origin is kept only if it began there and is alone.
inline void lose_points_at_origin(std::vector<Point>& positions, const std::vector<Point>& reference) {
  const bool several = std::ranges::count(positions, Point{}) > 1;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (positions[i] == Point{} && (several || reference[i] != Point{})) positions[i] = kLostPoint;
  }
}

/// One moment of a test. Element i is the same material point in every stage.
struct Stage {
  std::vector<Point> position;
  /// True strains as the DIC system exported them. Empty if they are to be computed from positions.
  std::vector<float> major, minor;
};

/// What holds for a whole test.
struct Recording {
  std::string format;
  int stages = 0;
  /// Undeformed positions.
  std::vector<Point> reference;
  /// The ids of those points, if the export has any.
  std::vector<double> ids;
  /// The number of points in the first stage's file, lost ones included; 0 if there is no such file.
  int listed_points = 0;
  /// Lengths are mm unless this is set.
  bool in_pixels = false;
  /// One value a stage, or empty if unknown.
  std::vector<double> time_s, travel_mm;
  /// Where time is unknown, the stages' own numbers, which show a stage that was left out. May be empty.
  std::vector<double> numbers;
  std::string material;
  bool simulated = false;
  /// Settings and true onset of a simulated test, where the format keeps them.
  std::map<std::string, double> simulation;
  /// Where the strains come from, and why. It is among the assumptions too.
  std::string strain_source;
  /// What a native file has kept of the settings that it was converted with.
  std::optional<double> thickness_mm, punch_speed_mm_s;
  /// What the reader had to decide, in words for the user.
  std::vector<std::string> assumptions;
};

/// Random access to the stages of a test, so that a long recording never has to fit in memory.
class StageSource {
 public:
  virtual ~StageSource() = default;
  [[nodiscard]] const Recording& recording() const { return recording_; }
  /// Stages count from 0 in time order. May be called from several threads at once.
  [[nodiscard]] virtual Stage read(int stage) const = 0;

 protected:
  Recording recording_;
};

}  // namespace neckline::io
