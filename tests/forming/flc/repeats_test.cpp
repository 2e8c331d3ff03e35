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
using ::testing::HasSubstr;
using Names = std::vector<std::string>;

class Repeats : public ::testing::Test {
 protected:
  void add(const std::string& name, int repeat, double ratio) const {
    io::write_sequence(scratch_ / (name + ".nkseq"), strip_repeat(repeat, ratio));
  }
  [[nodiscard]] std::vector<SpecimenResult> evaluated(EvaluationOptions options = {}) const {
    options.methods = {kLineFit};
    return evaluate(open_campaign(scratch_.path(), {.thickness_mm = 1.2}), {{}}, options);
  }

  Scratch scratch_;
};

TEST_F(Repeats, UnlikePathsAreNeverAveraged) {
  add("A-1", 0, -0.3);
  add("A-2", 0, -0.26);
  add("A-3", 0, 0);
  add("B-1", 0, 0.1);
  add("B-2", 0, 0.4);
  scratch_.write("campaign.toml", "[specimens.A-3]\nkeep = true");
  const std::vector<SpecimenResult> results = evaluated();
  const Curve curve = limit_curve(records_of(results), kLineFit);
  ASSERT_EQ(curve.size(), 1);
  EXPECT_EQ(curve[0].specimens, 2);
  EXPECT_NEAR(curve[0].minor, -0.28 * 0.24, 0.003);
  EXPECT_THAT(results[2].left_out, HasSubstr("unlike that of A-1"));
  EXPECT_THAT(results[3].left_out, HasSubstr("unlike that of B-2"));
}

TEST_F(Repeats, ACopyIsNoneUnderAnyName) {
  add("A-1", 1, -0.3);
  add("A-2", 2, -0.3);
  add("B-1", 1, 0);
  add("B-1 - Copy", 1, 0);
  add("A-3", 1, 0);
  add("Odd-1", 2, -0.3);
  const std::vector<SpecimenResult> results = evaluated();
  Names counted;
  for (const SpecimenResult& result : results) {
    if (result.left_out.empty()) counted.push_back(result.entry.name);
  }
  EXPECT_THAT(counted, ElementsAre("A-1", "A-2", "B-1"));
  EXPECT_THAT(results.back().left_out, HasSubstr("a copy of A-2"));
}

TEST_F(Repeats, OneNumericErrorLeavesTheOthers) {
  add("A-1", 1, 0);
  add("A-2", 2, 0);
  const std::vector<SpecimenResult> results = evaluated({.also = [](const Specimen&, SpecimenResult& result) {
    if (result.entry.name == "A-1") throw NumericError("it diverged");
  }});
  EXPECT_EQ(results[0].error, "it diverged");
  EXPECT_NEAR(results[1].answer().limit.major, 0.24, 0.01);
  const auto lose_device = [](const Specimen&, SpecimenResult&) { throw DeviceError("the GPU is gone"); };
  EXPECT_THAT([&] { std::ignore = evaluated({.also = lose_device}); }, refuses<DeviceError>("gone"));
}

}  // namespace
}  // namespace neckline::testing
