#pragma once

// What a reader of a curve must know. The words, in each language, are in apps/report/notice_words.cpp.

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace neckline::forming {

struct Notice {
  /// From the most to the least serious.
  enum Kind : std::uint8_t {
    // Gaps: the curve may be too high there.
    no_minimum,
    hidden_dip,
    coarse_curve,
    neck_below,
    // These apply only to a stored result.
    earlier_rule,
    deep_groove,
    earlier_history_rule,
    // These affect the numbers, and go to the customer with them. The first five are in the order of `Flaw`.
    coarse,
    slow,
    noisy,
    smoothed,
    broken,
    cut_short,
    other_windows,
    by_hand,
    without_limit,
    points_of_one_test,
    few_geometries,
    few_repeats,
    lowest_at_an_end,
    cracked,
    rule_sees_no_neck,
    far_from_iso,
    method_missing,
    no_mid_surface,
    // These keep a batch from being accepted.
    other_material,
    several_materials,
    other_thickness,
    no_shared_method,
    outdated_reference,
    not_compared,
    less_evidence,
    batch_has_gaps,
    // An earlier result has only the words of its obstacles. They are in `names`.
    in_words,
    // These are only for the lab.
    widths_to_test,
    no_flat_sheet,
    methods_differ,
    doubtful_sections,
    steel_estimate
  };

  Kind kind;
  /// The names of specimens or geometries, separated by commas.
  std::string names;
  double value = NAN, other = NAN;
  /// Where a gap lies, in minor strain.
  double from = NAN, to = NAN;

  [[nodiscard]] bool is_gap() const { return kind <= neck_below; }
  [[nodiscard]] bool is_outdated() const { return kind == earlier_rule || kind == deep_groove; }
  /// Whether a card must warn of it.
  [[nodiscard]] bool is_grave() const { return kind < coarse; }
  [[nodiscard]] bool is_handed_over() const { return kind < widths_to_test; }
};
using Notices = std::vector<Notice>;

/// The word that results store for a kind. A released code never changes.
std::string_view code_of(Notice::Kind kind);
std::optional<Notice::Kind> notice_with_code(std::string_view code);

/// With commas between.
std::string listed(const std::vector<std::string>& names);
/// Adds nothing if there are no names.
void add_notice(Notices& notices, Notice::Kind kind, const std::vector<std::string>& names, double value = NAN);

}  // namespace neckline::forming
