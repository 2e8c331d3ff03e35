// Exports whose columns do not mean what they seem to.

#include "engine/base/random.h"
#include "tests/io/lattice.h"

namespace neckline::testing {
namespace {

using Meaning = Lattice;

bool is_lost_point(const io::Point& point) { return io::is_lost(point); }

double punch_height(double x, double y, int stage) { return -stage * (x * x + y * y) / 150; }

TEST_F(Meaning, AHeightUnderAnUnknownHeadingIsNamed) {
  write("x,y,Güte,Höhe", [](const Node& n) {
    return std::vector{n.x * (1 + 0.05 * n.stage), n.y, Random(n.id).uniform(), punch_height(n.x, n.y, n.stage)};
  });
  EXPECT_THAT(opening(), refuses("--column \"z=Höhe\""));
  EXPECT_THAT(open({.columns = {{"z", "Höhe"}}})->read(3).position[0], is_at(-6.9, -5, -1.22));
}

TEST_F(Meaning, AMissingHeightIsRefusedWhereTheSheetShowsAPunch) {
  write("x0,y0,u,v",
        [](const Node& n) { return std::vector{n.x, n.y, 0.05 * n.stage * n.x, 0.02 * n.stage * n.y}; });
  EXPECT_THAT(opening(), refuses("stretched both ways"));
  EXPECT_THAT(open({.height = "none"})->read(2).position[0], is_at(-6.6, -5.2));
  write("x,y", [](const Node& n) { return std::vector{n.stage == 0 ? n.x : 20 * std::sin(n.x * 1.1 / 20), n.y}; });
  EXPECT_THAT(opening(), refuses("strains unevenly"));
  write("x,y,z,u,v", [](const Node& n) { return std::vector{n.x, n.y, 0.01 * n.y, 0.05 * n.stage * n.x, 0.0}; });
  EXPECT_THAT(opening(), refuses("no displacement in height"));
  write("x,y,u,v,w", [](const Node& n) {
    return std::vector{n.x + 0.1 * n.stage, n.y, 0.1 * n.stage, 0.0, punch_height(n.x, n.y, n.stage)};
  });
  EXPECT_THAT(opening({.positions = "deformed"}), refuses("but no height"));
}

TEST_F(Meaning, ANarrowStripThatRisesTowardsOneCameraIsRefused) {
  const auto write_seen_from = [&](double distance_mm) {
    write(
        "x0,y0,u,v",
        [=](const Node& n) {
          const double major = 0.03 * n.stage, scale = distance_mm / (distance_mm - 45 * std::sqrt(major));
          return std::vector{n.x, n.y, n.x * (scale * std::exp(major) - 1),
                             n.y * (scale * std::exp(-0.4 * major) - 1)};
        },
        15);
  };
  write_seen_from(400);
  EXPECT_THAT(opening(), refuses("towards a single camera"));
  write_seen_from(1e6);
  EXPECT_THAT(open()->recording().assumptions, notes("assumed to stay flat"));
}

TEST_F(Meaning, ASheetThatMovesThroughTheRowsIsOnAGridOfTheImage) {
  for (const bool zeros : {false, true}) {
    write("x,y,u,v", [=](const Node& n) {
      const double x0 = (n.x + 6) * std::exp(-0.05 * n.stage) - 6 - 0.01 * n.stage,
                   y0 = n.y * std::exp(0.02 * n.stage);
      if (x0 < 2.1 && std::abs(y0) < 4.1) return std::vector{n.x, n.y, n.x - x0, n.y - y0};
      return zeros ? std::vector{n.x, n.y, 0.0, 0.0} : std::vector<double>();
    });
    const auto source = open();
    const std::vector<io::Point>& reference = source->recording().reference;
    const auto middle = std::ranges::find(reference, io::Point{}) - reference.begin();
    EXPECT_THAT(source->read(4).position.at(middle), is_at(6.04 * std::exp(0.2) - 6, 0)) << zeros;
    EXPECT_LT(reference.size(), 20 * 20) << zeros;
  }
}

TEST_F(Meaning, PyvaleIsInPixelsUnlessItHasTwoCameras) {
  const std::string in_image = R"("subset_x","subset_y","disp_u","disp_v","converged","cost_zncc")";
  const auto cells = [](const Node& n, bool stereo) {
    const double u = 0.05 * n.stage * n.x, cost = n.id == 7 && n.stage == 2 ? NAN : 0.99;
    std::vector row{20 * n.x + 300, 20 * n.y + 300, 20 * u, 0.0, 1.0, cost};
    if (stereo) row.insert(row.end(), {150.0, u, 0.0, -1.0 * n.stage, n.x + u, n.y, 500.0 - n.stage, 0.99});
    return row;
  };
  write(in_image, [&](const Node& n) { return cells(n, false); });
  EXPECT_TRUE(open()->recording().in_pixels);
  EXPECT_THAT(open({.mm_per_px = 0.05})->read(2).position[0], is_at(8.4, 10));
  write(in_image + R"(,"stereo_disp_u_px","stereo_disp_u_mm","stereo_disp_v_mm","stereo_disp_w_mm","stereo_x_mm",)"
                   R"("stereo_y_mm","stereo_z_mm","stereo_cost_zncc")",
        [&](const Node& n) { return cells(n, true); });
  const std::vector<io::Point> points = open()->read(2).position;
  EXPECT_EQ(open()->recording().format, "pyvale");
  EXPECT_THAT(points[0], is_at(-6.6, -5, 498));
  EXPECT_EQ(std::ranges::count_if(points, is_lost_point), 1);
}

TEST_F(Meaning, TheNumbersSayWhetherPositionsAreDeformed) {
  for (const char* header :
       {"x,y,u,v", "x0,y0,u,v",
        "coor.X [mm],coor.Y [mm],disp.Horizontal Displacement U [mm],disp.Vertical Displacement V [mm]"}) {
    for (const double moved : {0, 1}) {
      write(header, [=](const Node& n) {
        const double u = 0.05 * n.stage * n.x;
        return std::vector{n.x + moved * u, n.y, u, 0.0};
      });
      EXPECT_THAT(open()->read(2).position[0], is_at(-6.6, -5)) << header << moved;
    }
  }
  EXPECT_THAT(opening({.positions = "undeformed"}), refuses("so they are deformed"));
}

TEST_F(Meaning, ACommaInBracketsEndsNoHeading) {
  write("F[0,1],x0,y0,Disp_U,Disp_V",
        [](const Node& n) { return std::vector{0.1, n.x, n.y, 0.05 * n.stage * n.x, 0.0}; });
  EXPECT_THAT(open()->read(2).position[0], is_at(-6.6, -5));
}

TEST_F(Meaning, TheLengthOfTheDisplacementIsNotOfferedAsAHeight) {
  write("x0,y0,u,v,Displacement [mm]", [](const Node& n) {
    const double u = 0.05 * n.stage * n.x, v = -0.045 * n.stage * n.y;
    return std::vector{n.x, n.y, u, v, std::hypot(u, v)};
  });
  EXPECT_THAT(open()->recording().assumptions, notes("assumed to stay flat"));
}

TEST_F(Meaning, IdsThatOnlyCountTheRowsAreRefused) {
  for (int stage = 0; stage <= kLastStage; ++stage) {
    std::string content = "id,x,y,z\n";
    for (int id = 0, row = 0; id < kPoints; ++id) {
      const Node n = node(id, stage);
      if (stage < 3 || id != 40)
        content += text("{},{},{},{}\n", row++, n.x * (1 + 0.01 * stage), n.y, 0.1 * stage);
    }
    scratch_.write(text("s_{}.csv", stage), content);
  }
  EXPECT_THAT([&] { return open()->read(3); }, refuses("only count the rows"));
}

TEST_F(Meaning, TwoStagesWithOneTimeKeepTheOrderOfTheirNames) {
  write("x0,y0,u,v,time", [](const Node& n) {
    return std::vector{n.x, n.y, 0.05 * n.stage * n.x, 0.0, 1.0 * (n.stage == 3 ? 2 : n.stage)};
  });
  EXPECT_THAT(open()->recording().time_s, ::testing::ElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_THAT(open()->read(3).position[0], is_at(-6.9, -5));
}

TEST_F(Meaning, AFlatTestNeedsNoHeight) {
  write("x,y,u,v,quality", [](const Node& n) {
    return std::vector{n.x, n.y, 0.05 * n.stage * n.x, -0.02 * n.stage * n.y, Random(n.id).uniform(0.9, 1)};
  });
  EXPECT_THAT(open()->recording().assumptions, notes("assumed to stay flat"));
  write("x,y", [](const Node& n) { return std::vector{n.x * (1 + 0.05 * n.stage), n.y}; });
  EXPECT_THAT(open()->read(2).position[0], is_at(-6.6, -5));
}

TEST_F(Meaning, AStrainFlagThatThePositionsContradictIsRefused) {
  // The second has so little strain, amid such noise, that only the sign of the errors tells.
  for (const auto& [step, noise] : {std::pair{0.08, 0.0}, {0.025, 0.004}}) {
    write("x0,y0,u,v,major,minor", [step = step, noise = noise](const Node& n) {
      const double strain = step * n.stage, error = n.stage > 0 ? noise * Random(n.id).normal() : 0;
      return std::vector{n.x, n.y, strain * n.x, 0.0, strain + error, 0.0};
    });
    EXPECT_THAT(opening({.strain = "true"}), refuses("but its positions show engineering strain"));
    EXPECT_NEAR(open({.strain = "engineering"})->read(kLastStage).major.at(0), std::log1p(5 * step),
                4 * noise + 1e-5);
  }
}

TEST_F(Meaning, NoisyStrainsDoNotContradictThePositions) {
  const auto write_with = [&](double scale) {
    write("x0,y0,u,v,major [log],minor [log]", [=](const Node& n) {
      Random random = Random(n.id).fork(n.stage);
      const double noise = n.stage > 0 ? 0.012 : 0, gap = noise * std::abs(random.normal()),
                   shift = noise * random.normal();
      return std::vector{n.x, n.y, scale * 0.002 * n.stage * n.x, 0.0, 0.002 * n.stage + shift + gap, shift - gap};
    });
  };
  write_with(1);
  EXPECT_THAT(open()->recording().strain_source, ::testing::HasSubstr("from positions"));
  write_with(20);
  EXPECT_THAT(opening(), refuses("do not match"));
}

TEST_F(Meaning, AHeadingSpeaksForItsOwnColumnOnly) {
  const auto write_under = [&](std::string_view header) {
    write(header,
          [](const Node& n) { return std::vector{n.x, n.y, 0.08 * n.stage, -100 * std::expm1(-0.06 * n.stage)}; });
  };
  write_under("x,y,major (true),thickness reduction [%]");
  EXPECT_THAT(opening(), refuses("which measure its thinning is in"));
  const io::Stage by_flag = open({.strain = "engineering"})->read(kLastStage);
  EXPECT_NEAR(by_flag.major.at(0), 0.4, 1e-5);
  EXPECT_NEAR(by_flag.minor.at(0), -0.1, 1e-5);
  write_under("x,y,major (true),thickness reduction [eng %]");
  EXPECT_NEAR(open()->read(kLastStage).minor.at(0), -0.1, 1e-5);

  const auto principals = [](const Node& n) { return std::vector{n.x, n.y, 8.0 * n.stage, -0.02 * n.stage}; };
  write("x,y,major [true %],minor", principals);
  EXPECT_THAT(opening(), refuses("which measure its minor strain is in"));
  write("x,y,major [true %],minor [true]", principals);
  EXPECT_NEAR(open()->read(kLastStage).minor.at(0), -0.1, 1e-5);
}

TEST_F(Meaning, OpenCorrsStereoIsCalibratedAndItsPoorMatchesAreLost) {
  write("x,y,u,v,w,r1r2 ZNCC,r1t1 ZNCC,r1t2 ZNCC,ref_x,ref_y,ref_z", [](const Node& n) {
    const auto match = [&](int poor) { return n.id == poor && n.stage == 2 ? 0.85 : 0.95; };
    return std::vector{
        20 * n.x, 20 * n.y, 0.1 * n.stage * n.x, 0.0, 1.0 * n.stage, match(1), match(2), match(3), n.x, n.y, 400.0};
  });
  const std::vector<io::Point> points = open({.mm_per_px = 0.05})->read(2).position;
  EXPECT_THAT(points[0], is_at(-7.2, -5, 402));
  EXPECT_EQ(std::ranges::count_if(points, is_lost_point), 3);
}

TEST_F(Meaning, PositionsOfZeroAreLostPoints) {
  constexpr int kAtOrigin = kPoints / 2;
  write("x,y,z", [](const Node& n) {
    return n.id < n.stage ? std::vector{0.0, 0.0, 0.0}
                          : std::vector{n.x * (1 + 0.01 * n.stage), n.y, 0.1 * n.stage};
  });
  const auto source = open();
  EXPECT_THAT(source->read(0).position.at(kAtOrigin), is_at(0, 0));
  for (int stage = 0; stage <= kLastStage; ++stage)
    EXPECT_EQ(std::ranges::count_if(source->read(stage).position, is_lost_point), stage);
}

TEST_F(Meaning, StepsOfMaterialPointsAreAddedUp) {
  constexpr int kLostOnce = 8 * kColumns + 20;
  const auto place = [](const Node& n, int stage) { return n.x * std::pow(1.05, std::max(stage, 0)); };
  const auto step = [&](const Node& n) { return place(n, n.stage) - place(n, n.stage - 1); };
  write("x,y,u,v", [&](const Node& n) {
    return n.id == kLostOnce && n.stage == 2 ? std::vector<double>() : std::vector{n.x, n.y, step(n), 0.0};
  });
  const auto source = open({.displacements = "steps"});
  EXPECT_THAT(source->read(5).position[0], is_at(-6 * std::pow(1.05, 5), -5));
  EXPECT_THAT(source->read(5).position[kLostOnce], is_at(4 * std::pow(1.05, 5), -1));
  EXPECT_THAT(source->read(1).position[0], is_at(-6.3, -5));
  EXPECT_TRUE(io::is_lost(source->read(2).position[kLostOnce]));
  EXPECT_THAT(opening({.strain = "true", .displacements = "steps"}), refuses("leave out --strain"));

  write("x,y,u,v", [&](const Node& n) { return std::vector{place(n, n.stage), n.y, step(n), 0.0}; });
  EXPECT_THAT(open({.displacements = "steps"})->read(5).position[0], is_at(-6 * std::pow(1.05, 5), -5));
}

TEST_F(Meaning, StepsOnAFixedGridCarryTheSheetThroughIt) {
  write("x,y,u,v", [](const Node& n) { return std::vector{n.x, n.y, n.stage > 0 ? 0.05 * n.x : 0, 0.0}; });
  scratch_.write("campaign.toml", "displacements = \"steps-on-grid\"");
  const std::vector<io::Point> points = open(io::with_settings_file({}, scratch_.path()))->read(5).position;
  EXPECT_THAT(points[8 * kColumns + 20], is_at(4 * std::pow(1.05, 5), -1));
  // It has left the grid.
  EXPECT_TRUE(io::is_lost(points[8 * kColumns + 24]));
}

}  // namespace
}  // namespace neckline::testing
