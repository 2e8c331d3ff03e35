#include "apps/job/keys.h"

#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

struct Table {
  Table() {
    keys.required("input", input, "");
    keys.option("-t,--thickness", thickness, "");
    keys.count("--threads", threads, 0, 8, "");
    keys.choice("--device", device, {"cpu", "cuda"}, "");
    keys.list("--widths", widths, "");
    keys.flag("--smooth", smooth, "");
  }

  job::Keys keys{"flc"};
  std::string input, device;
  std::optional<double> thickness;
  std::optional<bool> smooth;
  int threads = 0;
  std::vector<int> widths{30, 70};
};

TEST(Keys, FillTheirVariablesAndRecordTheCommand) {
  Table table;
  table.keys.apply(
      "dp800", std::vector<std::string>{"widths=20,40", "smooth=false", "thickness=1.2", "threads=2", "widths=60"});
  EXPECT_EQ(table.thickness, 1.2);
  EXPECT_EQ(table.smooth, false);
  EXPECT_EQ(table.threads, 2);
  EXPECT_THAT(table.widths, ::testing::ElementsAre(20, 40, 60));
  EXPECT_THAT(
      table.keys.recorder()(),
      ::testing::MatchesRegex("neckline flc dp800 --thickness 1.2 --widths .?20,40.? --widths 60 --smooth=false"));
}

TEST(Keys, NameTheSettingAndTheCause) {
  for (const auto& [settings, words] : std::initializer_list<std::pair<std::vector<std::string>, const char*>>{
           {{"thickness=1,2"}, "decimal point"},
           {{"thickness=nan"}, "must be a number"},
           {{"thickness"}, "has no value"},
           {{"thickness=1", "thickness=2"}, "more than once"},
           {{"thicknes=1"}, "--thickness"},
           {{"threads=9"}, "between 0 and 8"},
           {{"threads=1.5"}, "whole number"},
           {{"device=gpu"}, "one of cpu, cuda"},
           {{"smooth=maybe"}, "true or false"}})
    EXPECT_THAT([&given = settings] { Table().keys.apply("dp800", given); }, refuses<UsageError>(words));
}

}  // namespace
}  // namespace neckline::testing
