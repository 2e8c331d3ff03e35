#pragma once

// What a reader of a curve must know. The words, in each language, are in apps/report/notice_words.cpp.

#include "forming/flc/curve.h"

namespace neckline::forming {

inline constexpr int kLeastGeometries = 5, kLeastRepeats = 3;

struct Notice {
  /// From the most to the least serious.
  enum Kind : std::uint8_t {
    // Gaps: the curve may allow more than the sheet bears.
    no_minimum,
    hidden_dip,
    neck_below,
    // Of a stored result.
    earlier_rule,
    deep_groove,
    // What bears on the numbers, and is handed over with them. The first five are in the order of `Flaw`.
    coarse,
    slow,
    noisy,
    smoothed,
    broken,
    cut_short,
    other_windows,
    by_hand,
    without_limit,
    few_geometries,
    few_repeats,
    lowest_at_an_end,
    cracked,
    rule_sees_no_neck,
    far_from_iso,
    method_missing,
    no_mid_surface,
    // What keeps a batch from being accepted.
    other_material,
    several_materials,
    other_thickness,
    no_shared_method,
    unsound_reference,
    not_compared,
    less_evidence,
    batch_has_gaps,
    // For the lab alone.
    no_flat_sheet,
    methods_differ,
    doubtful_sections,
    steel_estimate
  };

  Kind kind;
  /// Of specimens or geometries, with commas between.
  std::string names;
  double value = NAN, other = NAN;
  /// Where a gap lies, in minor strain.
  double from = NAN, to = NAN;

  [[nodiscard]] bool is_gap() const { return kind <= neck_below; }
  [[nodiscard]] bool is_outdated() const { return kind == earlier_rule || kind == deep_groove; }
  [[nodiscard]] bool is_handed_over() const { return kind < no_flat_sheet; }
};
using Notices = std::vector<Notice>;

/// With commas between.
std::string listed(const std::vector<std::string>& names);
/// Unless there are no names.
void add_notice(Notices& notices, Notice::Kind kind, const std::vector<std::string>& names, double value = NAN);

/// Those of the specimens, and of the `unevaluated` names that are a specimen's.
std::vector<std::string> tested_geometries(const std::vector<SpecimenResult>& results,
                                           const std::vector<std::string>& unevaluated = {});

/// All but the gaps, about one method's whole `curve`.
Notices notices_about(const Curve& curve, const std::string& method, const std::vector<SpecimenResult>& results,
                      const std::vector<std::string>& unevaluated);

/// The methods whose major limit differs from the default's by more than the sum of the two uncertainties, or
/// that differ from it on whether there is a neck.
std::vector<std::string> disagreeing_methods(const SpecimenResult& result);

}  // namespace neckline::forming
