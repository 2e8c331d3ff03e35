// A strip that necks at 0.24 and cracks after stage 79, on a bad day in the lab.

#include "engine/base/random.h"
#include "engine/cpu/cpu_backend.h"
#include "forming/field/specimen_points.h"
#include "forming/methods/catalogue.h"
#include "forming/sim/simulation.h"
#include "tests/support/scratch.h"
#include "tests/support/strip.h"

namespace neckline::testing {
namespace {

using namespace forming;
using ::testing::Contains;
using ::testing::HasSubstr;

/// Changes a point, which lies undeformed at x and y.
using Damage = std::function<void(io::Point&, double x, double y, int stage)>;

Specimen damaged_strip(const Damage& damage, int last_valid = 79) {
  return strip(last_valid + 2, [=](double x, double y, int stage) {
    const bool in_crack = stage > last_valid && std::abs(x - 3) < 2;
    io::Point place = in_crack ? io::kLostPoint : necking_strip(x, y, std::min(stage, last_valid));
    damage(place, x, y, stage);
    return place;
  });
}

/// For the default method, and for the rule as it is measured.
class Mishaps : public ::testing::TestWithParam<const char*> {
 protected:
  [[nodiscard]] Onset answer(const Specimen& specimen) const {
    return method_named(GetParam()).on_field(specimen, {.network = &model_}, Random(1)).onset;
  }

 private:
  ThreadPool pool_{1};
  engine::CpuBackend backend_{pool_};
  LoadedModel model_{backend_, nn::load_model(NECKLINE_SOURCE_DIR "/weights/network.safetensors"), kRateRecipe};
};
INSTANTIATE_TEST_SUITE_P(Methods, Mishaps, ::testing::Values(kNetwork, kRateRatio),
                         [](const auto& test) { return test.param; });

Damage lost(double centre_x, double radius, int first, int last) {
  return [=](io::Point& place, double x, double y, int stage) {
    if (stage >= first && stage <= last && std::hypot(x - centre_x, y) < radius) place = io::kLostPoint;
  };
}

Damage shifted(double centre_x, double radius, int first, int last, int axis = 0) {
  return [=](io::Point& place, double x, double y, int stage) {
    if (stage >= first && stage <= last && std::hypot(x - centre_x, y) < radius)
      place[axis] += axis == 2 ? 0.5F : 0.3F;
  };
}

TEST_P(Mishaps, LeaveTheCrackAndTheLimitWhereTheyAre) {
  const double clean = answer(damaged_strip(lost(0, 0, 0, 0))).limit.major;
  const Damage wall = [](io::Point& place, double x, double y, int) {
    if (x < -8) place = point(x, y);
  };
  const Damage stray = [](io::Point& place, double x, double y, int) {
    if (x == -15 && y == 0) place[0] -= 300;
  };
  for (const auto& [name, damage, note] : std::initializer_list<std::tuple<const char*, Damage, const char*>>{
           {"a patch slips far away", shifted(-9, 1.1, 50, 80), "strain jumped"},
           {"a patch slips on a flank and returns", shifted(5.5, 1.1, 30, 34), "strain jumped"},
           {"a patch jumps towards the cameras in the last stage", shifted(-9, 1.1, 79, 80, 2), "strain jumped"},
           {"a point is off in the last stage", shifted(5.5, 0.3, 79, 80), "disagreed with their neighbours"},
           {"glare on the neck", lost(3, 1.6, 68, 75), nullptr},
           {"the outline wears away",
            [](io::Point& place, double, double y, int stage) {
              place = stage > 3 && y > 6.7 ? io::kLostPoint : place;
            },
            nullptr},
           {"a wall", wall, "stand still"},
           {"a stray point", stray, "far from all others"}}) {
    const Specimen specimen = damaged_strip(damage);
    EXPECT_EQ(specimen.last(), 79) << name;
    EXPECT_TRUE(specimen.ending.cracked) << name;
    EXPECT_NEAR(answer(specimen).limit.major, clean, 0.003) << name;
    EXPECT_LT(specimen.fields.grid().width(), 62) << name;
    if (note != nullptr) {
      EXPECT_THAT(specimen.assumptions, Contains(HasSubstr(note))) << name;
    }
  }
}

TEST(Walls, AreLeftOutHoweverNarrow) {
  Random random(1);
  for (int draw = 0; draw < 20; ++draw) {
    // A piece of the edge sticks to the background. The middle of the strip hardly moves either.
    const double stretch = random.uniform(0.1, 0.4), ratio = random.uniform(-0.5, 1), from = random.uniform(5, 9),
                 to = from + random.uniform(1, 6), edge = random.uniform(6, 7.4);
    const auto on_wall = [&](double x, double y) { return x > from && x < to && y > edge; };
    for (const bool with_wall : {false, true}) {
      const auto whole = std::make_shared<Motion>(3, [&](double x, double y, int stage) {
        const double major = with_wall && on_wall(x, y) ? 0 : stretch * stage;
        return point(std::exp(major) * x, std::exp(ratio * major) * y);
      });
      std::vector<io::Point> sheet = whole->recording().reference;
      std::erase_if(sheet, [&](const io::Point& place) { return with_wall && on_wall(place[0], place[1]); });
      const std::vector<io::Point> kept = specimen_points(whole)->recording().reference;
      EXPECT_EQ(kept, sheet) << draw << with_wall;
    }
  }
}

TEST_P(Mishaps, DropNoPointOfASharpInclinedNeck) {
  const Specimen specimen = strip(81, [](double x, double y, int stage) {
    const double cosine = std::cos(0.39), sine = std::sin(0.39);
    return necking_strip(cosine * x + sine * y, cosine * y - sine * x, stage);
  });
  EXPECT_EQ(specimen.fields.summary(80).outliers, 0);
}

TEST_P(Mishaps, AFlakeOnTheNeckIsNoFracture) {
  const Specimen specimen = damaged_strip(lost(3, 2, 40, 80));
  EXPECT_FALSE(specimen.ending.cracked);
  EXPECT_EQ(specimen.last(), 39);
  EXPECT_EQ(answer(specimen).status, Status::invalid);
  EXPECT_THAT(answer(specimen).reason, HasSubstr("after stage 39"));
}

TEST_P(Mishaps, TheCoreIsTheNeckThatCracks) {
  // A second neck at x = -8 mm is slightly faster.
  const Specimen specimen = damaged_strip([](io::Point& place, double x, double y, int stage) {
    const int now = std::min(stage, 79);
    place[0] += 1.1F * (necking_strip(x + 11, y, now)[0] - necking_strip(x + 11, y, std::min(now, 60))[0]);
  });
  EXPECT_NEAR(specimen.fields.grid().position_of(specimen.core.centre)[0], 3, 0.5);
  EXPECT_EQ(answer(specimen).status, Status::necked);
}

TEST_P(Mishaps, AnExportThatEndsBeforeTheCrackSaysSoFirst) {
  EXPECT_THAT(answer(strip(55)).reason, ::testing::StartsWith("the recording ends without a crack"));
  EXPECT_THAT(strip(81).assumptions.at(0), ::testing::StartsWith("the recording ends without a crack"));
  EXPECT_THAT(damaged_strip(lost(0, 0, 0, 0)).assumptions, ::testing::Not(Contains(HasSubstr("without a crack"))));
}

TEST_P(Mishaps, GlareOverTheOnsetGivesNoLimit) {
  const Damage across = [](io::Point& place, double x, double, int stage) {
    if (stage >= 45 && stage <= 72 && std::abs(x - 3) < 1.6) place = io::kLostPoint;
  };
  EXPECT_THAT(answer(damaged_strip(across)).reason, HasSubstr("glare"));
}

TEST_P(Mishaps, ACrackWithoutANeckNeedsStagesThatWouldShowOne) {
  const auto every = [&](int steps) {
    const int last = 55 / steps;
    return answer({std::make_shared<Motion>(last + 2,
                                            [=](double x, double y, int stage) {
                                              return stage > last && std::abs(x - 3) < 2
                                                         ? io::kLostPoint
                                                         : necking_strip(x, y, steps * std::min(stage, last));
                                            }),
                   {.thickness_mm = 1, .punch_speed_mm_s = steps}});
  };
  EXPECT_EQ(every(1).status, Status::no_neck);
  EXPECT_EQ(every(5).status, Status::invalid);
  EXPECT_THAT(every(5).reason, HasSubstr("record faster"));
}

TEST_P(Mishaps, AChangeOfCalibrationNeverRaisesTheLimit) {
  const double clean = answer(damaged_strip(lost(0, 0, 0, 0))).limit.major;
  for (const auto& [first, scale] : {std::pair{20, 1.03F}, {45, 0.97F}, {58, 1.02F}, {78, 1.2F}}) {
    const Specimen specimen = damaged_strip([=](io::Point& place, double, double, int stage) {
      for (float& coordinate : place) coordinate *= stage >= first ? scale : 1;
    });
    const Onset onset = answer(specimen);
    EXPECT_EQ(specimen.last(), first - 1);
    EXPECT_TRUE(onset.status == Status::invalid || std::abs(onset.limit.major - clean) < 0.005) << first;
  }
}

TEST_P(Mishaps, FrozenStagesBeforeTheCrackGiveNoFractureLimit) {
  const Specimen specimen = strip(81, [](double x, double y, int stage) {
    if (stage < 80) return necking_strip(x, y, std::min(stage, 45));
    return std::abs(x - 3) < 2 ? io::kLostPoint : necking_strip(x, y, 79);
  });
  EXPECT_EQ(answer(specimen).status, Status::invalid);
}

TEST_P(Mishaps, AFilterShowsInTheNoise) {
  const auto surface =
      solve({.sheet = published_sheets()[2].sheet, .rig = {.width_mm = 30, .mesh_mm = 1.5}}, Random(1));
  const auto seen = [&](Camera camera) {
    return Specimen(std::make_shared<VirtualDic>(surface, camera, Random(2)), {});
  };
  const Specimen plain = seen({}), smooth = seen({.smoothing_mm = 1.5});
  EXPECT_LT(plain.quality.smoothing_mm, 0.3);
  EXPECT_NEAR(smooth.quality.smoothing_mm, 1.5, 0.4);
  EXPECT_EQ(answer(plain).status, Status::necked);
  EXPECT_THAT(answer(smooth).reason, HasSubstr("without a filter"));
  EXPECT_THAT(smooth.assumptions, Contains(HasSubstr("too smooth")));
  // A short recording, or a slow and quiet one, shows its noise in only a few stages.
  for (const int stages : {11, 12, 13}) {
    EXPECT_LT(seen({.stages = stages}).quality.smoothing_mm, 0.4) << stages;
    EXPECT_NEAR(seen({.stages = stages, .smoothing_mm = 1.5}).quality.smoothing_mm, 1.5, 0.4) << stages;
  }
  EXPECT_GT(answer(seen({.spacing_mm = 1.1})).uncertainty, 0.006);
}

}  // namespace
}  // namespace neckline::testing
