#include "io/stage_feed.h"

#include "engine/base/random.h"
#include "tests/io/lattice.h"

namespace neckline::testing {
namespace {

class Feed : public Lattice {
 protected:
  [[nodiscard]] std::vector<io::StageFeed::Arrival> arrivals(const io::Settings& settings = {}) const {
    io::StageFeed feed(scratch_.path(), settings);
    std::vector<io::StageFeed::Arrival> all;
    while (std::optional<io::StageFeed::Arrival> arrival = feed.next(true)) all.push_back(*std::move(arrival));
    return all;
  }
  [[nodiscard]] auto following(const io::Settings& settings = {}) const {
    return [this, settings] { return arrivals(settings); };
  }
  static std::vector<double> pulled(const Node& n) { return {n.x * (1 + 0.01 * n.stage), n.y, 1}; }
};

TEST_F(Feed, GivesWhatAStoredTestGivesThoughThePressStartsLate) {
  constexpr int kStart = 25, kLast = 32;
  for (const double noise : {0.0, 1e-3}) {
    // Deformed positions, each column rounded on its own.
    write(
        "x,y,u,v",
        [=](const Node& n) {
          Random random = Random(n.id).fork(n.stage);
          const auto rounded = [](double mm) { return std::round(mm * 1e4) / 1e4; };
          const double x = n.x + 0.01 * Random(n.id).uniform(), shake = n.stage > 0 ? noise : 0;
          const double u = 0.02 * std::max(n.stage - kStart, 0) * n.x + shake * random.normal(),
                       v = shake * random.normal();
          return std::vector{rounded(x + u), rounded(n.y + v), rounded(u), rounded(v)};
        },
        kLast);
    const std::vector<io::StageFeed::Arrival> live = arrivals();
    ASSERT_EQ(live.size(), kLast + 1);
    const auto stored = open();
    for (const int stage : {0, kStart, kLast}) {
      const io::Point wanted = stored->read(stage).position.at(1);
      EXPECT_THAT(live[stage].stage.position.at(1), is_at(wanted[0], wanted[1])) << noise;
    }
  }
}

TEST_F(Feed, EndsOnAContradictionThatOnlyLaterStagesShow) {
  write(
      "x0,y0,u,v,major,minor",
      [](const Node& n) { return std::vector{n.x, n.y, 0.005 * n.stage * n.x, 0.0, 0.005 * n.stage, 0.0}; }, 40);
  EXPECT_THAT(following({.strain = "true"}), refuses("positions show engineering"));
  EXPECT_EQ(arrivals({.strain = "engineering"}).size(), 41);
}

TEST_F(Feed, NamesFilesThatAreNoStagesOrCannotBeRead) {
  write("x,y,z", pulled);
  scratch_.write("s_3.csv", "");
  scratch_.write("notes.txt", "greased twice");
  for (const char* name : {"line_0.csv", "line_1.csv"}) scratch_.write(name, "id,x,y,z\n1,1,1,1\n");
  const std::vector<io::StageFeed::Arrival> all = arrivals();
  EXPECT_EQ(
      std::ranges::count_if(all, [](const auto& arrival) { return arrival.stage.position.size() == kPoints; }), 5);
  EXPECT_EQ(std::ranges::count_if(all, &io::StageFeed::Arrival::left_out), 1);
  EXPECT_THAT(all, ::testing::Contains(::testing::Field(&io::StageFeed::Arrival::error,
                                                        ::testing::HasSubstr("s_3.csv:1: no header"))));
  EXPECT_EQ(all.size(), 7);
}

TEST_F(Feed, DoesNotTakeALaterStageForALostFirstOne) {
  write("x,y,z", pulled);
  for (const char* first : {"", "id,x,y,z\n1,2,3,4\n2,3,4,5\n3,oops"}) {
    scratch_.write("s_0.csv", first);
    EXPECT_THAT(following(), refuses("s_0.csv:"));
  }
}

TEST_F(Feed, EndsWithTheCauseIfNoStageComes) {
  EXPECT_THAT(following(), refuses("holds no stage files"));
  write("KoordX,KoordY,KoordZ", pulled);
  EXPECT_THAT(following(), refuses("--column"));
}

}  // namespace
}  // namespace neckline::testing
