#include "forming/flc/comparison.h"

#include <algorithm>

#include "engine/base/text.h"
#include "stats/student.h"

namespace neckline::forming {
namespace {

constexpr double kUsualTolerance = 0.03, kConfidence = 0.95;

/// Distances in minor strain. A curve's end is valid this far beyond it, and two points this close can be matched.
constexpr double kEndReach = 0.02, kPointReach = 0.06;

/// Between two reference points, the value is as uncertain as the point with fewer specimens.
CurvePoint counterpart(const CurvePoint& point, const Curve& reference) {
  if (const CurvePoint* same = point_of(reference, point.geometry)) return *same;
  const bool within =
      point.minor > reference.front().minor - kEndReach && point.minor < reference.back().minor + kEndReach;
  return {.major = within ? major_at_or_end(reference, point.minor) : NAN,
          .specimens = std::ranges::min(reference, {}, &CurvePoint::specimens).specimens};
}

std::vector<Difference> differences(const Curve& own, const Curve& reference, double tolerance) {
  const Scatter own_scatter(own), other_scatter(reference);
  std::vector<Difference> rows;
  for (const CurvePoint& point : own) {
    const CurvePoint other = counterpart(point, reference);
    const double excess = point.major - other.major, own_variance = std::pow(own_scatter.error_at(point), 2);
    // A reference without repeats counts as exact, as a specification is.
    const double other_variance = other_scatter.freedom() > 0 ? std::pow(other_scatter.error_at(other), 2) : 0;
    const double variance = own_variance + other_variance;
    const double freedom = variance * variance /
                           (own_variance * own_variance / own_scatter.freedom() +
                            other_variance * other_variance / std::max(other_scatter.freedom(), 1));
    Difference row{.geometry = point.geometry,
                   .major = point.major,
                   .other = other.major,
                   .p_value = 2 * stats::student_below(-std::abs(excess) / std::sqrt(variance), freedom)};
    if (excess < -tolerance) row.verdict = Verdict::rejected;
    if (excess - stats::student_quantile(kConfidence, freedom) * std::sqrt(variance) >= -tolerance)
      row.verdict = Verdict::accepted;
    rows.push_back(row);
  }
  return rows;
}

/// The reference's curve for the batch's material. If there is none, another is shown, but decides nothing.
Curve reference_for(const std::string& method, const SpecimenRecord& sheet, const Reference& reference,
                    Notices& obstacles) {
  constexpr double kSameThickness = 0.1;
  if (std::abs(sheet.thickness_mm / reference.thickness_mm - 1) > kSameThickness)
    obstacles.push_back({Notice::other_thickness, "", sheet.thickness_mm, reference.thickness_mm});
  auto rows = reference.curves.find(lower_case(sheet.material));
  if (rows == reference.curves.end() || (sheet.material.empty() && reference.curves.size() > 1)) {
    rows = std::prev(reference.curves.end());
    if (!sheet.material.empty() && !rows->first.empty())
      obstacles.push_back({Notice::other_material, listed({sheet.material, rows->first})});
    if (sheet.material.empty() && reference.curves.size() > 1) obstacles.push_back({Notice::several_materials});
  }
  if (std::ranges::count(reference.outdated, method) > 0) obstacles.push_back({Notice::outdated_reference});
  const auto curve = rows->second.find(rows->second.contains("") ? "" : method);
  return curve == rows->second.end() ? Curve() : curve->second;
}

/// Each reference point needs a separate point of the batch: of the same geometry, or else nearby. A reference with
/// very many points is a drawn line, so only its ends need a match. A card's points may share theirs.
std::vector<std::string> unmatched_in(const Curve& reference, bool is_card, Curve own) {
  constexpr std::size_t kMostMeasuredPoints = 12;
  Curve wanted = reference;
  if (wanted.size() > kMostMeasuredPoints && wanted.front().geometry.empty())
    wanted = {wanted.front(), wanted.back()};
  std::erase_if(wanted, [&](const CurvePoint& point) { return point_of(own, point.geometry) != nullptr; });
  std::erase_if(own, [&](const CurvePoint& point) { return point_of(reference, point.geometry) != nullptr; });
  std::vector<std::string> names;
  for (const CurvePoint& point : wanted) {
    const auto distance = [&](const CurvePoint& other) { return std::abs(other.minor - point.minor); };
    if (const auto nearest = std::ranges::min_element(own, {}, distance);
        nearest != own.end() && distance(*nearest) < kPointReach) {
      if (!is_card) own.erase(nearest);
    } else {
      names.push_back(point.geometry.empty() ? text("({:.2f} | {:.2f})", point.minor, point.major)
                                             : point.geometry);
    }
  }
  return names;
}

/// Leaving out a specimen must never help a batch.
void note_missing_evidence(const CurveSet& own, bool is_card, Comparison& comparison) {
  std::vector<std::string> uncompared = unmatched_in(comparison.reference, is_card, own.points), too_few;
  const int usual = std::ranges::max(own.points, {}, &CurvePoint::specimens).specimens;
  for (const CurvePoint& point : own.points) {
    const CurvePoint other = counterpart(point, comparison.reference);
    if (std::isnan(other.major)) uncompared.push_back(point.geometry);
    if (point.specimens < std::min(std::max(usual, other.specimens), kLeastRepeats))
      too_few.push_back(point.geometry);
  }
  add_notice(comparison.obstacles, Notice::not_compared, uncompared);
  add_notice(comparison.obstacles, Notice::less_evidence, too_few);
  if (!own.gaps().empty()) comparison.obstacles.push_back({Notice::batch_has_gaps});
  std::ranges::copy_if(own.notices, std::back_inserter(comparison.obstacles),
                       [](const Notice& notice) { return notice.kind == Notice::without_limit; });
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  if (verdict == Verdict::accepted) return "accepted";
  return verdict == Verdict::rejected ? "rejected" : "undecided";
}

bool Reference::has_curve_by(const std::string& method) const {
  return std::ranges::any_of(
      curves, [&](const auto& rows) { return rows.second.contains(method) && !rows.second.at(method).empty(); });
}

Comparison compare(const CurveSet& own, const SpecimenRecord& sheet, const Reference& reference,
                   std::optional<double> tolerance) {
  Comparison comparison{.file = reference.file, .tolerance = tolerance.value_or(kUsualTolerance)};
  comparison.reference = reference_for(own.method, sheet, reference, comparison.obstacles);
  if (own.points.empty() || comparison.reference.empty()) {
    comparison.obstacles.push_back({Notice::no_shared_method});
    return comparison;
  }
  const bool like_for_like = comparison.obstacles.empty();
  comparison.method = own.method;
  comparison.differences = differences(own.points, comparison.reference, comparison.tolerance);
  note_missing_evidence(own, reference.is_card, comparison);
  const Verdict worst = std::ranges::max(comparison.differences, {}, &Difference::verdict).verdict;
  if (like_for_like)
    comparison.verdict = comparison.obstacles.empty() ? worst : std::max(worst, Verdict::undecided);
  return comparison;
}

}  // namespace neckline::forming
