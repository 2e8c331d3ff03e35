#include "engine/base/random.h"
#include "tests/support/motion.h"
#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

using namespace forming;

TEST(Image, MedianFilterTakesTheMedianOfWhatIsThere) {
  Random random(2);
  Image image(23, 9);
  for (float& value : image.values) value = random.chance(0.05) ? NAN : static_cast<float>(random.normal());
  const Image filtered = median_filter(image), inner = without_rim(image);
  for (int pixel = 0; pixel < image.size(); ++pixel) {
    std::vector<float> patch{image[pixel]};
    image.for_neighbours(pixel, [&](int other) { patch.push_back(image[other]); });
    std::erase_if(patch, [](float value) { return std::isnan(value); });
    std::ranges::sort(patch);
    EXPECT_EQ(std::isnan(inner[pixel]), patch.size() < 9);
    EXPECT_TRUE(std::isnan(image[pixel]) ? std::isnan(filtered[pixel])
                                         : filtered[pixel] == patch[patch.size() / 2]);
  }
}

}  // namespace
}  // namespace neckline::testing
