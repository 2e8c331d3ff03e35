// The quick ways to sample fields and frames, against the plain ones.

#include <gmock/gmock.h>

#include "forming/field/filling.h"
#include "forming/field/sampling_kernel.h"
#include "forming/field/stencil_kernel.h"
#include "forming/methods/frames.h"
#include "nn/siamese_unet.h"
#include "tests/support/numbers.h"

namespace neckline::testing {
namespace {

using namespace forming;

TEST(Sampling, ManySpotsGiveWhatEachDoesAlone) {
  Image image(9, 7);
  image.values = normal_values(image.size(), Random(1));
  for (const int hole : {0, 20, 21, 30, 62}) image[hole] = NAN;
  std::vector<double> xs{NAN, 1e30, 8, -0.5, 2.5}, ys{1, 1, 6, 3, 2};
  for (Random random(2); xs.size() < 1003;) {
    xs.push_back(random.uniform(-2, 10));
    ys.push_back(random.uniform(-2, 8));
  }
  std::vector<float> wanted(xs.size()), got(xs.size());
  for (std::size_t i = 0; i < xs.size(); ++i) wanted[i] = sample(image, {xs[i], ys[i]});
  EXPECT_EQ(wanted[3], image.at(0, 3));
  for (const InstructionSet set : supported_instruction_sets()) {
    sampling_kernel(set)(image, xs, ys, got);
    EXPECT_THAT(got, ::testing::Pointwise(::testing::NanSensitiveFloatNear(0), wanted)) << name_of(set);
  }
}

TEST(Sampling, StencilsGiveTheTangentsDotProducts) {
  const std::vector<io::Point> points{{9, 9, 9}, io::kLostPoint, {10, 11, 12}, {9, 11, 8}};
  const std::vector<Stencil> stencils{
      {.taps = {{0, 0, -1, -1}, {2, 0, 1, 0}, {3, 0, 0, 1}}}, {}, {.taps = {{0}, {1}}}};
  for (const InstructionSet set : supported_instruction_sets()) {
    std::array<io::Gram, 3> grams;
    stencil_kernel(set)(stencils, points, grams);
    EXPECT_THAT(grams[0], ::testing::FieldsAre(14, 1, 5)) << name_of(set);
    EXPECT_TRUE(std::isnan(grams[1].xx) && std::isnan(grams[2].xx));
  }
}

TEST(Sampling, ImagesAreExtendedTogetherAsEachIsAlone) {
  std::vector<Image> images(5, Image(7, 6));
  for (int i = 0; i < std::ssize(images); ++i) {
    images[i][15] = static_cast<float>(i);
    // The last has another outline.
    images[i][i < 4 ? 17 : 40] = 10;
  }
  std::vector<Image> alone = images;
  extend_outward(images);
  EXPECT_EQ(images[2][16], 6);
  for (std::size_t i = 0; i < images.size(); ++i) {
    extend_outward(alone[i]);
    EXPECT_EQ(images[i].values, alone[i].values);
  }
}

TEST(Sampling, AMirroredFrameIsAMovedOne) {
  const nn::Frame frame = normal_values(std::size_t{3} * 8 * 8, Random(1));
  for (unsigned kind = 0; kind < 8; ++kind) {
    const nn::Pose pose{.mirror_x = (kind & 1U) != 0, .mirror_y = (kind & 2U) != 0, .transpose = (kind & 4U) != 0};
    nn::Frame moved(frame.size());
    engine::PosedImage(frame.data(), pose).render({.side = 8, .channels = nn::kInputChannels}, moved.data());
    EXPECT_EQ(nn::mirrored(frame, 8, pose), moved) << kind;
  }
}

}  // namespace
}  // namespace neckline::testing
