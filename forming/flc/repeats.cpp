#include "forming/flc/repeats.h"

#include <algorithm>
#include <numbers>
#include <span>

#include "engine/base/text.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

using Members = std::vector<SpecimenResult*>;

/// Repeats lie within about 3° of each other in the forming limit diagram.
constexpr double kMostAngleBetweenRepeats = 5 * std::numbers::pi / 180;
/// Paths are compared at this share of the least final strain: past the bending over the punch, and before a neck
/// turns them towards plane strain.
constexpr double kComparedShare = 0.7;

void mark_no_repeat(SpecimenResult& result, Exclusion exclusion, std::string reason) {
  result.exclusion = exclusion;
  result.left_out = std::move(reason);
}

void mark_copies(Members members) {
  std::erase_if(members, [](const SpecimenResult* result) { return result->no_repeat(); });
  // The longest recording is kept. Among equal ones the shortest name is kept, which has no " - Copy".
  std::ranges::stable_sort(members, {}, [](const SpecimenResult* result) {
    return std::pair(-result->stages, result->entry.name.size());
  });
  for (auto member = members.begin(); member != members.end(); ++member) {
    const auto original = std::find_if(members.begin(), member, [&](const SpecimenResult* earlier) {
      return same_recording(earlier->core_path, (*member)->core_path);
    });
    if (original != member)
      mark_no_repeat(
          **member, Exclusion::copy,
          text("it is a copy of {}: their strains are the same at every stage", (*original)->entry.name));
  }
}

struct Heading {
  /// The angle from the axis of major strain.
  double angle;
  SpecimenResult* result;
};

std::vector<Heading> headings_of(const Members& members) {
  double major = HUGE_VAL;
  for (const SpecimenResult* result : members)
    major = std::min(major, kComparedShare * result->core_path.major.back());
  std::vector<Heading> headings;
  for (SpecimenResult* result : members) {
    const StrainPath& path = result->core_path;
    const double stage = stats::index_reaching(stats::isotonic(path.major), major);
    headings.push_back({std::atan2(stats::interpolate(path.minor, stage), major), result});
  }
  std::ranges::stable_sort(headings, {}, &Heading::angle);
  return headings;
}

/// The largest set of similar paths; among equal sets, the tightest. Empty unless it holds more than half.
std::span<const Heading> like_majority(std::span<const Heading> headings) {
  const auto spread = [](std::span<const Heading> some) { return some.back().angle - some.front().angle; };
  for (std::size_t count = headings.size(); 2 * count > headings.size(); --count) {
    std::span<const Heading> closest = headings.first(count);
    for (std::size_t first = 1; first + count <= headings.size(); ++first)
      closest = std::ranges::min(closest, headings.subspan(first, count), {}, spread);
    if (spread(closest) <= kMostAngleBetweenRepeats) return closest;
  }
  return {};
}

void mark_unlike(Members members) {
  // Only tests that count and ran to failure are compared. The path of a test that stopped early says little.
  std::erase_if(members, [](const SpecimenResult* result) { return !result->failed || !result->left_out.empty(); });
  const std::vector<Heading> headings = headings_of(members);
  const std::span<const Heading> like = like_majority(headings);
  const std::span<const Heading> rivals = like.empty() ? headings : like;
  for (const auto& [angle, result] : headings) {
    if (std::ranges::count(like, result, &Heading::result) > 0) continue;
    const Heading& other =
        angle - rivals.front().angle > rivals.back().angle - angle ? rivals.front() : rivals.back();
    mark_no_repeat(*result, Exclusion::unlike_path,
                   text("its strain path is unlike that of {}, although both are named as {}: minor strain is "
                        "{:.2f} of major, against {:.2f}. Rename it, or give its geometry in {}",
                        other.result->entry.name, result->entry.geometry, std::tan(angle), std::tan(other.angle),
                        io::kSettingsFile));
  }
}

}  // namespace

bool same_recording(const StrainPath& a, const StrainPath& b) {
  constexpr double kRounding = 6e-5, kLeastStrain = 0.02;
  const std::size_t stages = std::min(a.major.size(), b.major.size());
  for (std::size_t i = 0; i < stages; ++i) {
    if (!(std::abs(a.major[i] - b.major[i]) <= kRounding && std::abs(a.minor[i] - b.minor[i]) <= kRounding))
      return false;
  }
  return stages > 0 && a.major[stages - 1] >= kLeastStrain;
}

void check_repeats(std::vector<SpecimenResult>& results) {
  Members evaluated;
  std::map<std::string, Members> geometries;
  for (SpecimenResult& result : results) {
    if (!result.error.empty()) continue;
    evaluated.push_back(&result);
    geometries[result.entry.geometry].push_back(&result);
  }
  // Copies are marked first, so that they do not vote on their geometry's path. A copy that is named as another
  // geometry loses that vote, so the original is kept.
  for (const auto& [geometry, members] : geometries) {
    mark_copies(members);
    mark_unlike(members);
  }
  mark_copies(evaluated);
}

}  // namespace neckline::forming
