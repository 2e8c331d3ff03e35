// Folders that hold more than one table for each stage.

#include "tests/io/lattice.h"

namespace neckline::testing {
namespace {

class Folders : public Lattice {
 protected:
  /// `name` has {0} for the stage and {1} for the quantity. The fourth point is lost from the second stage on.
  void write_matrices(const std::string& name, const std::array<std::string, 4>& quantities, char separator,
                      char decimal_mark, std::string_view line_end) const {
    for (int stage = 0; stage <= kLastStage; ++stage) {
      for (std::size_t quantity = 0; quantity < quantities.size(); ++quantity) {
        std::string content;
        for (int id = 0; id < kPoints; ++id) {
          const Node n = node(id, stage);
          const std::array values{n.x, n.y, id == 3 && stage > 0 ? NAN : 0.05 * stage * n.x,
                                  0.1 * stage - 0.01 * stage * n.y};
          std::string cell = text("{:.5f}", values.at(quantity));
          std::ranges::replace(cell, '.', decimal_mark);
          content += cell + ((id + 1) % kColumns == 0 ? std::string(line_end) : std::string(1, separator));
        }
        scratch_.write(text(fmt::runtime(name), stage, quantities.at(quantity)), content);
      }
    }
  }
};

TEST_F(Folders, MatchIdMatricesAreReadSideBySide) {
  write_matrices("img{0}_0.tif_{1}.csv", {"X[mm]", "Y[mm]", "U[mm]", "V[mm]"}, ';', ',', "\r\n");
  const auto source = open();
  EXPECT_EQ(source->recording().format, "MatchID matrices");
  EXPECT_EQ(source->recording().stages, kLastStage + 1);
  EXPECT_THAT(source->read(4).position[kColumns + 2], is_at(-6, -3.92));
  EXPECT_TRUE(io::is_lost(source->read(4).position[3]));

  const std::string name = "img4_0.tif_V[mm].csv", whole = scratch_.read(name);
  const auto reading = [&] { return source->read(4); };
  scratch_.write(name, whole.substr(0, whole.find('\n') + 20));
  EXPECT_THAT(reading, refuses("V[mm].csv:2: this row has 3 cells"));
  scratch_.write(name, whole.substr(0, whole.find('\n') + 1));
  EXPECT_THAT(reading, refuses("V[mm].csv: has 1 rows"));
  std::filesystem::remove(scratch_ / name);
  EXPECT_THAT(opening(), refuses("has no matrix of V[mm]"));
}

TEST_F(Folders, MatchIdMatricesAreReadFromAFolderEach) {
  write_matrices("{1}/a_{0}_0.tiff_{1}.csv", {"x_pic", "y_pic", "u", "v"}, ',', '.', ",\n");
  EXPECT_TRUE(open()->recording().in_pixels);
  EXPECT_THAT(open({.mm_per_px = 2})->read(4).position[kColumns + 2], is_at(-12, -7.84));
}

TEST_F(Folders, DisplacementsDoNotBorrowTheUnitOfScaledPlaces) {
  write_matrices("a{0}.tif_{1}.csv", {"X[mm]", "Y[mm]", "U", "V"}, ';', '.', ";\n");
  EXPECT_THAT(opening(), refuses("give --length-unit"));
  EXPECT_THAT(open({.length_unit = "mm"})->read(4).position[kColumns + 2], is_at(-6, -3.92));
}

TEST_F(Folders, TablesAlongALineOrOfOnePointAreLeftOutAndNamed) {
  const auto cells = [](const Node& n) { return std::vector{n.x, n.y, 0.05 * n.stage * n.x, 0.0}; };
  write("x,y,u,v", cells);
  for (int stage = 0; stage <= kLastStage; ++stage) {
    const auto on_line = [&](const Node& n) { return n.y == 1 ? cells(n) : std::vector<double>(); };
    scratch_.write(text("line_{}.txt", stage), table("x,y,u,v", on_line, stage));
  }
  scratch_.write("point.txt", "frame,x,y,u,v\n0,1,1,0,0\n1,1,1,0.1,0\n");
  for (const char* name : {"map_u.csv", "map_v.csv"}) scratch_.write(name, "0,0\n0,0\n");
  const io::Recording recording = open()->recording();
  EXPECT_EQ(recording.stages, kLastStage + 1);
  EXPECT_THAT(recording.assumptions, notes("the 6 files line_0.txt to line_5.txt are not stages"));
  EXPECT_THAT(recording.assumptions, notes("point.txt is not a stage"));
}

TEST_F(Folders, WhatCannotBeReadGetsAdviceThatFits) {
  using ::testing::HasSubstr;
  const auto without_encoding = ::testing::ThrowsMessage<InputError>(::testing::Not(HasSubstr("--encoding")));
  for (const char* name : {"only/0_u.csv", "only/0_v.csv"}) scratch_.write(name, "0,0\n0,0\n");
  EXPECT_THAT([&] { io::open_source(scratch_ / "only", {}); }, refuses("has no matrix of X"));
  scratch_.write("a.txt", "index  Exx  Eyy  Exy\n0 0 0 0\n1 0.1 0.1 0\n");
  EXPECT_THAT(opening(), refuses("has strains, but no positions"));
  scratch_.write("a.txt", "A;B\n0;0\n");
  EXPECT_THAT(opening(), ::testing::AllOf(refuses("--column"), without_encoding));
  scratch_.write("a.txt", std::string("\xFF\xFEx\0;\0y\0", 8));
  EXPECT_THAT(opening(), refuses("--encoding"));
  scratch_.write("a.mat", "MATLAB 5.0 MAT-file");
  EXPECT_THAT(opening(), ::testing::AllOf(refuses("a.mat: MATLAB files are not read"), without_encoding));
}

}  // namespace
}  // namespace neckline::testing
