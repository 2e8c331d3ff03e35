// Measured histories, as they are and with the mishaps of a day in the lab.

#include "engine/base/random.h"
#include "engine/base/text.h"
#include "forming/methods/catalogue.h"
#include "forming/methods/classical/line_fit.h"
#include "io/dic/text_cells.h"
#include "stats/summary.h"
#include "tests/support/scratch.h"
#include "tests/support/strip.h"

namespace neckline::testing {
namespace {

using namespace forming;

struct HistoryRow {
  double time_s, major, minor;
};
using HistoryRows = std::vector<HistoryRow>;

class Surfalex : public ::testing::TestWithParam<const char*> {
 protected:
  static std::vector<io::Path> files(const std::string& place) {
    return io::list_folder(NECKLINE_BUILD_DIR "/examples/surfalex/" + place);
  }

  static HistoryRows rows_of(const io::Path& file) {
    const io::History history = io::read_history(file, {});
    HistoryRows rows;
    rows.reserve(history.major.size());
    for (std::size_t i = 0; i < history.major.size(); ++i)
      rows.push_back({history.recording.time_s[i], history.major[i], history.minor[i]});
    return rows;
  }

  [[nodiscard]] NeckHistory history_of(const HistoryRows& rows, const io::Settings& settings = {}) const {
    std::string csv = "time [s],major [log],minor [log]\n";
    for (const auto [time_s, major, minor] : rows) csv += text("{:.3f},{:.5f},{:.5f}\n", time_s, major, minor);
    scratch_.write("h.csv", csv);
    return {io::read_history(scratch_ / "h.csv", {}), settings};
  }

  [[nodiscard]] Onset onset_of(const HistoryRows& rows, const io::Settings& settings = {}) const {
    return method_named(GetParam()).on_history(history_of(rows, settings).steady_part());
  }

  /// On one point of each test.
  void expect_the_clean_limit(const std::function<void(HistoryRows&)>& damage,
                              const io::Settings& settings = {}) const {
    for (const io::Path& file : files("neck")) {
      if (!file.stem().string().ends_with("s2")) continue;
      HistoryRows rows = rows_of(file);
      const double clean = onset_of(rows, settings).limit.major;
      damage(rows);
      EXPECT_NEAR(onset_of(rows, settings).limit.major, clean, 0.015) << file.filename();
    }
  }

  Scratch scratch_;
};
INSTANTIATE_TEST_SUITE_P(Methods, Surfalex, ::testing::Values(kRateRise, kLineFit),
                         [](const auto& test) { return test.param; });

/// The press rests for 2 s before the last `left` rows. The cameras take `stages` meanwhile.
void insert_pause(HistoryRows& rows, int left, int stages, double noise) {
  Random random(1);
  const HistoryRow rest = rows.end()[-left - 1];
  for (HistoryRow& row : std::span(rows).last(left)) row.time_s += 2;
  for (int stage = 1; stage <= stages; ++stage)
    rows.insert(rows.end() - left, {rest.time_s + 2.0 * stage / stages, rest.major + noise * random.normal(),
                                    rest.minor + noise * random.normal()});
}

TEST_P(Surfalex, ThePointsOfOneNeckAgreeWithinTheirUncertainty) {
  const std::vector<io::Path> necks = files("neck");
  ASSERT_EQ(necks.size(), 36);
  for (std::size_t i = 0; i < necks.size(); ++i) {
    const Onset one = onset_of(rows_of(necks[i])), next = onset_of(rows_of(necks[i / 3 * 3 + (i + 1) % 3]));
    EXPECT_NEAR(one.limit.major, next.limit.major,
                std::min(0.04, 2 * std::hypot(one.uncertainty, next.uncertainty)))
        << necks[i].filename();
  }
}

TEST_P(Surfalex, NoPointAwayFromTheNeckNecksEvenIfItSlips) {
  ASSERT_EQ(files("away").size(), 36);
  for (const io::Path& file : files("away")) {
    for (const std::size_t slipped : {0, 1, 5}) {
      HistoryRows rows = rows_of(file);
      for (HistoryRow& row : std::span(rows).last(slipped)) row.major += 0.025;
      EXPECT_EQ(onset_of(rows).status, Status::no_neck) << file.filename() << slipped;
    }
  }
}

TEST_P(Surfalex, APauseLeavesTheLimit) {
  for (const int left : {0, 4, 10, 30}) {
    SCOPED_TRACE(left);
    expect_the_clean_limit([&](HistoryRows& rows) { insert_pause(rows, left, 40, 0); });
    expect_the_clean_limit([&](HistoryRows& rows) { insert_pause(rows, left, 0, 0); });
    expect_the_clean_limit([&](HistoryRows& rows) { insert_pause(rows, left, 40, 3e-4); }, {.punch_speed_mm_s = 1});
  }
}

TEST_P(Surfalex, AShortenedHistoryHasNoPauseBeyondItsEnd) {
  HistoryRows rows = rows_of(files("neck").front());
  insert_pause(rows, 10, 40, 0);
  const NeckHistory history = history_of(rows);
  ASSERT_FALSE(history.pauses.empty());
  for (const int stages : {1, 30, 60}) {
    const NeckHistory shorter = history.without_last(stages);
    for (const Pause& pause : shorter.pauses) {
      EXPECT_LE(pause.first, pause.last);
      EXPECT_LT(pause.last, std::ssize(shorter.monotone_major));
    }
  }
}

TEST_P(Surfalex, LostRowsLeaveTheLimit) {
  const std::array<std::function<void(HistoryRow&)>, 4> losses{
      [](HistoryRow& row) { row.major = row.minor = 0; }, [](HistoryRow& row) { row = {}; },
      [](HistoryRow& row) { row.major = row.minor = -999; }, [](HistoryRow& row) { row.major += 0.2; }};
  for (const auto& lose : losses)
    expect_the_clean_limit([&](HistoryRows& rows) { std::for_each_n(rows.end() - 40, 7, lose); });
  expect_the_clean_limit([](HistoryRows& rows) {
    const HistoryRow held = rows.end()[-23];
    for (HistoryRow& row : std::span(rows).last(22).first(7)) row = {row.time_s, held.major, held.minor};
  });
}

TEST_P(Surfalex, StagesThatJumpAtTheEndLeaveTheLimit) {
  for (const auto& [stages, jump] : {std::pair{1, 0.04}, {1, 0.07}, {1, -0.02}, {2, 0.07}}) {
    SCOPED_TRACE(text("{} by {}", stages, jump));
    expect_the_clean_limit([count = stages, step = jump](HistoryRows& rows) {
      for (int i = 0; i < count; ++i)
        rows.push_back({rows.back().time_s + 0.05, rows.back().major + step, rows.back().minor});
    });
  }
}

TEST_P(Surfalex, AHistoryTooSlowToShowItsNeckGivesNoFractureLimit) {
  HistoryRows rows;
  for (int stage = 0; stage <= 12; ++stage) rows.push_back({1.0 * stage, stage < 12 ? 0.025 * stage : 0.9, 0});
  EXPECT_THAT(onset_of(rows).reason, ::testing::HasSubstr("record faster"));
}

TEST_P(Surfalex, APointThatRestsAfterAMovingBandHasNoNeck) {
  HistoryRows rows;
  for (int stage = 0; stage < 300; ++stage)
    rows.push_back({0.1 * stage, 0.0008 * std::min(stage, 250) + 0.005 * std::clamp(stage - 270, 0, 5), 0});
  EXPECT_NE(onset_of(rows).status, Status::necked);
}

TEST(RateRise, IsNotAboveTheLimitsOfTheSurfalexAuthors) {
  const io::Path folder = NECKLINE_BUILD_DIR "/examples/surfalex";
  for (const io::Settings& settings : {io::Settings(), io::Settings{.punch_speed_mm_s = 1}}) {
    std::ifstream table(folder / "authors-limits.csv");
    std::vector<double> excess;
    std::vector<std::string_view> cells;
    for (std::string line; std::getline(table, line);) {
      io::split_cells(line, ',', cells);
      if (cells[0] == "file") continue;
      const NeckHistory history(io::read_history(folder / "neck" / cells[0], {}), settings);
      excess.push_back(method_named(kRateRise).on_history(history.steady_part()).limit.major -
                       (std::stod(std::string(cells[2])) + std::stod(std::string(cells[4]))) / 2);
    }
    EXPECT_THAT(excess, ::testing::AllOf(::testing::SizeIs(36), ::testing::Each(::testing::DoubleNear(0, 0.04))));
    EXPECT_NEAR(stats::mean(excess), 0, 0.015);
  }
}

TEST(RateRise, TakesNoSignFromAPathThatNeverTurns) {
  Random random(1);
  for (int draw = 0; draw < 20; ++draw) {
    const double rise_mm = random.uniform(0.3, 1.5), in_neck = random.uniform(0.2, 0.5);
    const auto limit_at_ratio = [&](double ratio) {
      io::History history{.recording = {.stages = 301}};
      for (int stage = 0; stage < history.recording.stages; ++stage) {
        const double mm = history.recording.time_s.emplace_back(0.1 * stage);
        history.major.push_back(0.008 * mm + in_neck * std::exp((mm - 30) / rise_mm));
        history.minor.push_back(ratio * history.major.back());
      }
      return method_named(kRateRise).on_history(NeckHistory(history, {.punch_speed_mm_s = 1})).limit.major;
    };
    EXPECT_NEAR(limit_at_ratio(random.uniform(-0.5, -0.2)), limit_at_ratio(0), 1e-6) << draw;
  }
}

TEST(Pauses, LeaveTheLineFitOfAField) {
  const double clean = line_fit(strip()).limit.major;
  for (const int at : {50, 64, 75}) {
    const Specimen paused = strip(101, [=](double x, double y, int stage) {
      return necking_strip(x, y, stage - std::clamp(stage - at, 0, 20));
    });
    EXPECT_NEAR(line_fit(paused).limit.major, clean, 0.002) << at;
    EXPECT_THAT(paused.assumptions,
                ::testing::Contains(::testing::HasSubstr(text("from stage {} to {}", at, at + 20))));
  }
}

TEST(Pauses, AreNeitherASlowerPressNorARestingPointOnAMovingPunch) {
  std::vector<double> time, slower, resting, stepping;
  for (int stage = 0; stage < 300; ++stage) {
    time.push_back(stage);
    slower.push_back(0.002 * std::min(stage, 100) + 0.0004 * std::max(stage - 100, 0));
    resting.push_back(0.002 * (stage - std::clamp(stage - 100, 0, 30)));
    stepping.push_back(0.003 * (stage - stage % 30) / 3 + 0.003 * std::min(stage % 30, 10));
  }
  EXPECT_EQ(find_pauses(time, slower, {}).size(), 0);
  EXPECT_EQ(find_pauses(time, stepping, {}).size(), 0);
  EXPECT_EQ(find_pauses(time, resting, time).size(), 0);
  EXPECT_EQ(find_pauses(time, resting, resting).size(), 1);
}

}  // namespace
}  // namespace neckline::testing
