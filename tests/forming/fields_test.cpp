#include "engine/base/random.h"
#include "forming/field/crack.h"
#include "forming/field/filling.h"
#include "forming/field/region.h"
#include "forming/neck/core.h"
#include "forming/neck/window.h"
#include "stats/summary.h"
#include "tests/support/motion.h"
#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

using namespace forming;

FieldSequence fields_of(int stages, const Motion::Law& law) {
  return FieldSequence(std::make_shared<Motion>(stages, law));
}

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

TEST(FieldSequence, KeepsOnlyAWindowOfStages) {
  const FieldSequence fields(std::make_shared<Motion>(60, necking_strip), {.threads = 3, .window_bytes = 1});
  const std::weak_ptr<const StrainField> first = fields.measured(0);
  EXPECT_FALSE(first.expired());
  for (int stage = 1; stage < 60; ++stage) EXPECT_GT(fields.measured(stage)->valid_points, 0);
  EXPECT_TRUE(first.expired());
}

struct CrackCase {
  const char* name;
  /// Whether a point is lost, and how far it is off.
  std::function<bool(double x, double y, int stage)> lost;
  std::function<double(double x, double y, int stage)> offset;
  int last_valid;
};

TEST(Crack, IsToldFromPassingFaults) {
  const auto none = [](double, double, int) { return 0; };
  const auto opens = [](double x, double, int stage) { return stage > 75 && x > 3 ? 1.0 : 0.0; };
  for (const CrackCase& c : std::initializer_list<CrackCase>{
           {"whole", none, none, 79},
           {"opens with all its points", none, opens, 75},
           {"blind, then false strains", [](double x, double, int stage) { return stage == 76 && x < 10; }, opens,
            75},
           {"points vanish in the neck",
            [](double x, double, int stage) { return stage > 75 && std::abs(x - 3) < 0.6; }, none, 75},
           {"all points vanish", [](double, double, int stage) { return stage > 75; }, none, 75},
           {"one blind stage", [](double, double, int stage) { return stage == 70; }, none, 79},
           {"a gap in the neck closes",
            [](double x, double, int stage) { return stage / 2 == 35 && std::abs(x - 3) < 0.6; }, none, 79},
           {"paint flakes off early",
            [](double x, double y, int stage) { return stage > 20 && std::hypot(x, y) < 2; }, none, 79},
           {"paint flakes off beside the neck",
            [](double x, double y, int stage) { return stage > 75 && std::hypot(x + 8, y) < 2; }, none, 79},
           {"one false stage", none, [](double x, double, int stage) { return stage == 40 && x > 3 ? 1.0 : 0.0; },
            79},
           {"a lasting outlier", none,
            [](double x, double y, int stage) { return stage > 40 && x == -6 && y == 0 ? 0.5 : 0.0; }, 79}}) {
    FieldSequence fields = fields_of(80, [&](double x, double y, int stage) {
      io::Point position = c.lost(x, y, stage) ? io::kLostPoint : necking_strip(x, y, stage);
      position[0] += static_cast<float>(c.offset(x, y, stage));
      return position;
    });
    const Ending ending = find_crack(fields);
    EXPECT_EQ(ending.last_valid_stage, c.last_valid) << c.name;
    EXPECT_EQ(ending.cracked, c.last_valid < 79) << c.name;
  }
}

TEST(NeckCore, FindsAnInclinedBandDespiteALargerOutlier) {
  constexpr double kAngle = 0.6;
  Image increment(80, 60);
  for (int pixel = 0; pixel < increment.size(); ++pixel) {
    const double x = increment.spot(pixel).x - 50, y = increment.spot(pixel).y - 25;
    const double across = y * std::cos(kAngle) - x * std::sin(kAngle),
                 along = x * std::cos(kAngle) + y * std::sin(kAngle);
    increment[pixel] = static_cast<float>(0.25 + 0.75 * std::exp(-across * across / 8 - along * along / 900));
  }
  increment[10 * 80 + 10] = 20;
  const NeckCore core = find_core(increment, 0.5);
  EXPECT_EQ(core.nodes.size(), 18);
  EXPECT_LT(std::hypot(core.centre.x - 50, core.centre.y - 25), 0.5);
  EXPECT_NEAR(core.angle_rad, kAngle, 0.06);
}

TEST(NeckCore, IsTheFastestPatchThoughAWiderOneHasAHigherMedian) {
  Image increment(80, 60);
  for (int pixel = 0; pixel < increment.size(); ++pixel) {
    const auto [x, y] = increment.spot(pixel);
    const double sharp = 1.5 * std::exp(-std::pow(x - 20, 2) / 2), wide = std::exp(-std::pow(x - 60, 2) / 50);
    increment[pixel] = static_cast<float>((sharp + wide) * std::exp(-std::pow(y - 30, 2) / 900));
  }
  ASSERT_EQ(increment.spot(highest_pixel(despeckled(increment))).x, 60);
  EXPECT_NEAR(find_core(increment, 0.5).centre.x, 20, 0.1);
}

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
