#include "engine/base/random.h"
#include "forming/field/crack.h"
#include "tests/support/scratch.h"
#include "tests/support/strip.h"

namespace neckline::testing {
namespace {

using namespace forming;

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

/// Glare or a false match at a random place and time, in a strip that cracks after stage 75.
Motion::Law disturbed_strip(Random random) {
  const double centre = random.uniform(-12, 12), radius = random.uniform(0.8, 2.5),
               slip = random.uniform(0.15, 0.5);
  const int first = 5 + random.below(50), end = first + 1 + random.below(8);
  const bool glare = random.chance(0.5);
  return [=](double x, double y, int stage) {
    if (stage > 75 && std::abs(x - 3) < 1) return io::kLostPoint;
    io::Point place = necking_strip(x, y, std::min(stage, 75));
    if (stage < first || stage >= end || std::hypot(x - centre, y) > radius) return place;
    place[0] += static_cast<float>(slip);
    return glare ? io::kLostPoint : place;
  };
}

TEST(Tracker, ProvesOnlyTheCrackAndTrustsAllPointsAgainAfterAFault) {
  for (int seed = 0; seed < 30; ++seed) {
    const FieldSequence fields = fields_of(80, disturbed_strip(Random(seed)));
    Tracker tracker(fields.measured(0), 0, 0.5);
    for (int stage = 1; stage < 80; ++stage) {
      const Region false_nodes = tracker.push(fields.measured(stage), stage);
      if (stage == 70) {
        EXPECT_THAT(false_nodes, ::testing::IsEmpty()) << seed;
      }
      if (stage != 77) {
        EXPECT_EQ(tracker.state() == SheetState::cracked, stage > 77) << seed << ' ' << stage;
      }
    }
    EXPECT_EQ(tracker.ending().last_valid_stage, 75) << seed;
  }
}

/// Loses its points from `first` on, along a line that grows by `mm_per_stage` each way.
bool in_tear(double x, double y, int stage, int first, double mm_per_stage) {
  return stage >= first && std::abs(x - 3.25) < 0.5 && std::abs(y) <= 0.5 + mm_per_stage * (stage - first);
}

TEST(Crack, ThatRunsSlowlyIsDatedAtItsFirstStage) {
  // Before stage 60 the whole sheet strains on, and after it only the neck.
  for (const int first : {40, 56, 66, 72}) {
    for (const double mm_per_stage : {0.25, 0.5, 1.0}) {
      const int last = std::min(first + 6, 78);
      FieldSequence fields = fields_of(last + 4, [=](double x, double y, int stage) {
        const int now = std::min(stage, last);
        return in_tear(x, y, now, first, mm_per_stage) ? io::kLostPoint : necking_strip(x, y, now);
      });
      const Ending ending = find_crack(fields);
      EXPECT_TRUE(ending.cracked) << first << ' ' << mm_per_stage;
      EXPECT_EQ(ending.last_valid_stage, first - 1) << mm_per_stage;
    }
  }
}

TEST(Crack, IsNotSheetThatLeavesTheImage) {
  FieldSequence fields = fields_of(80, [](double x, double y, int stage) {
    const io::Point place = necking_strip(x, y, stage);
    return place[0] < -15.2 ? io::kLostPoint : place;
  });
  EXPECT_FALSE(find_crack(fields).cracked);
}

TEST(Tracker, NeedsTwoStagesToProveACrackOrToCancelIt) {
  // After the crack, one stage shows the whole sheet again, or a sheet that has strained everywhere.
  for (const int false_stage : {77, 78, 79, 82}) {
    for (const bool whole : {false, true}) {
      FieldSequence fields = fields_of(83, [=](double x, double y, int stage) {
        if (stage > 75 && std::abs(x - 3) < 1 && !(whole && stage == false_stage)) return io::kLostPoint;
        io::Point place = necking_strip(x, y, std::min(stage, 75));
        place[0] *= stage == false_stage && !whole ? 1.02F : 1;
        return place;
      });
      const Ending ending = find_crack(fields);
      EXPECT_TRUE(ending.cracked) << false_stage << whole;
      EXPECT_EQ(ending.last_valid_stage, 75) << false_stage << whole;
    }
  }
  // Paint flakes off while the stages lie far apart, and the next stage is frozen.
  const FieldSequence fields = fields_of(12, [](double x, double y, int stage) {
    return stage > 6 && std::hypot(x, y) < 2 ? io::kLostPoint : necking_strip(x, y, 5 * (stage == 8 ? 7 : stage));
  });
  Tracker tracker(fields.measured(0), 0, 0.5);
  for (int stage = 1; stage < 12; ++stage) {
    tracker.push(fields.measured(stage), stage);
    EXPECT_NE(tracker.state(), SheetState::cracked) << stage;
  }
}

TEST(Tracker, LeavesOutFrozenStages) {
  FieldSequence fields = fields_of(
      80, [](double x, double y, int stage) { return necking_strip(x, y, stage > 65 && stage < 78 ? 65 : stage); });
  EXPECT_EQ(find_crack(fields).last_valid_stage, 79);
  fields.cut_after(79);
  const auto peak_at = [&](int stage) { return std::ranges::max(fields.filled(stage)->major.values); };
  EXPECT_NEAR(peak_at(71), std::lerp(peak_at(65), peak_at(78), 6.0 / 13), 1e-4);
}

TEST(Tracker, TakesNoLongStepForAKnock) {
  // A full blank strains both ways, and ever faster. The stages between the early ones and the last are left out.
  for (const auto& [early, timed] : {std::pair{1, false}, {1, true}, {3, true}}) {
    const auto time_of = [=](int stage) { return stage <= early ? 6.0 + stage : 30 + 0.1 * stage; };
    const FieldSequence fields = fields_of(20, [=](double x, double y, int stage) {
      const double stretch = stage == 0 ? 1 : std::exp(0.02 + 1e-5 * std::pow(time_of(stage), 3));
      return point(stretch * x, stretch * y);
    });
    Tracker tracker(fields.measured(0), -30, 0.5);
    for (int stage = 1; stage < 20; ++stage) tracker.push(fields.measured(stage), timed ? time_of(stage) : stage);
    EXPECT_EQ(tracker.ending().last_valid_stage, 19) << early << timed;
  }
}

TEST(Tracker, TakesNoMissingFilesForAKnock) {
  const std::vector<double> numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 20, 21, 22};
  const auto full_blank = std::make_shared<Motion>(numbers.size(), [&](double x, double y, int stage) {
    return point(std::exp(0.005 * numbers[stage]) * x, std::exp(0.005 * numbers[stage]) * y);
  });
  full_blank->number_stages(numbers);
  FieldSequence fields(full_blank);
  EXPECT_EQ(find_crack(fields).last_valid_stage, 12);
}

TEST(Tracker, TellsAKnockFromAChangeOfSpeed) {
  Random random(1);
  for (int draw = 0; draw < 40; ++draw) {
    // The knock may well be smaller than a step of the sheet.
    const double step = random.uniform(0.01, 0.02), ratio = random.uniform(-0.5, 0),
                 knock = (random.chance(0.5) ? 1 : -1) * random.uniform(0.003, 0.008),
                 speed = random.uniform(0.2, 3);
    const int first = 12 + random.below(6);
    const auto last_valid = [&](double jump, double later_speed) {
      FieldSequence fields = fields_of(20, [&](double x, double y, int stage) {
        const int since = std::max(stage + 1 - first, 0);
        const double major = step * (stage + (later_speed - 1) * since), shift = since > 0 ? jump : 0;
        return point(std::exp(major + shift) * x, std::exp(ratio * major + shift) * y);
      });
      return find_crack(fields).last_valid_stage;
    };
    EXPECT_EQ(last_valid(knock, 1), first - 1) << draw;
    EXPECT_EQ(last_valid(0, speed), 19) << draw;
  }
}

TEST(Tracker, DoesNotTakeTheReturnOfASmallErrorForASlip) {
  // The first point returns in the very step in which a patch elsewhere slips.
  const FieldSequence fields = fields_of(30, [](double x, double y, int stage) {
    io::Point place = necking_strip(x, y, stage);
    if (stage == 19 && x == 5 && y == 0) place[0] += 0.05F;
    if (stage == 20 && std::hypot(x + 8, y) < 1.1) place[0] += 0.3F;
    return place;
  });
  Tracker tracker(fields.measured(0), 0, 0.5);
  for (int stage = 1; stage < 30; ++stage)
    EXPECT_EQ(tracker.push(fields.measured(stage), stage).empty(), stage != 20) << stage;
}

TEST(Tracker, TakesACrackBackWhenTheSheetStrainsOn) {
  // The press stops under glare, and goes on.
  const FieldSequence fields = fields_of(50, [](double x, double y, int stage) {
    if (stage > 30 && std::hypot(x, y) < 2) return io::kLostPoint;
    return necking_strip(x, y, stage - std::clamp(stage - 30, 0, 10));
  });
  Tracker tracker(fields.measured(0), 0, 0.5);
  for (int stage = 1; stage <= 40; ++stage) tracker.push(fields.measured(stage), stage);
  EXPECT_EQ(tracker.state(), SheetState::cracked);
  for (int stage = 41; stage < 50; ++stage) tracker.push(fields.measured(stage), stage);
  EXPECT_EQ(tracker.state(), SheetState::whole);
  EXPECT_FALSE(tracker.ending().cracked);
}

}  // namespace
}  // namespace neckline::testing
