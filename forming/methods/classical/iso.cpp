#include "forming/methods/classical/iso.h"

#include <algorithm>
#include <numbers>

#include "engine/base/text.h"
#include "forming/specimen/failure_place.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

constexpr int kMiddleSection = (io::kSections + 1) / 2, kLeastSections = 3;
constexpr double kSectionGapMm = 2, kLongestSectionMm = 30;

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

std::vector<Section> cut_sections(const Specimen& specimen, int stage,
                                  const std::map<int, io::SectionSettings>& hand_settings) {
  // An inclined neck is cut along the shaft, which is the direction of major strain.
  const double stretch = specimen.orientation.stretch_angle_rad,
               across = specimen.core.angle_rad - std::numbers::pi / 2;
  const double angle =
      specimen.core_path.minor.back() < 0 && std::cos(2 * (stretch - across)) > -0.5 ? stretch : across;
  std::vector<Section> sections;
  for (int number = 1; number <= io::kSections; ++number) {
    const auto set = hand_settings.find(number);
    const io::SectionSettings by_hand = set == hand_settings.end() ? io::SectionSettings() : set->second;
    const double along = ((number - kMiddleSection) * kSectionGapMm + by_hand.shift_mm.value_or(0)) /
                         std::exp(specimen.core_path.minor.back()) / std::abs(std::cos(angle - across));
    sections.push_back(cut_section(*specimen.fields.filled(stage),
                                   specimen.core.beside(along / specimen.pitch_mm(), 0), angle,
                                   specimen.pitch_mm()));
    sections.back().by_hand = by_hand;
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
      if (refusal.empty() || &section < &sections[kMiddleSection]) refusal = section.refusal;
      continue;
    }
    major.push_back(section.limit_major());
    minor.push_back(section.limit_minor());
    for (const std::string& doubt : section.doubts) {
      if (std::ranges::count(onset.doubts, doubt) == 0) onset.doubts.push_back(doubt);
    }
  }
  onset.window = text("{} of {} sections", major.size(), sections.size());
  if (std::ssize(major) < kLeastSections) {
    onset.reason = text("only {} sections count, and {} are needed: {}", major.size(), kLeastSections, refusal);
    onset.doubts.clear();
    return onset;
  }
  onset.status = Status::necked;
  onset.limit = {NAN, stats::mean(major), stats::mean(minor)};
  onset.uncertainty = stats::standard_deviation(major) / std::sqrt(major.size());
  return onset;
}

Onset limit_of_sections(const Specimen& specimen, const std::map<int, io::SectionSettings>& hand_settings) {
  const std::vector<Section> sections = cut_sections(specimen, specimen.last(), hand_settings);
  Onset onset = with_window_uncertainty([&](double scale) { return mean_of_sections(sections, scale); });
  if (onset.status != Status::necked) return onset;
  onset.limit.stage = specimen.last();
  // The crack came some time within the next stage.
  onset.widen_for({mean_of_sections(cut_sections(specimen, specimen.last() - 1, hand_settings), 1)});
  return onset;
}

}  // namespace

std::vector<Section> iso_sections(const Specimen& specimen) {
  std::vector<Section> sections = cut_sections(specimen, specimen.last(), specimen.sections_by_hand);
  for (Section& section : sections) fit_section(section);
  return sections;
}

Onset iso(const Specimen& specimen) {
  if (std::string fault = off_the_apex(specimen); !fault.empty() && !specimen.kept_by_hand)
    return Onset::invalid(std::move(fault));
  Onset onset = limit_of_sections(specimen, specimen.sections_by_hand);
  // Sections that a person has picked scatter less, but that does not make the limit more certain.
  if (!specimen.sections_by_hand.empty())
    onset.uncertainty = std::fmax(onset.uncertainty, limit_of_sections(specimen, {}).uncertainty);
  return onset;
}

}  // namespace neckline::forming
