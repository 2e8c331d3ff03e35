#include "forming/methods/classical/iso.h"

#include <algorithm>
#include <numbers>

#include "engine/base/text.h"
#include "forming/specimen/failure_place.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

constexpr int kSectionsEachSide = 2, kLeastSections = 3;
constexpr double kSectionGapMm = 2, kWantedLengthMm = 20, kLongestSectionMm = 30;
/// From the crack: where the inner limits lie, and from where it was expected: where its peak does.
constexpr double kInnerReachMm = 6, kPeakReachMm = 4;
/// A rise of major strain, on the way out through a window, that counts as another peak.
constexpr double kSecondPeak = 0.03;

/// Samples outwards from `start` for as long as there is sheet, and resamples by arc length.
Section cut_section(const StrainField& field, Spot start, double angle_rad, double pitch_mm) {
  constexpr double kStepMm = 0.2;
  std::vector<double> arc, major, thinning;
  for (const int side : {-1, 1}) {
    double length = 0;
    for (int step = side < 0 ? 1 : 0; length < kLongestSectionMm; ++step) {
      const double reach = side * step * kStepMm / pitch_mm;
      const Spot spot{start.x + reach * std::cos(angle_rad), start.y + reach * std::sin(angle_rad)};
      const double e1 = sample(field.major, spot), e2 = sample(field.minor, spot);
      if (!(std::abs(e1) + std::abs(e2) < 10)) break;
      // A section runs along the major strain.
      length += step > 0 ? kStepMm * std::exp(std::max(e1, 0.0)) : 0;
      arc.push_back(side * length);
      major.push_back(e1);
      thinning.push_back(e1 + e2);
    }
    for (std::vector<double>* values : {&arc, &major, &thinning}) {
      if (side < 0) std::ranges::reverse(*values);
    }
  }
  Section section;
  for (int mm = arc.empty() ? 0 : static_cast<int>(std::ceil(arc.front())); !arc.empty() && mm <= arc.back();
       ++mm) {
    section.distance_mm.push_back(mm);
    section.major.push_back(stats::interpolate(major, stats::index_reaching(arc, mm)));
    section.thinning.push_back(stats::interpolate(thinning, stats::index_reaching(arc, mm)));
  }
  return section;
}

stats::Parabola around(const Section& section, int index, int reach) {
  if (index < reach || index + reach >= std::ssize(section.major)) return {};
  return stats::fit_parabola(std::span(section.distance_mm).subspan(index - reach, 2 * reach + 1),
                             std::span(section.major).subspan(index - reach, 2 * reach + 1));
}

/// The highest local maximum of the second derivative, on the side of the crack that `step` leads to; -1 if none.
int inner_limit(const Section& section, int peak, int step) {
  int limit = -1;
  double highest = -HUGE_VAL;
  for (int i = peak + step; i >= 0 && i < std::ssize(section.major) &&
                            std::abs(section.distance_mm[i] - section.crack_mm) <= kInnerReachMm;
       i += step) {
    const double bend = around(section, i, 2).a;
    if (bend > highest && bend >= around(section, i - 1, 2).a && bend >= around(section, i + 1, 2).a) {
      highest = bend;
      limit = i;
    }
  }
  return limit;
}

/// Weighted so that it is least squares in the strain itself, to first order.
stats::Parabola reciprocal_fit(const Section& section, const std::vector<double>& strains,
                               const std::vector<int>& points) {
  std::vector<double> x, y, weights;
  for (const int i : points) {
    x.push_back(section.distance_mm[i]);
    y.push_back(1 / strains[i]);
    weights.push_back(std::pow(strains[i], 4));
  }
  return stats::fit_parabola(x, y, weights);
}

/// Why the section cannot be evaluated; empty if it was.
std::string refusal_or_fit(Section& section, double window_scale) {
  const std::vector<double>& major = section.major;
  int peak = -1;
  for (int i = 0; i < std::ssize(major); ++i) {
    if (std::abs(section.distance_mm[i]) <= kPeakReachMm && (peak < 0 || major[i] > major[peak])) peak = i;
  }
  section.crack_mm = around(section, peak, 1).vertex();
  if (!(std::abs(section.crack_mm) <= kPeakReachMm)) return "it has no peak at the neck";
  const std::array limits{inner_limit(section, peak, -1), inner_limit(section, peak, 1)};
  if (limits[0] < 0 || limits[1] < 0) return text("the neck has no shoulder within {} mm", kInnerReachMm);
  // 1 + e2 / e1 is thinning over major strain.
  const double width_mm = window_scale * 10 * (section.thinning[limits[0]] + section.thinning[limits[1]]) /
                          (major[limits[0]] + major[limits[1]]);
  if (!(width_mm >= 1 && width_mm < 2 * kLongestSectionMm)) return "the sheet beside the neck has hardly thinned";
  std::vector<int> points;
  for (const int side : {0, 1}) {
    double lowest = HUGE_VAL;
    for (int mm = 0; mm <= std::lround(width_mm); ++mm) {
      const int i = limits[side] + (side == 0 ? -mm : mm);
      if (i < 0 || i >= std::ssize(major)) return "a fit window runs off the data";
      if (major[i] > lowest + kSecondPeak) return "two peaks in the fit window";
      if (!(section.thinning[i] > 0)) return "the sheet beside the neck has hardly thinned";
      lowest = std::min(lowest, major[i]);
      points.push_back(i);
      section.windows_mm[side == 0 ? (mm == 0 ? 1 : 0) : (mm == 0 ? 2 : 3)] = section.distance_mm[i];
    }
  }
  section.major_fit = reciprocal_fit(section, major, points);
  section.thinning_fit = reciprocal_fit(section, section.thinning, points);
  const bool below_peak = section.limit_major() > 0 && section.limit_major() <= major[peak] + kSecondPeak;
  return below_peak && section.thinning_fit.at(section.crack_mm) > 0 ? "" : "the fit overshoots the measured peak";
}

std::vector<Section> cut_sections(const Specimen& specimen, int stage) {
  // An inclined neck is cut along the shaft, which is the direction of major strain.
  const double stretch = specimen.attitude.stretch_angle_rad,
               across = specimen.core.angle_rad - std::numbers::pi / 2;
  const double angle =
      specimen.core_path.minor.back() < 0 && std::cos(2 * (stretch - across)) > -0.5 ? stretch : across;
  std::vector<Section> sections;
  for (int i = -kSectionsEachSide; i <= kSectionsEachSide; ++i) {
    const double along =
        i * kSectionGapMm / std::exp(specimen.core_path.minor.back()) / std::abs(std::cos(angle - across));
    sections.push_back(cut_section(*specimen.fields.filled(stage),
                                   specimen.core.beside(along / specimen.pitch_mm(), 0), angle,
                                   specimen.pitch_mm()));
  }
  return sections;
}

Onset mean_of_sections(std::vector<Section> sections, double window_scale) {
  std::vector<double> major, minor;
  std::string refusal;
  Onset onset;
  for (Section& section : sections) {
    fit_section(section, window_scale);
    if (!section.refusal.empty()) {
      if (refusal.empty() || &section <= &sections[kSectionsEachSide]) refusal = section.refusal;
      continue;
    }
    major.push_back(section.limit_major());
    minor.push_back(1 / section.thinning_fit.at(section.crack_mm) - major.back());
    if (std::min(-section.distance_mm.front(), section.distance_mm.back()) < kWantedLengthMm)
      onset.window = text(", shorter than {} mm on a side", kWantedLengthMm);
  }
  onset.window = text("{} of {} sections{}", major.size(), sections.size(), onset.window);
  if (std::ssize(major) < kLeastSections) {
    onset.reason =
        text("only {} sections can be fitted, and {} are needed: {}", major.size(), kLeastSections, refusal);
    return onset;
  }
  onset.status = Status::necked;
  onset.limit = {NAN, stats::mean(major), stats::mean(minor)};
  onset.uncertainty = stats::standard_deviation(major) / std::sqrt(major.size());
  return onset;
}

}  // namespace

void fit_section(Section& section, double window_scale) { section.refusal = refusal_or_fit(section, window_scale); }

std::vector<Section> iso_sections(const Specimen& specimen) {
  std::vector<Section> sections = cut_sections(specimen, specimen.last());
  for (Section& section : sections) fit_section(section);
  return sections;
}

Onset iso(const Specimen& specimen) {
  if (std::string fault = off_the_apex(specimen); !fault.empty()) return Onset::invalid(std::move(fault));
  const std::vector<Section> sections = cut_sections(specimen, specimen.last());
  Onset onset = with_window_uncertainty([&](double scale) { return mean_of_sections(sections, scale); });
  if (onset.status != Status::necked) return onset;
  onset.limit.stage = specimen.last();
  // The crack came some time within the next stage.
  onset.widen_for({mean_of_sections(cut_sections(specimen, specimen.last() - 1), 1)});
  return onset;
}

}  // namespace neckline::forming
