#pragma once

// A formed part, with each of its points judged against a curve. Every row of the input has counted for its point.

#include "forming/part/limits.h"
#include "io/part/part_source.h"

namespace neckline::forming {

/// The library gives these numbers to its callers.
enum class Safety : std::uint8_t { safe, marginal, over, unchecked };
inline constexpr auto kSafetyNames = std::to_array({"safe", "marginal", "over", "unchecked"});

/// By the strain at the last step. A zone does not change the verdict.
enum class Zone : std::uint8_t { none, low_stretch, tends_to_wrinkle, thickens };
inline constexpr auto kZoneNames = std::to_array({"", "low_stretch", "tends_to_wrinkle", "thickens"});

/// What is special about a point. From `without_strain` on, each makes it unchecked unless it is over.
enum class Flag : std::uint8_t {
  too_thin,
  beyond_curve,
  earlier_mesh,
  bent_path,
  surface_over,
  without_strain,
  without_step,
  one_surface,
  no_shell,
  deleted,
  lost
};
inline constexpr auto kFlagNames =
    std::to_array({"too_thin", "beyond_curve", "earlier_mesh", "bent_path", "surface_over", "without_strain",
                   "without_step", "one_surface", "no_shell", "deleted", "lost"});

class Flags {
 public:
  void add(Flag flag) { bits_ |= bit(flag); }
  void add(Flags more) { bits_ |= more.bits_; }
  void remove(Flag flag) { bits_ &= static_cast<std::uint16_t>(~bit(flag)); }
  [[nodiscard]] bool has(Flag flag) const { return (bits_ & bit(flag)) != 0; }
  /// Whether it has this flag or a later one.
  [[nodiscard]] bool has_from(Flag flag) const { return bits_ >= bit(flag); }

 private:
  static std::uint16_t bit(Flag flag) { return static_cast<std::uint16_t>(1U << static_cast<unsigned>(flag)); }

  std::uint16_t bits_ = 0;
};

enum class PartVerdict : std::uint8_t { safe, marginal, incomplete, not_safe };
inline constexpr auto kPartVerdictNames = std::to_array({"SAFE", "MARGINAL", "INCOMPLETE", "NOT SAFE"});

struct Part {
  struct Point {
    /// As in `io::PartRow`.
    std::int64_t id = 0;
    /// True strains at the step with the least margin, which is the curve's major strain less the point's.
    float major = NAN, minor = NAN, margin = NAN;
    /// At its last step.
    float last_major = NAN, last_minor = NAN;
    /// As a true strain: the most that it ever had, or the last if it ends thicker than the blank.
    float thinning = NAN;
    io::Point position = io::kLostPoint;
    io::Corners corners = io::kNoCorners;
    std::uint16_t sheet = 0;
    /// The steps that it has, and the first at which it was over; -1 if it never was.
    std::int16_t first_step = 0, last_step = 0, over_from = -1;
    Flags flags;
    Safety safety = Safety::safe;
    Zone zone = Zone::none;

    /// Greater for a worse point.
    [[nodiscard]] std::pair<int, float> badness() const {
      constexpr std::array kRanks{0, 1, 3, 2};
      return {kRanks[static_cast<std::size_t>(safety)], std::isnan(margin) ? -HUGE_VALF : -margin};
    }
  };

  /// One of the solver's parts.
  struct Sheet {
    int points = 0;
    bool is_strained = false;
    /// NaN if unknown.
    double initial_thickness_mm = NAN;
    /// Whether it is so much thinner than the curve's sheet that the curve is too high for it.
    bool too_thin_for_curve = false;
  };

  /// A connected place that is not safe.
  struct HotSpot {
    int worst = 0, points = 0, points_over = 0, over_from = -1;
    /// In the square of the input's unit. NaN without a mesh.
    double area = NAN;
    /// The strain path of the worst point, with the step's name as `geometry`. Only the first spots have one.
    Curve path;
  };

  /// In the order of their first rows.
  std::vector<Point> points;
  /// Empty without a mesh.
  std::vector<io::Point> nodes;
  io::PartFacts facts;
  /// As `facts.sheets`.
  std::vector<Sheet> sheets;
  /// The worst few of the points that have a strain, and all hot spots, each the worst first.
  std::vector<int> worst;
  std::vector<HotSpot> hot_spots;
  /// Over all steps and layers.
  double least_minor = 0, most_minor = 0;
  bool is_remeshed = false;
  std::array<int, kSafetyNames.size()> classes{};
  std::array<int, kZoneNames.size()> zones{};
  std::array<int, kFlagNames.size()> flagged{};

  [[nodiscard]] int count(Safety safety) const { return classes.at(static_cast<std::size_t>(safety)); }
  [[nodiscard]] int count(Zone zone) const { return zones.at(static_cast<std::size_t>(zone)); }
  [[nodiscard]] int count(Flag flag) const { return flagged.at(static_cast<std::size_t>(flag)); }
  [[nodiscard]] PartVerdict verdict() const;
  /// An order of the points that does not depend on that of the rows.
  [[nodiscard]] bool is_worse(int point, int other) const;
};

/// So many hot spots get their strain path, and are shown.
inline constexpr std::size_t kShownHotSpots = 20;

/// Judges every row of `source`. Throws `InputError`, or `UsageError` for a part id that it does not have.
Part check_part(io::PartSource& source, const CheckLimits& limits, const io::PartOptions& options);

/// A solver's result, a table, or any recording.
std::unique_ptr<io::PartSource> open_part(const io::Path& path, const io::PartOptions& options, int threads = 1);

}  // namespace neckline::forming
