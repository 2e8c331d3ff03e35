#include "forming/specimen/campaign.h"

#include "engine/base/text.h"
#include "forming/flc/curve.h"
#include "io/sequence_file.h"
#include "tests/support/repeats.h"
#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

using namespace forming;
using ::testing::ElementsAre;
using Names = std::vector<std::string>;

/// Of empty files, since nothing is read yet.
Campaign campaign_of(const Names& names, const std::string& settings = "") {
  const Scratch scratch;
  for (const std::string& name : names) scratch.write(name + ".nkseq", "");
  scratch.write("campaign.toml", settings);
  return open_campaign(scratch.path(), {});
}

std::map<std::string, std::string> geometries_by_name(const Campaign& campaign) {
  std::map<std::string, std::string> geometries;
  for (const SpecimenEntry& entry : campaign.specimens) geometries[entry.name] = entry.geometry;
  return geometries;
}

template <class Item>
Names names_of(const std::vector<Item>& items) {
  Names names(items.size());
  std::ranges::transform(items, names.begin(), &Item::name);
  return names;
}

TEST(Campaign, TakesEachLongTableForASpecimen) {
  const Scratch scratch;
  for (int repeat = 1; repeat <= 9; ++repeat)
    scratch.write(text("S050-{}.csv", repeat), "frame,x0,y0,u,v\n0,0,0,0,0\n0,1,0,0,0\n1,0,0,0,0\n1,1,0,0.1,0\n");
  EXPECT_EQ(open_campaign(scratch.path(), {}).specimens.size(), 9);
}

TEST(Campaign, ReadsGeometriesFromNames) {
  for (const auto [path, material, geometry] : {std::array{"a/S050-1", "", "S050"},
                                                {"DP800_S050_12/", "DP800", "S050"},
                                                {"6016_S050_1", "6016", "S050"},
                                                {"full-2.nkseq", "", "full"},
                                                {"S050a-1", "", "S050a"},
                                                {"V30-1", "", "V30"},
                                                {"test-1", "", "test"},
                                                {"dp800-notched", "", "dp800-notched"},
                                                {"R0001", "", "R0001"},
                                                {"S100", "", "S100"}}) {
    EXPECT_EQ(entry_for(path).material, material) << path;
    EXPECT_EQ(entry_for(path).geometry, geometry) << path;
  }
}

TEST(Campaign, GroupsNamesAsLabsTypeThem) {
  // The width, the repeat, its letter, and a running number.
  for (const char* form : {"V{1}_{0}",        "{0}mm Probe {1}",  "W{0}_V{1}",
                           "{0}mm_{2}",       "W{0}{2}",          "W{0}/{1}",
                           "{0}/{1}",         "{0}-{1}",          "{1}_{0}",
                           "V{3}_{0}",        "S{0}-1{3}",        "S{0} ({1})",
                           "S{0}.{1}",        "Probe{1}_{0}mm",   "B{0}_Nr{1}",
                           "W{0}V{1}",        "W{0}_Probe_{1}",   "DP800_{0}_mm_{1}",
                           "DP800_W{0}_V{1}", "DP800_V{1}_{0}",   "2024-03-0{1}_W{0}_{1}",
                           "0{3}_W{0}_{1}",   "W{0}/Probe {1}",   "W{0}/DP800_{1}",
                           "W{0}/W{0}-{1}",   "W-{0}/{2}",        "V{1}/W{0}",
                           "day{1}/S{0}-{1}", "DP800/{0} mm/{1}", "S{0}-{1}/data",
                           "S{0}-{1}_export", "W{0} {1}",         "Breite {0} Versuch {1}"}) {
    Names names;
    for (const int width : {30, 70, 100}) {
      for (int repeat : {1, 2}) {
        const char letter = "ab"[repeat - 1];
        const std::size_t running = names.size() + 1;
        names.push_back(vtext(form, fmt::make_format_args(width, repeat, letter, running)));
      }
    }
    const Campaign campaign = campaign_of(names);
    const auto geometries = geometries_by_name(campaign);
    ASSERT_EQ(geometries.size(), names.size()) << form;
    for (std::size_t i = 0; i < names.size(); ++i) {
      EXPECT_EQ(campaign.specimens[i].material, campaign.specimens[0].material) << form;
      for (std::size_t j = 0; j < i; ++j)
        EXPECT_EQ(geometries.at(names[i]) == geometries.at(names[j]), i / 2 == j / 2)
            << names[i] << ' ' << names[j];
    }
  }
}

TEST(Campaign, KeepsNumberedRepeatsAndJoinsSpellings) {
  const auto geometries = [](const Names& names) {
    Names found;
    for (const auto& [name, geometry] : geometries_by_name(campaign_of(names))) found.push_back(geometry);
    return found;
  };
  EXPECT_THAT(geometries({"P1-11", "P1-12", "P2-11", "P2-12"}), ElementsAre("P1", "P1", "P2", "P2"));
  EXPECT_THAT(geometries({"S050-1", "S050-2 again", "s50_3"}), ElementsAre("S050", "S050", "S050"));
  EXPECT_THAT(geometries({"W12.5-1", "W125-1"}), ElementsAre("W12.5", "W125"));
}

TEST(Campaign, TakesGeometriesFromItsSettings) {
  const auto geometries = geometries_by_name(
      campaign_of({"S050-1", "left_one", "late/x"},
                  "[specimens.left_one]\ngeometry = 's050'\n[specimens.'late/x']\ngeometry = 70"));
  EXPECT_EQ(geometries.at("left_one"), geometries.at("S050-1"));
  EXPECT_EQ(geometries.at("late/x"), "70");
}

TEST(Campaign, DoesNotMixFoldersThatMayHoldOtherTests) {
  const Names directions{"0deg/S30-1", "0deg/S70-1", "90deg/S30-1", "90deg/S70-1"};
  EXPECT_THAT([&] { campaign_of(directions); }, refuses("differ only in their folders"));
  EXPECT_THAT([&] { campaign_of({"DC04/W30/1", "DP800/W30/1"}); }, refuses("differ only in their folders"));
  EXPECT_EQ(campaign_of(directions, "exclude = ['90deg']").specimens.size(), 2);
  const Campaign campaign = campaign_of({"S30-1", "W70/1", "rejected/S30-2"});
  EXPECT_THAT(names_of(campaign.specimens), ElementsAre("S30-1", "W70/1"));
  EXPECT_THAT(names_of(campaign.left_out), ElementsAre("rejected/S30-2"));
}

TEST(Campaign, NamesAllThatItDoesNotEvaluate) {
  const Scratch scratch;
  for (const char* name :
       {"S30-1.nkseq", "S30-1.zip", "S70-1.tar.gz", "notes.txt", "W100/1.nkseq", "W100/photos/a.jpg",
        "W100/Thumbs.db", "desktop.ini", ".DS_Store", "dc04/campaign.toml", "dc04/S30-1.nkseq"})
    scratch.write(name, "");
  const Campaign campaign = open_campaign(scratch.path(), {});
  EXPECT_THAT(names_of(campaign.specimens), ElementsAre("S30-1", "W100/1"));
  std::map<std::string, bool> missed;
  for (const LeftOut& entry : campaign.left_out) missed[entry.name] = entry.missed;
  EXPECT_EQ(missed, (std::map<std::string, bool>{{"S30-1.zip", false},
                                                 {"S70-1.tar.gz", true},
                                                 {"notes.txt", false},
                                                 {"W100/photos", false},
                                                 {"dc04", true}}));
}

}  // namespace
}  // namespace neckline::testing
