#include "forming/flc/record.h"

#include <algorithm>
#include <set>

#include "engine/base/text.h"
#include "forming/specimen/specimen_names.h"

namespace neckline::forming {
namespace {

std::vector<double> stored_list(std::vector<double> values) {
  for (double& value : values) value = as_stored(value);
  return values;
}

Limit stored_limit(const Limit& limit) {
  return {.major = as_stored(limit.major), .minor = as_stored(limit.minor)};
}

SpecimenRecord::Answer answer_of(const std::string& method, const SpecimenResult& result) {
  const Onset& onset = result.methods.at(method);
  SpecimenRecord::Answer answer{.status = onset.status};
  if (onset.status == Status::necked) {
    answer.limit = stored_limit(onset.limit);
    answer.uncertainty = as_stored(onset.uncertainty);
  }
  for (const auto& [name, limit] : onset.other_limits) answer.readings[name] = stored_limit(limit);
  const auto unnecked = std::ranges::count(onset.doubts, kRuleSeesNoNeck);
  if (unnecked > 0) answer.notices.push_back(Notice::rule_sees_no_neck);
  if (std::ssize(onset.doubts) > unnecked) answer.notices.push_back(Notice::doubtful_sections);
  if (result.travel_refused && uses_travel(method)) answer.notices.push_back(Notice::other_windows);
  return answer;
}

}  // namespace

bool uses_travel(const std::string& method) { return method != kNetwork && method != kRateRatio && method != kIso; }

SpecimenRecord record_of(const SpecimenResult& result) {
  SpecimenRecord record{
      .name = result.entry.name, .geometry = result.entry.geometry, .default_method = result.default_method};
  for (const auto& [method, onset] : result.methods) record.methods[method] = answer_of(method, result);
  if (!result.error.empty()) {
    record.exclusion = Exclusion::not_evaluated;
    return record;
  }
  if (!result.left_out.empty()) record.exclusion = result.exclusion.value_or(Exclusion::unknown);
  for (const Flaw flaw : result.flaws)
    record.notices.push_back(static_cast<Notice::Kind>(Notice::coarse + static_cast<int>(flaw)));
  if (result.ending.blind) record.notices.push_back(Notice::cut_short);
  if (!result.set_by_hand.empty()) record.notices.push_back(Notice::by_hand);
  record.material = result.material;
  record.rolling_direction = result.settings.rolling_direction.value_or("");
  record.thickness_mm = result.thickness_mm;
  record.simulated = result.simulated;
  record.has_field = result.has_field;
  record.cracked = result.ending.cracked;
  // Per mm, so it needs more decimals than a strain.
  const auto finer = [](double per_mm) { return std::round(per_mm * 1e7) / 1e7; };
  if (!std::isnan(result.curvature.major))
    record.curvature = {finer(result.curvature.major), finer(result.curvature.minor)};
  record.time_s = stored_list(result.time_s);
  record.core_path = {stored_list(result.core_path.major), stored_list(result.core_path.minor)};
  return record;
}

Records records_of(const std::vector<SpecimenResult>& results) {
  Records records;
  records.reserve(results.size());
  for (const SpecimenResult& result : results) records.push_back(record_of(result));
  find_points_of_one_test(records);
  return records;
}

void find_points_of_one_test(Records& records) {
  std::map<std::pair<std::string, std::string>, std::vector<SpecimenRecord*>> candidates;
  std::set<const SpecimenRecord*> certain;
  for (SpecimenRecord& record : records) {
    const std::optional<PointName> point = read_point_name(record.name);
    candidates[{record.geometry, lower_case(point ? point->test : record.name)}].push_back(&record);
    if (point && point->certain) certain.insert(&record);
  }
  for (const auto& [key, members] : candidates) {
    for (SpecimenRecord* record : members) {
      const auto is_sibling = [&](const SpecimenRecord* other) {
        return other != record && (certain.contains(record) || certain.contains(other) ||
                                   (!record->has_field && other->time_s == record->time_s));
      };
      if (std::ranges::any_of(members, is_sibling))
        record->test = read_point_name(record->name).value_or(PointName{record->name}).test;
    }
  }
}

std::vector<std::string> CampaignRecord::methods() const {
  std::vector<std::string> names = method_names();
  std::erase_if(names, [&](const std::string& name) {
    return specimens.empty() || !specimens.front().methods.contains(name);
  });
  return names;
}

std::string CampaignRecord::certified_method() const {
  return std::ranges::count(methods(), wanted_method) > 0 ? wanted_method : default_method;
}

SpecimenRecord CampaignRecord::sheet() const {
  const auto found = std::ranges::find_if(specimens, &SpecimenRecord::evaluated);
  return found == specimens.end() ? SpecimenRecord() : *found;
}

CampaignRecord record_of(const std::vector<SpecimenResult>& results, const Campaign& campaign) {
  const io::Settings& settings = campaign.settings;
  return {.specimens = records_of(results),
          .unevaluated = campaign.unevaluated(),
          .default_method = default_method(results),
          .wanted_method = settings.certificate.method.value_or(default_method(results)),
          .tolerance_bound = ToleranceBound().changed_by(settings),
          .smooth = settings.smooth == true,
          .mid_surface = settings.mid_surface == true,
          .flat_sheet = settings.flat_sheet == true,
          .steel_n = settings.steel_n.value_or(NAN)};
}

}  // namespace neckline::forming
