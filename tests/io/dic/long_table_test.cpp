#include "engine/base/random.h"
#include "tests/io/lattice.h"

namespace neckline::testing {
namespace {

class LongTable : public Lattice {
 protected:
  /// `clock(stage)` gives the cells before those of the point.
  void write_all(const std::string& header, const std::function<std::string(int)>& clock, bool shuffled = false) {
    std::vector<std::pair<double, std::string>> rows;
    Random random(1);
    for (int row = 0; row < kPoints * (kLastStage + 1); ++row) {
      const Node n = node(row % kPoints, row / kPoints);
      rows.emplace_back(shuffled ? random.uniform() : row,
                        text("{},{},{},{:.4f},0\n", clock(n.stage), n.x, n.y, 0.05 * n.stage * n.x));
    }
    std::ranges::sort(rows);
    content_ = header + ",x0,y0,u,v\n";
    for (const auto& [place, row] : rows) content_ += row;
    scratch_.write("results.csv", content_);
  }

  std::string content_;
};

TEST_F(LongTable, IsSplitByItsStageOrTimeInAnyOrderOfRows) {
  scratch_.write("notes.txt", "Painted on Monday\n");
  for (const bool shuffled : {false, true}) {
    write_all("frame", [](int stage) { return text("{}", 10 * stage); }, shuffled);
    EXPECT_THAT(open()->recording().numbers, ::testing::ElementsAre(0, 10, 20, 30, 40, 50));
    EXPECT_THAT(io::open_source(scratch_ / "results.csv", {})->read(2).position[0], is_at(-6.6, -5));
    write_all("time [ms],travel", [](int stage) { return text("{},{}", 500 * stage, stage); }, shuffled);
    EXPECT_THAT(open()->recording().time_s, ::testing::ElementsAre(0, 0.5, 1, 1.5, 2, 2.5));
    EXPECT_THAT(open()->recording().travel_mm, ::testing::ElementsAre(0, 1, 2, 3, 4, 5));
    EXPECT_THAT(open()->read(5).position[0], is_at(-7.5, -5));
  }
}

TEST_F(LongTable, KeepsStagesApartThatHaveOneTime) {
  write_all("frame,time", [](int stage) { return text("{},{}", stage, stage / 2); });
  EXPECT_EQ(open()->recording().stages, 6);
  EXPECT_THAT(open()->recording().assumptions, notes("the time does not rise"));
}

TEST_F(LongTable, NamesTheLineOfABadRow) {
  write_all("frame", [](int stage) { return text("{}", stage); });
  scratch_.write("results.csv", content_ + ",1,1,0,0\n");
  EXPECT_THAT(opening(), refuses("results.csv:3152: this row does not say to which stage"));
  scratch_.write("results.csv", content_ + "1,1,1,9,0\n");
  EXPECT_THAT(opening(), refuses("results.csv:3152: this point is on line"));
}

}  // namespace
}  // namespace neckline::testing
