// Whatever happens to a campaign's specimens, what is handed over allows no more than the whole campaign showed.

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

#include "engine/base/random.h"
#include "forming/flc/design_curve.h"
#include "forming/flc/repeats.h"
#include "forming/flc/safe_curve.h"
#include "forming/flc/summary.h"

namespace neckline::testing {
namespace {

using namespace forming;
using Results = std::vector<SpecimenResult>;

std::vector<Results> simulated_campaigns() {
  std::map<std::string, Results> campaigns;
  std::ifstream file(NECKLINE_SOURCE_DIR "/tests/forming/flc/simulated_curves.txt");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with('#')) continue;
    std::istringstream cells(line);
    SpecimenResult result{.failed = true};
    std::string campaign, status;
    Onset onset{.uncertainty = 0.012};
    bool valid = false;
    cells >> campaign >> result.entry.name >> valid >> status >> onset.limit.major >> onset.limit.minor;
    for (double major = 0, minor = 0; cells >> major >> minor; ++result.stages) {
      result.core_path.major.push_back(major);
      result.core_path.minor.push_back(minor);
    }
    onset.status = status == "necked" ? Status::necked : (status == "no_neck" ? Status::no_neck : Status::invalid);
    result.methods[kNetwork] = onset;
    result.entry.geometry = result.entry.name.substr(0, 4);
    result.ending = {.last_valid_stage = result.stages - 1, .cracked = true};
    result.left_out = valid ? "" : "off the apex";
    campaigns[campaign].push_back(result);
  }
  std::vector<Results> list;
  list.reserve(campaigns.size());
  for (auto& [name, results] : campaigns) list.push_back(std::move(results));
  return list;
}

CampaignSummary summary_of(Results results, const Campaign& campaign = {},
                           const std::optional<Reference>& reference = {}) {
  check_repeats(results);
  return CampaignSummary(record_of(results, campaign), reference);
}

/// Empty if `export` refuses it.
Curve card_of(const CurveSet& set) {
  return set.gaps().empty() && what_is_lacking(set.points, {}).empty() ? design_curve(set.points, {}, {}).points()
                                                                       : Curve();
}

/// As a solver reads it, with its end segments extended.
double allowed_by(const Curve& card, double minor) {
  const auto right = std::lower_bound(card.begin() + 1, card.end() - 1, minor,
                                      [](const CurvePoint& point, double at) { return point.minor < at; });
  return std::lerp(right[-1].major, right->major, (minor - right[-1].minor) / (right->minor - right[-1].minor));
}

/// Removes, excludes, damages or renames one specimen, or all of its geometry.
void spoil(Results& results, Campaign& campaign, Random& random) {
  const SpecimenEntry victim = results[random.below(results.size())].entry,
                      other = results[random.below(results.size())].entry;
  const bool whole_geometry = random.chance(0.6);
  const auto how = random.below(5);
  Results kept;
  for (SpecimenResult result : results) {
    const bool hit = whole_geometry ? result.entry.geometry == victim.geometry : result.entry.name == victim.name;
    if (hit && how == 1) campaign.settings.exclude[result.entry.name] = "";
    if (hit && how == 2) result = {.entry = result.entry, .error = "cut short", .methods = {{kNetwork, {}}}};
    if (hit && how == 3) result.methods[kNetwork] = Onset::invalid("glare");
    if (hit && how == 4) result.entry.geometry = random.chance(0.5) ? other.geometry : "new" + victim.geometry;
    if (!hit || how > 1) kept.push_back(std::move(result));
  }
  if (!kept.empty()) results = std::move(kept);
}

TEST(DamagedCampaigns, GiveNoCardThatAllowsMoreThanWasMeasured) {
  constexpr int kTrials = 1000;
  const std::vector<Results> campaigns = simulated_campaigns();
  ASSERT_EQ(campaigns.size(), 6);
  for (const Results& whole : campaigns)
    EXPECT_FALSE(card_of(summary_of(whole).certified()).empty()) << whole[0].methods.at(kNetwork).limit.major;
  int written = 0, too_high = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    Random random = Random(24).fork(trial);
    Results results = campaigns[trial % campaigns.size()];
    const Curve measured = summary_of(results).certified().points;
    Campaign campaign;
    for (auto left = 1 + random.below(4); left > 0; --left) spoil(results, campaign, random);
    const Curve card = card_of(summary_of(results, campaign).certified());
    if (card.empty()) continue;
    ++written;
    too_high +=
        std::ranges::all_of(
            measured, [&](const CurvePoint& point) { return allowed_by(card, point.minor) <= point.major + 0.04; })
            ? 0
            : 1;
  }
  RecordProperty("written", written);
  RecordProperty("too_high", too_high);
  EXPECT_GT(written, kTrials / 2);
  EXPECT_LE(too_high, kTrials / 100);
}

TEST(DamagedCampaigns, WithoutEarlyStagesAreMovedCloseToTheirFlatSheetCurve) {
  constexpr double kClose = 0.03;
  double most_as_measured = 0, most_when_moved = 0;
  for (const Results& whole : simulated_campaigns()) {
    const CurveSet set = *summary_of(whole).of(kNetwork);
    CurveSet late = set;
    late.flat_sheet.clear();
    const Curve moved = design_on(Surface::flat, late, {}, Origin::tests).curve.points();
    ASSERT_FALSE(set.flat_sheet.empty());
    for (const CurvePoint& flat : set.flat_sheet) {
      const double excess = allowed_at(moved, flat.minor) - flat.major;
      EXPECT_LT(excess, kClose) << flat.geometry;
      most_when_moved = std::max(most_when_moved, excess);
      most_as_measured = std::max(most_as_measured, major_at_or_end(set.points, flat.minor) - flat.major);
    }
  }
  RecordProperty("most_as_measured", std::to_string(most_as_measured));
  RecordProperty("most_when_moved", std::to_string(most_when_moved));
  EXPECT_GT(most_as_measured, kClose);
}

TEST(DamagedCampaigns, AreNotAcceptedForLosingTheSpecimensThatFail) {
  int accepted_whole = 0;
  for (const Results& whole : simulated_campaigns()) {
    const Curve measured = summary_of(whole).certified().points;
    const auto verdict = [](const Results& results, const Curve& reference) {
      return summary_of(results, {}, Reference{.curves = {{"", {{"", reference}}}}})
          .comparison.value_or(Comparison())
          .verdict;
    };
    for (std::size_t failing = 0; failing < 2 * measured.size(); ++failing) {
      Curve reference = measured;
      // The second time, the reference names no geometries.
      for (CurvePoint& point : reference)
        point = {.geometry = failing < measured.size() ? point.geometry : "",
                 .major = point.major - 0.06,
                 .minor = point.minor,
                 .specimens = 1};
      accepted_whole += verdict(whole, reference) == Verdict::accepted ? 1 : 0;
      reference[failing % measured.size()].major += 0.1;
      const std::string& geometry = measured[failing % measured.size()].geometry;
      for (const char* lost : {"-1", "-2", ""}) {
        Results results = whole;
        std::erase_if(results,
                      [&](const SpecimenResult& result) { return result.entry.name.starts_with(geometry + lost); });
        EXPECT_NE(verdict(results, reference), Verdict::accepted) << geometry << lost;
      }
    }
  }
  EXPECT_GT(accepted_whole, 0);
}

}  // namespace
}  // namespace neckline::testing
