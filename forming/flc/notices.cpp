#include "forming/flc/notices.h"

#include <algorithm>

#include "engine/base/text.h"
#include "forming/specimen/specimen_names.h"

namespace neckline::forming {
namespace {

void note_specimens(const std::string& method, const std::vector<SpecimenResult>& results, Notices& notices) {
  std::map<Notice::Kind, std::vector<std::string>> names;
  for (const SpecimenResult& result : results) {
    const auto note = [&](bool holds, Notice::Kind kind) {
      if (holds) names[kind].push_back(result.entry.name);
    };
    if (!result.left_out.empty() || !result.methods.contains(method)) continue;
    const std::vector<std::string>& doubts = result.methods.at(method).doubts;
    const auto unnecked = std::ranges::count(doubts, kRuleSeesNoNeck);
    for (const Flaw flaw : result.flaws)
      note(true, static_cast<Notice::Kind>(Notice::coarse + static_cast<int>(flaw)));
    note(result.ending.blind, Notice::cut_short);
    note(result.travel_refused && method != kNetwork && method != kRateRatio && method != kIso,
         Notice::other_windows);
    note(!result.set_by_hand.empty(), Notice::by_hand);
    note(unnecked > 0, Notice::rule_sees_no_neck);
    note(std::ssize(doubts) > unnecked, Notice::doubtful_sections);
  }
  for (const auto& [kind, list] : names) add_notice(notices, kind, list);
}

/// Only main methods are compared. The others find other events, so they are expected to differ.
void note_other_methods(const Curve& curve, const std::string& method, const std::vector<SpecimenResult>& results,
                        Notices& notices) {
  constexpr double kLargeDifference = 0.05;
  const SpecimenResult* any = first_evaluated(results);
  if (any == nullptr) return;
  std::vector<std::string> differing, far;
  double farthest = 0;
  for (const std::string& name : methods_in(*any)) {
    if (name == method || !method_named(name).main) continue;
    std::string largest;
    double most = 0;
    for (const CurvePoint& rival : whole_curve(results, name)) {
      const CurvePoint* point = point_of(curve, rival.geometry);
      const double difference = point == nullptr ? 0 : std::abs(point->major - rival.major);
      if (difference > kLargeDifference && (name == kIso || (method == kIso && name == any->default_method))) {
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

std::string listed(const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ", ") + name;
  return list;
}

void add_notice(Notices& notices, Notice::Kind kind, const std::vector<std::string>& names, double value) {
  if (!names.empty()) notices.push_back({kind, listed(names), value});
}

std::vector<std::string> tested_geometries(const std::vector<SpecimenResult>& results,
                                           const std::vector<std::string>& unevaluated) {
  std::vector<std::string> geometries;
  const auto add = [&](const std::string& geometry) {
    if (!geometry.empty() && std::ranges::count(geometries, geometry_key(geometry), geometry_key) == 0)
      geometries.push_back(geometry);
  };
  for (const SpecimenResult& result : results) add(result.entry.geometry);
  for (const std::string& name : unevaluated) {
    if (const NameReading reading = read_name(name); reading.has_repeat) add(reading.geometry);
  }
  return geometries;
}

Notices notices_about(const Curve& curve, const std::string& method, const std::vector<SpecimenResult>& results,
                      const std::vector<std::string>& unevaluated) {
  Notices notices;
  std::vector<std::string> without_limit = tested_geometries(results, unevaluated), few_repeats, cracked;
  std::erase_if(without_limit, [&](const std::string& geometry) { return point_of(curve, geometry) != nullptr; });
  for (const CurvePoint& point : curve) {
    if (point.specimens < kLeastRepeats) few_repeats.push_back(point.geometry);
    if (point.cracked > 0) cracked.push_back(point.geometry);
  }
  add_notice(notices, Notice::without_limit, without_limit);
  add_notice(notices, Notice::few_repeats, few_repeats);
  add_notice(notices, Notice::cracked, cracked);
  if (std::ssize(curve) < kLeastGeometries) notices.push_back({Notice::few_geometries});
  if (!curve.empty() && (&lowest_point(curve) == &curve.front() || &lowest_point(curve) == &curve.back()))
    notices.push_back({Notice::lowest_at_an_end});
  note_specimens(method, results, notices);
  note_other_methods(curve, method, results, notices);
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
