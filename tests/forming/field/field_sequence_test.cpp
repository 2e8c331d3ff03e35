#include "engine/base/random.h"
#include "forming/field/crack.h"
#include "forming/neck/window.h"
#include "stats/summary.h"
#include "tests/support/scratch.h"
#include "tests/support/strip.h"

namespace neckline::testing {
namespace {

using namespace forming;

void expect_everywhere(const Image& image, double value, double tolerance) {
  EXPECT_NEAR(stats::percentile(image.values, 0), value, tolerance);
  EXPECT_NEAR(stats::percentile(image.values, 100), value, tolerance);
}

TEST(MaterialGrid, GivesTrueStrainsWhateverTheRigidMotionOrScatter) {
  Random random(5);
  for (int round = 0; round < 20; ++round) {
    const double major = random.uniform(0.1, 0.8), minor = random.uniform(-0.4, 0.1), axis = random.uniform(0, 3);
    const double turn = random.uniform(0, 6), tilt = random.uniform(0, 3);
    const FieldSequence fields = fields_of(2, [&](double x, double y, int stage) {
      const double scattered_x = x + 0.08 * std::sin(91 * y + 17 * x), scattered_y = y + 0.08 * std::cos(53 * x);
      const double u = std::exp(stage * major) * (std::cos(axis) * scattered_x + std::sin(axis) * scattered_y);
      const double v = std::exp(stage * minor) * (std::cos(axis) * scattered_y - std::sin(axis) * scattered_x);
      const double a = std::cos(stage * turn) * u - std::sin(stage * turn) * v,
                   b = std::sin(stage * turn) * u + std::cos(stage * turn) * v;
      return point(40 * stage + a, std::cos(tilt + stage) * b, std::sin(tilt + stage) * b - 7);
    });
    expect_everywhere(fields.measured(1)->major, major, 1e-4);
    expect_everywhere(fields.measured(1)->minor, minor, 1e-4);
  }
}

TEST(MaterialGrid, BendingAloneIsNoStrain) {
  const FieldSequence fields = fields_of(2, [](double x, double y, int stage) {
    return stage == 0 ? point(x, y) : point(50 * std::sin(x / 50), y, 50 * std::cos(x / 50));
  });
  expect_everywhere(fields.measured(1)->thinning(), 0, 1e-4);
}

TEST(MaterialGrid, RefusesAStrayPointInsteadOfAHugeGrid) {
  const auto stray = [](double x, double y, int) { return x == 0 && y == 0 ? point(1e5, 1e5) : point(x, y); };
  EXPECT_THAT([&] { fields_of(1, stray); }, refuses("the limit is"));
}

TEST(FieldSequence, FillsShortGapsInTimeAndLastingHolesFromAround) {
  const FieldSequence fields = fields_of(20, [](double x, double y, int stage) {
    const bool flake = std::hypot(x - 5, y) < 2 && stage >= 4 && stage <= 7, dead = x == -5 && y == 0 && stage > 0;
    return flake || dead ? io::kLostPoint : point(x * std::exp(0.01 * stage), y);
  });
  const auto missing = [](const Image& image) {
    return std::ranges::count_if(image.values, [](float value) { return std::isnan(value); });
  };
  EXPECT_GT(missing(fields.measured(5)->major), 30);
  EXPECT_EQ(missing(fields.filled(5)->major), 0);
  expect_everywhere(fields.filled(5)->major, 0.05, 1e-5);
}

TEST(FieldSequence, KeepsOnlyAWindowOfStages) {
  const FieldSequence fields(std::make_shared<Motion>(60, necking_strip), {.threads = 3, .window_bytes = 1});
  const std::weak_ptr<const StrainField> first = fields.measured(0);
  EXPECT_FALSE(first.expired());
  for (int stage = 1; stage < 60; ++stage) EXPECT_GT(fields.measured(stage)->valid_points, 0);
  EXPECT_TRUE(first.expired());
}

}  // namespace
}  // namespace neckline::testing
