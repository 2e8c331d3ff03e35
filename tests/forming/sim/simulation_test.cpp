#include "forming/sim/simulation.h"
#include "forming/sim/raters.h"

#include <ranges>

#include "forming/sim/membrane_solver.h"
#include "forming/sim/random_draws.h"
#include "forming/sim/solid_solver.h"
#include "forming/specimen/specimen.h"
#include "forming/study/examples.h"
#include "stats/summary.h"
#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

using namespace forming;

const Sheet& dp800() { return published_sheets()[2].sheet; }

/// Major and minor strain, along and across the shaft, in the middle of a solver's surface.
std::array<double, 2> middle_strain(const Solver& solver, const std::vector<io::Point>& undeformed) {
  const std::vector<io::Point> now = solver.surface_at(solver.travel_mm());
  const int columns = solver.surface_columns(),
            middle = static_cast<int>(now.size()) / columns / 2 * columns + columns / 2;
  const auto strain = [&](int step) {
    const auto length = [&](const std::vector<io::Point>& nodes) {
      const io::Point &a = nodes[middle - step], &b = nodes[middle + step];
      return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
    };
    return std::log(length(now) / length(undeformed));
  };
  return {strain(1), strain(columns)};
}

template <class Kind = MembraneSolver>
std::array<double, 2> strain_after(const Sheet& sheet, Rig rig, double travel_mm) {
  rig.friction = rig.roughness = 0;
  Kind solver(sheet, rig, Random(1));
  const std::vector<io::Point> undeformed = solver.surface_at(0);
  while (solver.travel_mm() < travel_mm) solver.step();
  return middle_strain(solver, undeformed);
}

Rig coarse_strip() { return {.tool = Tool::tensile, .width_mm = 10, .mesh_mm = 2.5}; }

TEST(Sheet, MeetsBothStrengthsAtAnySaturation) {
  for (const PublishedSheet& published : published_sheets()) {
    double late_stress = HUGE_VAL;
    for (const double saturation : {0.0, 0.5, 1.0}) {
      Sheet sheet = published.sheet;
      sheet.saturation = saturation;
      const auto stress = [law = hardening_of(sheet)](double strain) {
        return law.strength * std::pow(law.offset + strain, law.n) + law.ceiling -
               law.reserve * std::exp(-law.decay * strain);
      };
      double peak = 0;
      for (int step = 0; step < 1000; ++step)
        peak = std::max(peak, stress(step / 1000.0) * std::exp(-step / 1000.0));
      EXPECT_NEAR(stress(0), sheet.yield_mpa, 0.01);
      EXPECT_NEAR(peak, sheet.tensile_mpa, 0.01);
      EXPECT_LT(stress(1), late_stress - 10);
      late_stress = stress(1);
    }
  }
  EXPECT_THROW(hardening_of({.yield_mpa = 500, .tensile_mpa = 400}), UsageError);
}

TEST(Membrane, AStripContractsAsItsLankfordCoefficientSays) {
  for (const double exponent : {2, 8}) {
    for (const double r : {0.6, 2.0}) {
      const auto [major, minor] =
          strain_after({.r0 = r, .r90 = 1.2, .yield_exponent = exponent}, coarse_strip(), 10);
      EXPECT_GT(major, 0.05);
      EXPECT_NEAR(minor / major, -r / (1 + r), 0.015) << r << ' ' << exponent;
    }
  }
}

TEST(Membrane, AFullIsotropicBlankStretchesEqually) {
  for (const Tool tool : {Tool::nakajima, Tool::marciniak}) {
    const auto [major, minor] = strain_after({}, {.tool = tool, .width_mm = 200, .mesh_mm = 2.5}, 18);
    EXPECT_GT(major, 0.05);
    EXPECT_NEAR(minor / major, 1, 0.03);
  }
}

void expect_consideres_peak(const Sheet& sheet) {
  MembraneSolver solver(sheet, coarse_strip(), Random(1));
  const std::vector<io::Point> undeformed = solver.surface_at(0);
  double peak_force = 0, peak_strain = 0, peak_mm = 0;
  while (solver.peak_thinning() < 0.2) {
    // The mean over many steps is free of elastic ringing.
    double force = 0;
    for (int step = 0; step < 400; ++step) {
      solver.step();
      force += solver.tool_force() / 400;
    }
    if (force > peak_force)
      std::tie(peak_force, peak_strain, peak_mm) =
          std::tuple(force, middle_strain(solver, undeformed)[0], solver.travel_mm());
  }
  EXPECT_NEAR(peak_force / (coarse_strip().width_mm * sheet.thickness_mm), sheet.tensile_mpa,
              0.01 * sheet.tensile_mpa);
  EXPECT_NEAR(peak_strain, sheet.n - hardening_of(sheet).offset, 0.025);
  const auto surface = solve({.sheet = sheet, .rig = coarse_strip(), .finds_diffuse_neck = true}, Random(1));
  EXPECT_NEAR(surface->recording().simulation.at(kDiffuseTravel), peak_mm, 0.5);
}

TEST(Membrane, TheLoadPeaksWhereConsidereSays) { expect_consideres_peak({.m = 0}); }

TEST(Membrane, TheLoadOfASaturatingSheetPeaksThereToo) { expect_consideres_peak({.m = 0, .saturation = 1}); }

TEST(Membrane, DiffuseNeckingBeginsNoLaterThanThePunchForcePeaks) {
  const VirtualTest test{.sheet = dp800(), .rig = {.width_mm = 20, .mesh_mm = 2}, .finds_diffuse_neck = true};
  MembraneSolver solver(test.sheet, test.rig, Random(1));
  double peak_force = 0, peak_mm = 0;
  while (solver.peak_thinning() < test.sheet.fracture_thinning) {
    double force = 0;
    for (int step = 0; step < 100; ++step) {
      solver.step();
      force += solver.tool_force() / 100;
    }
    if (force > peak_force) std::tie(peak_force, peak_mm) = std::pair(force, solver.travel_mm());
  }
  // Both ends of the strip pull at its tensile strength, inclined about as the line from the die to the apex.
  const double pull = 2 * test.sheet.tensile_mpa * test.rig.width_mm * test.sheet.thickness_mm;
  EXPECT_NEAR(peak_force / pull, std::sin(std::atan(peak_mm / kDieOpeningRadius)), 0.15);
  // In so narrow a strip, the sheet far from the neck comes to rest first.
  const auto surface = solve(test, Random(1));
  EXPECT_LT(surface->recording().simulation.at(kDiffuseTravel), peak_mm);
  EXPECT_EQ(diffuse_onset_mm(surface, 5), 5);
}

TEST(Membrane, AStripNecksAtHillsStrainAndAngle) {
  // With so little hardening, no diffuse neck changes the strain path first.
  const Sheet sheet{
      .thickness_mm = 2, .yield_mpa = 300, .n = 0.03, .m = 0, .young_mpa = 70'000, .fracture_thinning = 0.25};
  const Rig rig{.tool = Tool::tensile, .width_mm = 30, .mesh_mm = 0.5, .roughness = 0.02, .averaging = 0};
  const auto surface = solve({sheet, rig}, Random(1).fork(0));
  const Specimen specimen(std::make_shared<VirtualDic>(surface, Camera(), Random(1).fork(1)), {});
  // Hill's neck lies in sheet that is at rest.
  const TrueOnset truth = TruthFinder(surface).find({.near_mm = 4, .far_mm = 6, .ratio = kRestingRatio});
  const Image& rate = specimen.final_increment;
  std::vector<double> rows, columns;
  for (int row = 2; row < rate.height - 2; ++row) {
    rows.push_back(row);
    columns.push_back(std::ranges::max(std::views::iota(0, rate.width), {},
                                       [&](int column) { return std::fmax(rate.at(column, row), 0); }));
  }
  const double angle = std::atan(std::exp(-3 * sheet.n) / std::abs(stats::fit_line(rows, columns).slope));
  // The neck lies where the sheet neither grows nor shrinks, and cannot begin before thinning reaches n.
  EXPECT_NEAR(angle, std::atan(std::sqrt(2)), 0.07);
  EXPECT_NEAR((truth.major + truth.minor) / sheet.n, 1.5, 0.5);
}

TEST(Solid, KeepsItsVolumeAndFollowsItsEdges) {
  const Sheet sheet{.thickness_mm = 2};
  const Rig free{.tool = Tool::solid, .width_mm = 10, .mesh_mm = 2};
  const auto [major, minor] = strain_after<SolidSolver>(sheet, free, 5);
  // The middle is a little weaker than the rest.
  EXPECT_NEAR(major / std::log(61.0 / 56), 1.05, 0.05);
  EXPECT_NEAR(minor / major, -0.5, 0.02);
  Rig held = free;
  held.strain_ratio = 0.2;
  EXPECT_NEAR(strain_after<SolidSolver>(sheet, held, 5)[1], 0.2 * std::log(61.0 / 56), 0.001);
}

TEST(Solvers, AgreeOnEachInstructionSet) {
  const auto strains = [](InstructionSet set) {
    Rig rig{.width_mm = 10, .mesh_mm = 2.5, .instruction_set = set};
    const double membrane = strain_after(published_sheets().back().sheet, rig, 14)[0];
    rig.tool = Tool::solid;
    return std::array{membrane, strain_after<SolidSolver>({.thickness_mm = 2}, rig, 3)[0]};
  };
  const std::array wanted = strains(InstructionSet::portable);
  for (const InstructionSet set : supported_instruction_sets())
    EXPECT_THAT(strains(set), ::testing::Pointwise(::testing::DoubleNear(2e-4), wanted)) << name_of(set);
}

TEST(Membrane, AgeingMakesBandsThatMove) {
  const Rig rig{.tool = Tool::tensile, .width_mm = 10, .mesh_mm = 1.5};
  const auto burstiness = [&](double ageing) {
    MembraneSolver solver({.m = 0.001, .ageing = ageing}, rig, Random(1));
    const std::vector<io::Point> undeformed = solver.surface_at(0);
    std::vector<double> steps;
    double before = 0;
    for (int moment = 40; moment < 100; ++moment) {
      while (solver.travel_mm() < 0.1 * moment) solver.step();
      const double strain = middle_strain(solver, undeformed)[0];
      if (before > 0) steps.push_back(strain - before);
      before = strain;
    }
    return stats::standard_deviation(steps) / stats::mean(steps);
  };
  EXPECT_LT(burstiness(0), 0.2);
  EXPECT_GT(burstiness(0.05), 1);
}

TEST(Membrane, ADuctileStripNecksWithoutLulls) {
  MembraneSolver solver(published_sheets().front().sheet, {.tool = Tool::tensile, .width_mm = 14, .averaging = 0.2},
                        Random(1));
  while (solver.peak_thinning() < 0.2) solver.step();
  for (double fastest = 0; solver.peak_thinning() < 0.65;) {
    const double before = solver.peak_thinning(), until_mm = solver.travel_mm() + 0.1;
    while (solver.travel_mm() < until_mm) solver.step();
    ASSERT_GT(solver.peak_thinning() - before, fastest / 2) << before;
    fastest = std::max(fastest, solver.peak_thinning() - before);
  }
}

TEST(RandomTests, AreWithinTheSolversRanges) {
  for (int seed = 0; seed < 12; ++seed)
    EXPECT_NO_THROW(check_settings(draw_test(seed % 3 == 0, Random(seed)))) << seed;
}

TEST(VirtualTest, NecksAfterTheLoadPeaksAndItsRecordingShowsIt) {
  const std::shared_ptr<const io::StageSource> surface =
      solve({.sheet = dp800(), .rig = {.width_mm = 20}}, Random(1));
  const auto source = std::make_shared<VirtualDic>(surface, Camera{.frame_rate_hz = 20, .stages = 100}, Random(2));
  const TrueOnset truth = stored_truth(source->recording()).value_or(TrueOnset{});
  ASSERT_TRUE(truth.necked);
  // Hill's local neck cannot begin before thinning reaches n.
  EXPECT_GT(truth.major + truth.minor, dp800().n);
  EXPECT_LT(truth.major + truth.minor, dp800().fracture_thinning);

  const Specimen specimen(source, {});
  EXPECT_EQ(specimen.last(), 98);
  EXPECT_TRUE(specimen.ending.cracked);
  EXPECT_NEAR(specimen.fields.grid().position_of(specimen.core.centre)[0], truth.x_mm, 0.6);
  EXPECT_NEAR(
      stats::interpolate(specimen.core_path.major, stats::index_reaching(specimen.travel.mm, truth.travel_mm)),
      truth.major, 0.01);

  const auto necked = [](const Examples& examples) {
    return std::ranges::count(examples, true, &nn::Example::necked);
  };
  EXPECT_EQ(weakly_labelled(source, {}, 1, Random(1)).size(), 23);
  EXPECT_EQ(necked(weakly_labelled(source, {}, 4, Random(1))), 12);
  for (const auto& seen : {surface, std::shared_ptr<const io::StageSource>(source)}) {
    const Examples labelled = labelled_by_truth(seen, {}, 3, Random(1));
    EXPECT_GT(necked(labelled), 5);
    EXPECT_GT(std::ssize(labelled) - necked(labelled), 5);
  }

  const VirtualDic stopped(surface, {.stop_mm = truth.travel_mm - 1}, Random(2));
  EXPECT_EQ(stopped.recording().simulation.at("necked"), 0);
  EXPECT_NEAR(stopped.recording().travel_mm.back(), truth.travel_mm - 1, 0.025);
}

TEST(VirtualTest, TrainingPassesOverADrawnCameraThatIsTooPoor) {
  // Over so soon that a slow camera gets too few stages.
  struct Hurried final : io::StageSource {
    std::shared_ptr<const io::StageSource> solved =
        solve({.sheet = dp800(), .rig = {.width_mm = 20, .mesh_mm = 2}}, Random(1));
    Hurried() {
      recording_ = solved->recording();
      for (double& mm : recording_.travel_mm) mm *= 0.6 / solved->recording().travel_mm.back();
    }
    [[nodiscard]] io::Stage read(int index) const override { return solved->read(index); }
  };
  const auto surface = std::make_shared<Hurried>();
  int refused = 0;
  for (int seed = 0; seed < 6; ++seed) {
    try {
      labelled_by_truth(surface, {}, 1, Random(seed));
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), ::testing::HasSubstr("at least 8"));
      ++refused;
      EXPECT_FALSE(labelled_by_truth(surface, {}, 8, Random(seed)).empty());
    }
  }
  EXPECT_GT(refused, 0);
}

TEST(VirtualTest, EarlyStagesShowWhatAFullRecordingShows) {
  const auto recorded = [](const Camera& camera) {
    return run_virtual_test({.sheet = dp800(), .rig = {.width_mm = 20, .mesh_mm = 2}, .camera = camera}, Random(1));
  };
  const auto full = recorded({.noise_mm = 0, .dropout = 0, .frame_rate_hz = 2, .stages = 200}),
             early = recorded({.noise_mm = 0, .dropout = 0, .stages = 20, .early_step_mm = 1});
  const std::vector<double>& travel = early->recording().travel_mm;
  ASSERT_GT(travel.size(), 30);
  EXPECT_LE(travel.end()[-19] - travel.end()[-20], 1.5);
  for (int stage = 1; stage < std::ssize(travel) - 19; ++stage) {
    const std::size_t middle = full->recording().reference.size() / 2;
    EXPECT_EQ(travel[stage], stage);
    EXPECT_NEAR(early->read(stage).position[middle][2], full->read(2 * stage).position[middle][2], 1e-4);
  }
}

TEST(VirtualTest, ABrittleSheetCracksWithoutANeck) {
  Sheet sheet = dp800();
  sheet.fracture_thinning = 0.1;
  const auto source = run_virtual_test(
      {.sheet = sheet, .rig = {.width_mm = 30, .mesh_mm = 2}, .camera = {.stages = 20}}, Random(1));
  EXPECT_EQ(source->recording().simulation.at("necked"), 0);
}

}  // namespace
}  // namespace neckline::testing
