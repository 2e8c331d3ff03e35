#include "forming/neck/window.h"
#include "forming/field/filling.h"
#include "forming/field/region.h"
#include "tests/support/motion.h"
#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

using namespace forming;

TEST(Window, PadsANarrowSpecimenWithoutAnEdge) {
  Image strip = Window(72, {5, 50}, {1, 1}, 0).crop(Image(11, 100, 0.7F));
  EXPECT_TRUE(std::isnan(strip[0]));
  extend_outward(strip);
  EXPECT_THAT(strip.values, ::testing::Each(::testing::FloatNear(0.7F, 1e-5F)));
}

TEST(Window, MapsItsPixelsBackToTheirNodes) {
  Image field(100, 100, 0);
  const Region spot{40 * 100 + 60, 40 * 100 + 61, 41 * 100 + 60, 41 * 100 + 61};
  for (const int node : spot) field[node] = 1;
  const Window window(72, {50, 50}, {0.4, 0.6}, 1.0);
  EXPECT_EQ(window.nodes_in(parts_above(window.crop(field), 0.5F).at(0), field), spot);
}

}  // namespace
}  // namespace neckline::testing
