#include "forming/flc/notices.h"

#include <algorithm>

#include "engine/base/text.h"
#include "forming/specimen/specimen_names.h"

namespace neckline::forming {
namespace {

void note_specimens(const std::string& method, const Records& records, Notices& notices) {
  std::map<Notice::Kind, std::vector<std::string>> names;
  for (const SpecimenRecord& record : records) {
    if (!record.counts() || !record.methods.contains(method)) continue;
    for (const Notice::Kind kind : record.notices) names[kind].push_back(record.name);
    for (const Notice::Kind kind : record.methods.at(method).notices) names[kind].push_back(record.name);
  }
  for (const auto& [kind, list] : names) add_notice(notices, kind, list);
}

/// Only main methods are compared. The others find other events, so they are expected to differ.
void note_other_methods(const Curve& curve, const std::string& method, const CampaignRecord& campaign,
                        Notices& notices) {
  constexpr double kLargeDifference = 0.05;
  std::vector<std::string> differing, far;
  double farthest = 0;
  for (const std::string& name : campaign.methods()) {
    if (name == method || !method_named(name).main) continue;
    std::string largest;
    double most = 0;
    for (const CurvePoint& rival : whole_curve(campaign.specimens, name)) {
      const CurvePoint* point = point_of(curve, rival.geometry);
      const double difference = point == nullptr ? 0 : std::abs(point->major - rival.major);
      if (difference > kLargeDifference && (name == kIso || (method == kIso && name == campaign.default_method))) {
        far.push_back(rival.geometry);
        farthest = std::max(farthest, difference);
      } else if (point != nullptr && difference > std::max(most, rival.uncertainty + point->uncertainty)) {
        most = difference;
        largest = text("{} is {:.2f} {} at {}", name, difference, rival.major > point->major ? "higher" : "lower",
                       rival.geometry);
      }
    }
    if (most > 0) differing.push_back(largest);
  }
  add_notice(notices, Notice::far_from_iso, far, farthest);
  add_notice(notices, Notice::methods_differ, differing);
}

}  // namespace

std::vector<std::string> tested_geometries(const Records& records, const std::vector<std::string>& unevaluated) {
  std::vector<std::string> geometries;
  const auto add = [&](const std::string& geometry) {
    if (!geometry.empty() && std::ranges::count(geometries, geometry_key(geometry), geometry_key) == 0)
      geometries.push_back(geometry);
  };
  for (const SpecimenRecord& record : records) add(record.geometry);
  for (const std::string& name : unevaluated) {
    if (const NameReading reading = read_name(name); reading.has_repeat) add(reading.geometry);
  }
  return geometries;
}

Notices notices_about(const Curve& curve, const std::string& method, const CampaignRecord& campaign) {
  Notices notices = campaign.outdated.contains(method) ? campaign.outdated.at(method) : Notices();
  std::vector<std::string> without_limit = tested_geometries(campaign.specimens, campaign.unevaluated), few_repeats,
                           cracked;
  std::erase_if(without_limit, [&](const std::string& geometry) { return point_of(curve, geometry) != nullptr; });
  for (const CurvePoint& point : curve) {
    if (point.specimens < kLeastRepeats) few_repeats.push_back(point.geometry);
    if (point.cracked > 0) cracked.push_back(point.geometry);
  }
  add_notice(notices, Notice::without_limit, without_limit);
  add_notice(notices, Notice::few_repeats, few_repeats);
  add_notice(notices, Notice::cracked, cracked);
  if (std::ranges::any_of(campaign.specimens, [](const SpecimenRecord& record) { return !record.test.empty(); }))
    notices.push_back({Notice::points_of_one_test});
  if (std::ssize(curve) < kLeastGeometries) notices.push_back({Notice::few_geometries});
  if (!curve.empty() && (&lowest_point(curve) == &curve.front() || &lowest_point(curve) == &curve.back()))
    notices.push_back({Notice::lowest_at_an_end});
  note_specimens(method, campaign.specimens, notices);
  note_other_methods(curve, method, campaign, notices);
  return notices;
}

std::vector<std::string> disagreeing_methods(const SpecimenResult& result) {
  std::vector<std::string> names;
  const Onset& answer = result.answer();
  for (const std::string& name : methods_in(result)) {
    const Onset& other = result.methods.at(name);
    const bool other_verdict =
        other.status != answer.status && other.status != Status::invalid && answer.status != Status::invalid;
    if (other_verdict || std::abs(other.limit.major - answer.limit.major) > other.uncertainty + answer.uncertainty)
      names.push_back(name);
  }
  return names;
}

}  // namespace neckline::forming
