// On pictures whose answer is known. tests/oracles/compare_stages.py compares with scikit-image.

#include "stats/texture.h"

#include <gmock/gmock.h>

namespace neckline::stats {
namespace {

constexpr int kMiddle = 4 * 9 + 4;

Picture ramp(float per_column, float per_row) {
  Picture picture{9, 9};
  for (int row = 0; row < 9; ++row) {
    for (int column = 0; column < 9; ++column)
      picture.values.push_back(per_column * static_cast<float>(column) + per_row * static_cast<float>(row));
  }
  return picture;
}

TEST(Texture, GradientsOfARamp) {
  const Picture picture = ramp(-3, -4);
  EXPECT_FLOAT_EQ(sobel_magnitude(picture).values[kMiddle], 10 / std::sqrt(2.0F));
  EXPECT_EQ(Gradients(picture).votes(5, true).bin[kMiddle], 233 / 5);
  std::vector<float> histogram, wanted(18);
  Gradients(picture).votes(10, false).count({1, 2, 3, 4}, histogram);
  wanted[53 / 10] = 10;
  EXPECT_EQ(histogram, wanted);
}

TEST(Texture, OnlyTheInvariantPatternSurvivesATurn) {
  const auto bin = [](const Picture& picture, bool invariant) {
    return BinaryPatterns(picture, 3, 16).votes(invariant, false).bin[kMiddle];
  };
  EXPECT_EQ(bin(ramp(1, 0.1F), true), 8);
  EXPECT_EQ(bin(ramp(-0.1F, 1), true), 8);
  EXPECT_EQ(bin(ramp(-0.1F, 1), false) - bin(ramp(1, 0.1F), false), 4);
  EXPECT_EQ(bin(ramp(0, 0), true), 16);
  EXPECT_NEAR(BinaryPatterns(ramp(2, 0), 3, 16).votes(false, true).weight[kMiddle], 36 / 2.0, 1e-3);
}

TEST(Texture, EvennessOfARamp) {
  std::vector<float> figures;
  describe_evenness(ramp(1, 9), {0, 0, 9, 9}, figures);
  EXPECT_THAT(figures, ::testing::Pointwise(::testing::FloatNear(1e-3F),
                                            std::vector<float>{40, 6560 / 12.0F, 0, 1.8F, 40, 0, 80, 9 / 81.0F,
                                                               1 / 81.0F, 1 / 9.0F}));
}

}  // namespace
}  // namespace neckline::stats
