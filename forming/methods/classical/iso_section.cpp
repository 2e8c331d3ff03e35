#include "forming/methods/classical/iso_section.h"

#include <algorithm>

#include "engine/base/text.h"

namespace neckline::forming {
namespace {

/// How far the inner limits may lie from the crack, and the peak from its expected place.
constexpr double kInnerReachMm = 6, kPeakReachMm = 4, kCrackHalfSpanMm = 4;
constexpr double kWantedLengthMm = 20, kLeastWindowMm = 4;
constexpr int kLeastWindowPoints = 3;
/// A rise of major strain, on the way out through a window, that counts as another peak.
constexpr double kSecondPeak = 0.03;
constexpr const char* kHardlyThinned = "the sheet beside the neck has hardly thinned";

class SectionFit {
 public:
  explicit SectionFit(Section& section) : section_(section), count_(static_cast<int>(section.major.size())) {}

  /// Why there can be no fit; empty if there is one.
  std::string fit(double window_scale) {
    if (!find_crack()) return "it has no peak at the neck";
    if (section_.by_hand.windows_mm) {
      section_.windows_mm = *section_.by_hand.windows_mm;
    } else if (!place_windows(window_scale)) {
      return kHardlyThinned;
    }
    const auto [left_end, left_start, right_start, right_end] = section_.windows_mm;
    if (!(left_start < section_.crack_mm && section_.crack_mm < right_start))
      return "the crack is not between the windows";
    std::vector<int> points = points_within(left_end, left_start);
    const std::vector<int> right = points_within(right_start, right_end);
    if (std::min(points.size(), right.size()) < kLeastWindowPoints)
      return objection_.empty() ? text("a fit window holds fewer than {} points", kLeastWindowPoints) : objection_;
    points.insert(points.end(), right.begin(), right.end());
    if (!std::ranges::all_of(points, [&](int i) { return section_.thinning[i] > 0; })) return kHardlyThinned;
    section_.major_fit = reciprocal_fit(section_.major, points);
    section_.thinning_fit = reciprocal_fit(section_.thinning, points);
    const bool finite =
        section_.major_fit.at(section_.crack_mm) > 0 && section_.thinning_fit.at(section_.crack_mm) > 0;
    if (!finite || section_.limit_major() > section_.major[peak_] + kSecondPeak)
      objection_ = "the fit overshoots the measured peak";
    if (std::min(-section_.distance_mm.front(), section_.distance_mm.back()) < kWantedLengthMm)
      doubt(text("a section is shorter than {} mm on a side", kWantedLengthMm));
    return finite ? "" : objection_;
  }

  /// What rules out a section that could be fitted, unless a person accepts it.
  [[nodiscard]] const std::string& objection() const { return objection_; }

 private:
  [[nodiscard]] bool holds(int index) const { return index >= 0 && index < count_; }

  void doubt(const std::string& words) {
    if (std::ranges::count(section_.doubts, words) == 0) section_.doubts.push_back(words);
  }

  /// The parabola through the `values` within `reach` points of `index`. NaN beyond the section's ends.
  [[nodiscard]] stats::Parabola around(std::span<const double> values, int index, int reach) const {
    if (!holds(index - reach) || !holds(index + reach)) return {};
    return stats::fit_parabola(std::span(section_.distance_mm).subspan(index - reach, 2 * reach + 1),
                               values.subspan(index - reach, 2 * reach + 1));
  }

  [[nodiscard]] std::vector<int> points_within(double from_mm, double to_mm) const {
    std::vector<int> points;
    for (int i = 0; i < count_; ++i) {
      if (section_.distance_mm[i] >= from_mm && section_.distance_mm[i] <= to_mm) points.push_back(i);
    }
    return points;
  }

  bool find_crack() {
    const std::vector<int> near = points_within(-kPeakReachMm, kPeakReachMm);
    if (near.empty()) return false;
    peak_ = std::ranges::max(near, {}, [&](int i) { return section_.major[i]; });
    const double top_mm = around(section_.major, peak_, 1).vertex();
    if (std::isnan(top_mm)) return false;
    // The outermost points count in part, so that the span is centred on the peak and not on the grid.
    std::vector<double> weights;
    weights.reserve(count_);
    for (const double mm : section_.distance_mm)
      weights.push_back(std::clamp(kCrackHalfSpanMm + 0.5 - std::abs(mm - top_mm), 0.0, 1.0));
    // Other grooves within that span can draw the parabola off the peak, or turn it over.
    const stats::Parabola wide = stats::fit_parabola(section_.distance_mm, section_.major, weights);
    section_.crack_mm = wide.a < 0 && std::abs(wide.vertex() - top_mm) < 1 ? wide.vertex() : top_mm;
    return std::abs(section_.crack_mm) <= kPeakReachMm;
  }

  /// The highest local maximum of the second derivative of `major`, on the side of the crack that `step` leads to;
  /// -1 if there is none within reach.
  [[nodiscard]] int shoulder_of(std::span<const double> major, int step) const {
    int shoulder = -1;
    double highest = 0;
    for (int i = peak_ + step; within_reach(i); i += step) {
      const double bend = around(major, i, 2).a;
      if (bend > highest && bend >= around(major, i - 1, 2).a && bend >= around(major, i + 1, 2).a) {
        highest = bend;
        shoulder = i;
      }
    }
    return shoulder;
  }

  [[nodiscard]] bool within_reach(int index) const {
    return holds(index) && std::abs(section_.distance_mm[index] - section_.crack_mm) <= kInnerReachMm;
  }

  /// The shoulder of the strains, or that of the filtered strains if the two are more than one point apart. In a
  /// wide neck the second derivative still rises at the end of the searched range, so that end is used.
  int inner_limit(int step) {
    std::vector<double> filtered = section_.major;
    for (int i = 2; i + 2 < count_; ++i) filtered[i] = around(section_.major, i, 2).at(section_.distance_mm[i]);
    const int plain = shoulder_of(section_.major, step), smooth = shoulder_of(filtered, step);
    if (smooth >= 0 && (plain < 0 || std::abs(smooth - plain) > 1)) return smooth;
    if (plain >= 0) return plain;
    doubt(text("the strain profile shows no edge of the neck within {} mm", kInnerReachMm));
    int farthest = peak_;
    while (within_reach(farthest + step)) farthest += step;
    return farthest;
  }

  /// The window ends `width` points further out, or in the dip before a second peak, but not before `least` points.
  int outer_limit(int inner, int step, int width, int least) {
    int trough = inner;
    for (int reach = 1; reach <= width; ++reach) {
      const int i = inner + step * reach;
      if (!holds(i)) {
        objection_ = "a fit window reaches beyond the data";
        return i - step;
      }
      if (section_.major[i] < section_.major[trough]) trough = i;
      if (reach >= least && section_.major[i] > section_.major[trough] + kSecondPeak) {
        doubt("a window is cut short by a second peak");
        return inner + step * std::max(std::abs(trough - inner), least);
      }
    }
    return inner + step * width;
  }

  bool place_windows(double scale) {
    const int left = inner_limit(-1), right = inner_limit(1);
    // 1 + e2 / e1 is thinning over major strain.
    const double width_mm =
        10 * (section_.thinning[left] + section_.thinning[right]) / (section_.major[left] + section_.major[right]);
    if (!(width_mm >= 1 && width_mm <= 25)) return false;
    const auto least = static_cast<int>(std::min(scale, 1.0) * kLeastWindowMm);
    const int width = std::max(static_cast<int>(std::lround(scale * width_mm)), least);
    const std::vector<double>& mm = section_.distance_mm;
    section_.windows_mm = {mm[outer_limit(left, -1, width, least)], mm[left], mm[right],
                           mm[outer_limit(right, 1, width, least)]};
    // A stretched window only serves to estimate the uncertainty, so it may be cut off by the end of the data.
    if (scale > 1) objection_.clear();
    return true;
  }

  /// An error d in a strain e is one of d / e² in its reciprocal. So weights of e⁴ make this least squares in the
  /// strain itself, to first order. Without them, the least strained points would count most.
  [[nodiscard]] stats::Parabola reciprocal_fit(const std::vector<double>& strains,
                                               const std::vector<int>& points) const {
    std::vector<double> x, y, weights;
    for (const int i : points) {
      x.push_back(section_.distance_mm[i]);
      y.push_back(1 / strains[i]);
      weights.push_back(std::pow(strains[i], 4));
    }
    return stats::fit_parabola(x, y, weights);
  }

  Section& section_;
  int count_, peak_ = 0;
  std::string objection_;
};

}  // namespace

void fit_section(Section& section, double window_scale) {
  SectionFit fit(section);
  section.refusal = fit.fit(window_scale);
  if (section.by_hand.use == true) {
    section.doubts.clear();
  } else if (section.by_hand.use == false) {
    section.refusal = "dropped by hand";
  } else if (section.refusal.empty()) {
    section.refusal = fit.objection();
  }
}

}  // namespace neckline::forming
