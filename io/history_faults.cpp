#include "io/history_faults.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/dic/point_table.h"

namespace neckline::io {
namespace {

class LostRowSearch {
 public:
  LostRowSearch(std::span<const double> moments, const History& history)
      : moments_(moments),
        major_(history.major),
        minor_(history.minor),
        slack_(std::max(kLeastSlack, 6 * scatter_of(moments, major_))) {}

  std::vector<bool> run() {
    std::vector<bool> lost(major_.size(), true);
    for (std::size_t row = 0; row < major_.size(); ++row) {
      if (is_zeroed(row)) continue;
      // The first steps may span most of the test, and give no usable rate.
      if (rates_.size() >= kRateSteps) {
        rate_ = std::max(median_of({rates_.end() - kRateSteps, rates_.end()}), 0.0);
        row = growth(row) == 0 ? end_of_repeats(row) : end_of_excursion(row);
      }
      if (row > 0) rates_.push_back(growth(row) / (moments_[row] - moments_[last_valid_]));
      last_valid_ = row;
      lost[row] = false;
    }
    return lost;
  }

 private:
  /// Smaller deviations are left to the methods, which tolerate noise.
  static constexpr double kLeastSlack = 0.01;
  /// While its point is lost, a neck may speed up by this factor.
  static constexpr double kMostSpeedUp = 4;
  static constexpr int kRateSteps = 5;

  /// The growth since the last valid row, and the growth that the rate so far predicts.
  [[nodiscard]] double growth(std::size_t row) const { return major_[row] - major_[last_valid_]; }
  [[nodiscard]] double expected(std::size_t row) const { return rate_ * (moments_[row] - moments_[last_valid_]); }

  /// No strain falls to exactly 0 from one row to the next.
  [[nodiscard]] bool is_zeroed(std::size_t row) const {
    const auto vanishes = [&](std::span<const double> strain) {
      return strain[row] == 0 && std::abs(strain[last_valid_]) > kLeastSlack;
    };
    return vanishes(major_) || vanishes(minor_);
  }

  [[nodiscard]] bool is_abrupt(std::size_t from, std::size_t row) const {
    return std::abs(major_[row] - major_[from] - rate_ * (moments_[row] - moments_[from])) > slack_;
  }

  /// A cracked or stopped sheet would have strained less than expected.
  [[nodiscard]] bool is_on_course(std::size_t row) const {
    return growth(row) >= expected(row) / 2 - slack_ / 2 && growth(row) <= kMostSpeedUp * expected(row) + slack_;
  }

  /// The row that catches up, or `first` if none does, as after a pause.
  [[nodiscard]] std::size_t end_of_repeats(std::size_t first) const {
    std::size_t row = first;
    while (row + 1 < major_.size() && growth(row) == 0) ++row;
    return is_abrupt(row - 1, row) && growth(row) > 0 && is_on_course(row) ? row : first;
  }

  /// The row that jumps back to the trend. `first` if the strain has not left the trend, or never returns.
  [[nodiscard]] std::size_t end_of_excursion(std::size_t first) const {
    const bool left_upwards = growth(first) > expected(first);
    // A row that merely lags may follow a pause.
    if (!is_abrupt(last_valid_, first) || !(left_upwards || growth(first) < -slack_ / 4)) return first;
    // Of the last two rows, either may be the false one. The methods leave out both.
    if (left_upwards && first + 2 == major_.size()) return first;
    double least = growth(first);
    for (std::size_t row = first + 1; row < major_.size(); ++row) {
      const bool returns = left_upwards ? growth(row) < least : growth(row) > growth(row - 1);
      if (returns && is_abrupt(row - 1, row) && is_on_course(row) && !is_zeroed(row)) return row;
      // The strain has caught up without a jump, so the point has slipped permanently.
      if (!left_upwards && growth(row) >= expected(row)) return first;
      least = std::min(least, growth(row));
    }
    return first;
  }

  std::span<const double> moments_, major_, minor_;
  double slack_, rate_ = 0;
  std::size_t last_valid_ = 0;
  std::vector<double> rates_;
};

}  // namespace

double scatter_of(std::span<const double> moments, std::span<const double> values) {
  constexpr double kDeviationsPerMedian = 1.4826;
  std::vector<double> distances;
  for (std::size_t i = 1; i + 1 < values.size(); ++i) {
    const double share = (moments[i] - moments[i - 1]) / (moments[i + 1] - moments[i - 1]);
    distances.push_back(std::abs(values[i] - std::lerp(values[i - 1], values[i + 1], share)) /
                        std::hypot(1.0, share, 1 - share));
  }
  return std::fmax(kDeviationsPerMedian * median_of(std::move(distances)), 0);
}

std::vector<bool> lost_rows(std::span<const double> moments, const History& history) {
  return LostRowSearch(moments, history).run();
}

void fill_lost_rows(const std::vector<bool>& lost, std::vector<double>& moments, History& history) {
  // A wider gap is not filled, so that an onset within it is known to be uncertain.
  constexpr double kMostFilledStrain = 0.03;
  constexpr std::size_t kAlwaysFilledRows = 2;
  const std::array columns{&history.major, &history.minor, &history.recording.travel_mm, &moments};
  std::vector<std::size_t> kept{0};
  for (std::size_t row = 1; row < lost.size(); ++row) {
    if (lost[row]) continue;
    const std::size_t before = kept.back();
    const bool filled =
        row - before <= kAlwaysFilledRows + 1 || history.major[row] - history.major[before] <= kMostFilledStrain;
    for (std::size_t i = before + 1; filled && i < row; ++i) {
      const double share = (moments[i] - moments[before]) / (moments[row] - moments[before]);
      for (std::vector<double>* values : std::span(columns).first(columns.size() - 1)) {
        if (!values->empty()) (*values)[i] = std::lerp((*values)[before], (*values)[row], share);
      }
      kept.push_back(i);
    }
    kept.push_back(row);
  }
  for (std::vector<double>* values : columns) {
    if (values->empty()) continue;
    for (std::size_t i = 0; i < kept.size(); ++i) (*values)[i] = (*values)[kept[i]];
    values->resize(kept.size());
  }
}

}  // namespace neckline::io
