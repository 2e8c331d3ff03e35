#include "apps/report/record_migration.h"

#include <algorithm>

#include "engine/base/text.h"
#include "forming/flc/repeats.h"

namespace neckline::report {
namespace {

using forming::Notice;
using forming::SpecimenRecord;

// The words of those releases. They stay as they are when today's words change.
constexpr std::array kEarlierNoNeckWords{"Neckline's own rule sees no neck before the crack",
                                         "neither the flanks nor the depth show a neck before the crack"};
constexpr std::string_view kEarlierCutShort = "The neck is lost from view before the end of the test for",
                           kEarlierOtherWindows = "A punch travel was not plausible, and was not used, for",
                           kEarlierMethodMissing = "The method that was asked for was not evaluated",
                           kEarlierNoMidSurface = "There are no strains for the mid-surface";

/// What follows `start` in the notice that begins so.
std::optional<std::string> rest_of_notice(const Json& result, std::string_view start) {
  for (const Json& notice : result.value("notices", Json::array())) {
    if (const auto words = notice.get<std::string>(); words.starts_with(start)) return words.substr(start.size());
  }
  return std::nullopt;
}

bool notice_names(const Json& result, std::string_view start, const std::string& name) {
  const std::string names = rest_of_notice(result, start).value_or("");
  return names.find(text(" {},", name)) != std::string::npos || names.ends_with(text(" {}.", name));
}

void complete_specimen(const Json& result, const Json& json, SpecimenRecord& record) {
  if (json.contains("left_out")) record.exclusion = forming::Exclusion::unknown;
  if (json.contains("error")) record.exclusion = forming::Exclusion::not_evaluated;
  // A history has no neck position.
  record.has_field = !json.contains("neck") || !json["neck"].is_null();
  // The first release guessed a thickness if none was given.
  if (json.value("thickness_assumed", false)) record.thickness_mm = NAN;
  for (const Json& name : json.value("warnings", Json::array())) {
    if (const auto kind = forming::notice_with_code(name.get<std::string>())) record.notices.push_back(*kind);
  }
  if (notice_names(result, kEarlierCutShort, record.name)) record.notices.push_back(Notice::cut_short);
  if (!json.value("set_by_hand", Json::array()).empty()) record.notices.push_back(Notice::by_hand);
  for (auto& [method, answer] : record.methods) {
    const Json doubts = json["methods"][method].value("doubts", Json::array());
    const auto unnecked = std::ranges::count_if(doubts, [](const Json& doubt) {
      return std::ranges::count(kEarlierNoNeckWords, doubt.get<std::string>()) > 0;
    });
    if (unnecked > 0) answer.notices.push_back(Notice::rule_sees_no_neck);
    if (std::ssize(doubts) > unnecked) answer.notices.push_back(Notice::doubtful_sections);
    if (forming::uses_travel(method) && notice_names(result, kEarlierOtherWindows, record.name))
      answer.notices.push_back(Notice::other_windows);
  }
}

void find_copies(forming::Records& records) {
  for (SpecimenRecord& record : records) {
    const auto is_original = [&](const SpecimenRecord& other) {
      return other.counts() && same_recording(other.core_path, record.core_path);
    };
    if (record.exclusion == forming::Exclusion::unknown && std::ranges::any_of(records, is_original))
      record.exclusion = forming::Exclusion::copy;
  }
}

void note_earlier_rules(const Json& result, forming::CampaignRecord& campaign) {
  const int rule = result.value("onset_rule", 1);
  for (const char* method : {forming::kNetwork, forming::kRateRatio}) {
    std::vector<std::string> too_deep;
    for (const Json& json : result["specimens"]) {
      const Json depth = json.value(Json::json_pointer(text("/methods/{}/neck_depth_percent", method)), Json());
      if (rule < forming::kRuleVersion && !json.contains("left_out") && depth.is_number() &&
          depth.get<double>() > forming::OnsetRule().depth_percent)
        too_deep.push_back(json["name"]);
    }
    if (rule == 1) campaign.outdated[method].push_back({Notice::earlier_rule});
    add_notice(campaign.outdated[method], Notice::deep_groove, too_deep);
  }
  if (const SpecimenRecord sheet = campaign.sheet(); !sheet.has_field && sheet.default_method == forming::kLineFit)
    add_notice(campaign.outdated[forming::kLineFit], Notice::earlier_history_rule, {forming::kLineFit});
}

}  // namespace

void complete_from_words(const Json& result, forming::CampaignRecord& campaign) {
  for (std::size_t i = 0; i < campaign.specimens.size(); ++i)
    complete_specimen(result, result["specimens"][i], campaign.specimens[i]);
  find_copies(campaign.specimens);
  find_points_of_one_test(campaign.specimens);
  note_earlier_rules(result, campaign);
  campaign.wanted_method = rest_of_notice(result, kEarlierMethodMissing)
                               ? ""
                               : result.value(Json::json_pointer("/summary/method"), campaign.default_method);
  campaign.smooth = result.contains("smooth_curves");
  campaign.mid_surface = result.contains("mid_surface_curves") || rest_of_notice(result, kEarlierNoMidSurface);
  for (const Json& entry : result.value("left_out", Json::array())) {
    if (entry.value("missed", false)) campaign.unevaluated.push_back(entry.at("name"));
  }
  for (const Json& entry : result.value("excluded", Json::array()))
    campaign.unevaluated.push_back(entry.at("name"));
}

void revise_earlier_verdict(const forming::CampaignRecord& campaign, forming::Comparison& comparison) {
  if (comparison.verdict != forming::Verdict::accepted ||
      std::ranges::count(campaign.specimens, "", &SpecimenRecord::test) == std::ssize(campaign.specimens))
    return;
  comparison.verdict = forming::Verdict::undecided;
  comparison.obstacles.push_back({Notice::points_of_one_test});
}

}  // namespace neckline::report
