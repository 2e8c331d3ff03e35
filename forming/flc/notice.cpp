#include "forming/flc/notice.h"

#include <algorithm>
#include <array>

namespace neckline::forming {
namespace {

constexpr auto kNoticeCodes = std::to_array<std::pair<Notice::Kind, std::string_view>>({
    {Notice::no_minimum, "no_minimum"},
    {Notice::hidden_dip, "hidden_dip"},
    {Notice::coarse_curve, "coarse_curve"},
    {Notice::neck_below, "neck_below"},
    {Notice::earlier_rule, "earlier_rule"},
    {Notice::deep_groove, "deep_groove"},
    {Notice::earlier_history_rule, "earlier_history_rule"},
    {Notice::coarse, "coarse"},
    {Notice::slow, "slow"},
    {Notice::noisy, "noisy"},
    {Notice::smoothed, "smoothed"},
    {Notice::broken, "broken"},
    {Notice::cut_short, "cut_short"},
    {Notice::other_windows, "other_windows"},
    {Notice::by_hand, "by_hand"},
    {Notice::without_limit, "without_limit"},
    {Notice::points_of_one_test, "points_of_one_test"},
    {Notice::few_geometries, "few_geometries"},
    {Notice::few_repeats, "few_repeats"},
    {Notice::lowest_at_an_end, "lowest_at_an_end"},
    {Notice::cracked, "cracked"},
    {Notice::rule_sees_no_neck, "rule_sees_no_neck"},
    {Notice::far_from_iso, "far_from_iso"},
    {Notice::method_missing, "method_missing"},
    {Notice::no_mid_surface, "no_mid_surface"},
    {Notice::other_material, "other_material"},
    {Notice::several_materials, "several_materials"},
    {Notice::other_thickness, "other_thickness"},
    {Notice::no_shared_method, "no_shared_method"},
    {Notice::outdated_reference, "outdated_reference"},
    {Notice::not_compared, "not_compared"},
    {Notice::less_evidence, "less_evidence"},
    {Notice::batch_has_gaps, "batch_has_gaps"},
    {Notice::in_words, "in_words"},
    {Notice::widths_to_test, "widths_to_test"},
    {Notice::no_flat_sheet, "no_flat_sheet"},
    {Notice::methods_differ, "methods_differ"},
    {Notice::doubtful_sections, "doubtful_sections"},
    {Notice::steel_estimate, "steel_estimate"},
});
static_assert(kNoticeCodes.size() == Notice::steel_estimate + 1);

}  // namespace

std::string_view code_of(Notice::Kind kind) {
  return std::ranges::find(kNoticeCodes, kind, [](const auto& entry) { return entry.first; })->second;
}

std::optional<Notice::Kind> notice_with_code(std::string_view code) {
  const auto* found = std::ranges::find(kNoticeCodes, code, [](const auto& entry) { return entry.second; });
  return found == kNoticeCodes.end() ? std::nullopt : std::optional(found->first);
}

std::string listed(const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ", ") + name;
  return list;
}

void add_notice(Notices& notices, Notice::Kind kind, const std::vector<std::string>& names, double value) {
  if (!names.empty()) notices.push_back({kind, listed(names), value});
}

}  // namespace neckline::forming
