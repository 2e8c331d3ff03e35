// Each kernel in each instruction set, against plain loops.

#include <gmock/gmock.h>

#include "stats/forest_kernels.h"
#include "stats/pattern_kernel.h"
#include "stats/percentile_kernel.h"
#include "tests/support/numbers.h"

namespace neckline::stats {
namespace {

TEST(StatsKernels, PercentilesAreThoseOfTheSortedValues) {
  for (const int count : {1, 2, 7, 16, 33, 1000}) {
    for (const float resolution : {1e-6F, 0.5F, 100.0F}) {
      std::vector<float> sorted = testing::normal_values(count, Random(count));
      for (float& value : sorted) value = std::round(value / resolution);
      std::vector<float> given = sorted;
      given.insert(given.begin() + count / 2, 3, NAN);
      std::ranges::sort(sorted);
      for (const double percent : {0.0, 0.25, 37.0, 50.0, 99.75, 100.0}) {
        const double rank = percent / 100 * (count - 1);
        const int below = static_cast<int>(rank);
        const float wanted =
            std::lerp(sorted[below], sorted[std::min(below + 1, count - 1)], static_cast<float>(rank - below));
        for (const InstructionSet set : supported_instruction_sets()) {
          std::vector<float> values = given;
          EXPECT_EQ(percentile_kernel(set)(values, percent), wanted)
              << name_of(set) << ' ' << count << ' ' << percent;
        }
      }
    }
  }
  std::vector<float> none(40, NAN);
  for (const InstructionSet set : supported_instruction_sets())
    EXPECT_TRUE(std::isnan(percentile_kernel(set)(none, 50)));
}

TEST(StatsKernels, AValueOnAnEdgeFallsIntoTheLowerBin) {
  std::vector<float> values{-1, 0, 0.5F, 1, 2, 2.5F};
  std::vector<int> wanted{0, 0, 1, 1, 2, 3};
  values.resize(kSideBySide);
  wanted.resize(kSideBySide);
  for (const InstructionSet set : supported_instruction_sets()) {
    std::vector<int> bins(kSideBySide, -1);
    forest_kernels(set).find_bins(std::vector<float>{0, 1, 2}, values, bins.data());
    EXPECT_EQ(bins, wanted);
  }
}

TEST(StatsKernels, TheBestCutIsTheFirstOfThePurest) {
  // Rows of class 3 lie in bins 20 to 29 and those of class 1 above 40, but only in features 9 and 10.
  constexpr int kRows = 31;
  std::vector<std::vector<Cell>> cells(11);
  std::vector<const Cell*> features;
  std::vector<Draw> draws;
  for (std::vector<Cell>& feature : cells) {
    for (int row = 0; row < kRows; ++row)
      feature.push_back((features.size() < 9 ? row % 3 : (row < 10 ? 20 : 31) + row) * kClasses +
                        (row < 10 ? 3 : 1));
    features.push_back(feature.data());
  }
  draws.reserve(kRows);
  for (int row = 0; row < kRows; ++row) draws.push_back({row, 2});
  for (const InstructionSet set : supported_instruction_sets()) {
    CountTable table{};
    const auto best_cut = forest_kernels(set).best_cut;
    EXPECT_THAT(best_cut(features, draws, {0, 42, 0, 20}, 1, table),
                ::testing::FieldsAre(62, 9, 29, Shares{0, 0, 0, 20}));
    EXPECT_THAT(table, ::testing::Each(0));
    EXPECT_EQ(best_cut(features, draws, {0, 42, 0, 20}, 21, table).left, (Shares{0, 2, 0, 20}));
    EXPECT_EQ(best_cut(features, draws, {0, 42, 0, 20}, 32, table).feature, -1);
  }
}

TEST(StatsKernels, PatternsAreAlikeInAllInstructionSets) {
  constexpr int kRow = 50, kCount = 21;
  const std::vector<float> picture = testing::normal_values(std::size_t{4} * kRow, Random(1));
  const float* centre = &picture[kRow + 1];
  const std::vector<CirclePlace> circle{{1, 0, 0}, {-kRow - 1, 0.3F, 0.3F}, {kRow, 0, 0}};
  std::vector<float> portable;
  for (const InstructionSet set : supported_instruction_sets()) {
    std::vector<int> patterns(kCount + kPatternSlack);
    std::vector<float> variances(patterns.size());
    pattern_kernel(set)(centre, kRow, kCount, circle, patterns.data(), variances.data());
    for (int i = 0; i < kCount; ++i)
      EXPECT_EQ(patterns[i] & 5, (centre[i + 1] >= centre[i] ? 1 : 0) + (centre[i + kRow] >= centre[i] ? 4 : 0));
    variances.resize(kCount);
    if (portable.empty()) portable = variances;
    EXPECT_EQ(variances, portable);
  }
}

}  // namespace
}  // namespace neckline::stats
