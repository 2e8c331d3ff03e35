// One specimen, exported in each layout and strain measure, must give the same limit strains.

#include "engine/cpu/cpu_backend.h"
#include "forming/flc/evaluation.h"
#include "forming/sim/simulation.h"
#include "forming/study/training.h"
#include "io/sequence_file.h"
#include "tests/support/exports.h"
#include "tests/support/motion.h"

namespace neckline::testing {
namespace {

using namespace forming;
using Dot = const ExportedPoint&;
using Step = const ExportedStage&;

auto fixed(const std::string& head) {
  return [head](Step) { return head; };
}
std::string gom_head(Step stage, std::string_view units, std::string_view columns) {
  return text("# Units: length:mm {}\n# Stage: S\nstage;index;relative_time\n\"S\";{};{}\n# Name : Surface\n{}",
              units, stage.frame, stage.time_s, columns);
}

class Layouts : public ::testing::Test {
 protected:
  /// Evaluates the original, against which the exports are then held.
  void start(const io::StageSource& source, double spacing_mm, double frame_rate_hz, double thickness_mm) {
    spacing_mm_ = spacing_mm;
    stages_ = stages_of(source, spacing_mm, frame_rate_hz);
    common_ = {.thickness_mm = thickness_mm, .punch_speed_mm_s = 1, .frame_rate_hz = frame_rate_hz};
    io::write_sequence(scratch_ / "original.nkseq", source);
    original_ = evaluated("original.nkseq", {});
  }
  void start_simulated(double mesh_mm = Rig().mesh_mm) {
    VirtualTest test{.sheet = std::ranges::find(published_sheets(), "DP800", &PublishedSheet::name)->sheet,
                     .rig = {.width_mm = 30, .mesh_mm = mesh_mm},
                     .camera = {.frame_rate_hz = 20, .stages = 100}};
    // A system that reports strain loses it around each lost point as well, which is a poorer measurement and not a
    // matter of layout.
    test.camera.dropout = 0;
    start(*run_virtual_test(test, Random(77)), test.camera.spacing_mm, test.camera.frame_rate_hz,
          test.sheet.thickness_mm);
  }

  SpecimenResult evaluated(const std::string& name, io::Settings settings) {
    settings.thickness_mm = common_.thickness_mm;
    settings.punch_speed_mm_s = common_.punch_speed_mm_s;
    settings.frame_rate_hz = common_.frame_rate_hz;
    return evaluate({settings, {entry_for(scratch_ / name)}}, {{.network = &model_}},
                    {.methods = {kNetwork, kLineFit}})
        .front();
  }

  void expect_same(const std::string& name, const std::string& format, const std::string& note,
                   const io::Settings& settings = {}, double tolerance = 0.002) {
    SCOPED_TRACE(name);
    const SpecimenResult result = evaluated(name, settings);
    std::filesystem::remove_all(scratch_ / name);
    ASSERT_EQ(result.error, "");
    EXPECT_EQ(result.format, format);
    EXPECT_THAT(result.assumptions, ::testing::Contains(::testing::HasSubstr(note)));
    for (const char* method : {kNetwork, kLineFit}) {
      const Limit &got = result.methods.at(method).limit, &wanted = original_.methods.at(method).limit;
      EXPECT_NEAR(got.major, wanted.major, tolerance) << method;
      EXPECT_NEAR(got.minor, wanted.minor, tolerance) << method;
    }
  }
  void expect_same(const TextLayout& layout, const std::string& name, const std::string& format,
                   const std::string& note, const io::Settings& settings = {}, double tolerance = 0.002) {
    layout.write(scratch_, name, stages_);
    expect_same(name, format, note, settings, tolerance);
  }

  Scratch scratch_;
  std::vector<ExportedStage> stages_;
  double spacing_mm_ = 0;

 private:
  ThreadPool pool_{1};
  engine::CpuBackend backend_{pool_};
  LoadedModel model_{backend_, nn::load_model(NECKLINE_SOURCE_DIR "/weights/network.safetensors"), kRateRecipe};
  io::Settings common_;
  SpecimenResult original_;
};

TEST_F(Layouts, OfStereoSystems) {
  // This one runs under the sanitizers too, where the usual mesh takes over a minute to solve.
  start_simulated(1.5);
  expect_same(
      {"Fläche {}.csv", [](Step s) { return gom_head(s, "strain:%", "id;x;y;z;major_strain;minor_strain"); },
       [](Dot p) {
         return p.lost ? ""
                       : text("{};{};{}", p.id, joined(";", p.now),
                              joined(";", {as_engineering_percent(p.major), as_engineering_percent(p.minor)}));
       }},
      "gom", "GOM CSV", "agree, read as engineering strain in %, as the positions show");
  expect_same(
      {"Test-Stage-0-{}.txt",
       [](Step s) {
         return text(
             "# Stage :   0  -  {}\n# Time  :  undeformt: 1600000000\n#            deformt: {:.3f}\n# Index_x, "
             "Index_y, Coordinate-undef (x,y,z), "
             "Coord-def (x,y,z), Displ(x,y,z), Strain (x,y,Major, Minor, Thicknessreduction), AD-Channel 1 + 2",
             s.frame, 1.6e9 + s.time_s);
       },
       [](Dot p) {
         return p.lost ? ""
                       : text("{:4} {:4} {}  {}  {}  0 0 {} 0", p.column, p.row, joined(" ", p.start),
                              joined(" ", p.now), joined(" ", p.shift),
                              joined(" ", {as_engineering_percent(p.major), as_engineering_percent(p.minor)}));
       }},
      "aramis", "ARAMIS v6", "engineering strain in %, as the files say");
  // Its ids only count the rows, so they shift when the crack takes points away.
  int count = 0;
  expect_same({"nodemap_{}.txt",
               [&](Step s) {
                 count = 0;
                 return text(
                     "# current_stage_index : {}\n#  ID;  x_undef [mm];  y_undef [mm];  z_undef [mm];  u [mm];  v "
                     "[mm];  w [mm];  epsx [%];  epsy [%];  epsxy [%]",
                     s.frame);
               },
               [&](Dot p) {
                 const io::Vector e = components(p, as_engineering_percent);
                 return p.lost ? ""
                               : text("  {};  {};  {};  {}", ++count, joined(";  ", p.start),
                                      joined(";  ", p.shift), joined(";  ", {e[0], e[1], e[2] / 100}));
               }},
              "nodemap", "CrackPy nodemap", "engineering strain in %");
  expect_same(
      {"test-{:04}_0.csv", fixed(R"( "X", "Y", "Z", "U", "V", "W", "e1", "e2", "sigma", "x", "y", "u", "v")"),
       [](Dot p) {
         return p.lost ? text("0,0,0,0,0,0,0,0,-1,{},{},0,0", 7 * p.column, 7 * p.row)
                       : text("{},{},{},0.01,{},{},3.5,1.5", joined(",", p.start), joined(",", p.shift),
                              joined(",", {as_green(p.major), as_green(p.minor)}), 7 * p.column, 7 * p.row);
       }},
      "vic3d", "VIC-3D", "Green-Lagrange strain, as the positions show");
  expect_same({"image_{}.tif.csv",
               fixed("coor.X [mm];coor.Y [mm];coor.Z [mm];disp.Horizontal Displacement U [mm];disp.Vertical "
                     "Displacement V [mm];disp.Out-Of-Plane: W [mm];"
                     "strain.Strain-global frame: Exx [ ];strain.Strain-global frame: Eyy [ ];strain.Strain-global "
                     "frame: Exy [ ]"),
               [](Dot p) {
                 return p.lost ? ""
                               : text("{};{};{}", joined(";", p.start), joined(";", p.shift),
                                      joined(";", components(p, as_true)));
               }},
              "matchid", "MatchID", "true strain, as the positions show");
  expect_same({"poi_{}.csv", fixed("x,y,u,v,w,r1r2 ZNCC,r1t1 ZNCC,r1t2 ZNCC,ref_x,ref_y,ref_z,tar_x,tar_y,tar_z,"),
               [](Dot p) {
                 return p.lost ? text("{},{},0,0,0,0.99,-3,-3,0,0,0,0,0,0,", p.column, p.row)
                               : text("{},{},{},0.99,0.98,0.98,{},{},", p.column, p.row, joined(",", p.shift),
                                      joined(",", p.start), joined(",", p.now));
               }},
              "opencorr", "OpenCorr", "from positions");
  for (Step stage : stages_) write_istra_step(scratch_ / text("istra/series_step_{}.hdf5", stage.frame), stage);
  scratch_.write("istra/readme.txt", "greased twice");
  expect_same("istra", "Istra4D", "Green-Lagrange strain in mm/m");
}

TEST_F(Layouts, OfStrainsWithoutMotion) {
  start_simulated();
  const auto table = [](const std::string& columns, const std::function<std::string(Dot)>& strains) {
    return TextLayout{"s{}.txt", fixed("x [mm]\ty [mm]\t" + columns), [=](Dot p) {
                        return std::isnan(p.major) ? ""
                                                   : joined("\t", {p.start[0], p.start[1]}) + '\t' + strains(p);
                      }};
  };
  const auto principals = [](Measure measure) {
    return [=](Dot p) { return joined("\t", {measure(p.major), measure(p.minor)}); };
  };
  expect_same(table("major [log]\tminor [log]", principals(as_true)), "true", "plain table", "true strain");
  expect_same(table("Major strain (eng. %)\tMinor strain (eng. %)", principals(as_engineering_percent)),
              "engineering", "plain table", "engineering strain in %");
  expect_same(table("A\tB", principals(as_green)), "mapped", "plain table", "Green",
              {.strain = "green", .columns = {{"major", "A"}, {"minor", "4"}}});
  expect_same(table("Hauptformänderung [%]\tDickenabnahme [%]",
                    [](Dot p) {
                      return joined("\t",
                                    {as_engineering_percent(p.major), -as_engineering_percent(-p.major - p.minor)});
                    }),
              "german", "plain table", "engineering strain in %", {.strain = "engineering"});
  expect_same(table("exx [Lagrange]\teyy [Lagrange]\tgamma_xy [Lagrange]",
                    [](Dot p) {
                      const io::Vector e = components(p, as_green);
                      return joined("\t", {e[0], e[1], 2 * e[2]});
                    }),
              "components", "plain table", "engineering shear");

  std::vector<float> both, times;
  for (Step stage : stages_) {
    std::array<std::vector<std::uint16_t>, 2> counts;
    for (Dot p : stage.points) {
      both.insert(both.end(), {static_cast<float>(p.major), static_cast<float>(p.minor)});
      for (const int i : {0, 1})
        counts[i].push_back(std::isnan(p.major) ? 0 : std::lround(((i == 0 ? p.major : p.minor) + 1) / 5e-5));
    }
    times.push_back(static_cast<float>(stage.time_s));
    scratch_.write(text("png/major_{}.png", stage.frame), png_of(stage.columns, counts[0]));
    scratch_.write(text("png/minor_{}.png", stage.frame), png_of(stage.columns, counts[1]));
  }
  scratch_.write("npy/stack.npy",
                 npy_of(text("{}, {}, {}, 2", stages_.size(), stages_[0].rows, stages_[0].columns), both));
  scratch_.write("npy/time.npy", npy_of(text("{},", times.size()), times));
  expect_same("npy", "NumPy arrays", "true strain", {.mm_per_px = spacing_mm_, .strain = "true"});
  expect_same("png", "PNG images", "true strain",
              {.mm_per_px = spacing_mm_, .strain = "true", .png_scale = 5e-5, .png_offset = -1});
}

TEST_F(Layouts, OfAwkwardRecordings) {
  start_simulated();
  const auto turned = [](const io::Vector& v) {
    const double turn = 37 * std::numbers::pi / 180, tilt = 0.35;
    const double x = std::cos(turn) * v[0] - std::sin(turn) * v[1],
                 y = std::sin(turn) * v[0] + std::cos(turn) * v[1];
    return io::Vector{x + 120, std::cos(tilt) * y - std::sin(tilt) * v[2] - 40,
                      std::sin(tilt) * y + std::cos(tilt) * v[2] + 300};
  };
  int frame = 0;
  const auto head = [&](Step s) {
    frame = s.frame;
    return gom_head(s, "", "id;x;y;z");
  };
  expect_same(
      {"{}.csv", head, [&](Dot p) { return p.lost ? "" : text("{};{}", p.id, joined(";", turned(p.now))); }},
      "turned and tilted", "GOM CSV", "from positions", {}, 0.005);
  expect_same(
      {"{}.csv", head,
       [&](Dot p) {
         const double angle = 0.001 * frame;
         return p.lost ? ""
                       : text("{};{}", p.id,
                              joined(";", {std::cos(angle) * p.now[0] - std::sin(angle) * p.now[1] + 0.02 * frame,
                                           std::sin(angle) * p.now[0] + std::cos(angle) * p.now[1],
                                           p.now[2] - 0.01 * frame}));
       }},
      "rigid motion", "GOM CSV", "from positions");

  // VIC can export a grid that stays put while the sheet moves through it.
  for (Step stage : stages_) {
    std::vector<io::Vector> from_above;
    from_above.reserve(stage.points.size());
    for (Dot p : stage.points) from_above.push_back({p.lost ? NAN : p.now[0], p.now[1], 0});
    const io::Scatter scatter(from_above);
    std::string content = "\"X [mm]\",\"Y [mm]\",\"Z [mm]\",\"U [mm]\",\"V [mm]\",\"W [mm]\",\"sigma [pixel]\"\n";
    for (int cell = 0; cell < 81 * 81; ++cell) {
      const io::Vector place{spacing_mm_ * (cell % 81 - 40), spacing_mm_ * std::floor(cell / 81.0 - 40), 0};
      const std::vector<io::Scatter::Tap> taps = scatter.nearest(place, 1).front().distance < 2 * spacing_mm_
                                                     ? scatter.fit(place)
                                                     : std::vector<io::Scatter::Tap>();
      io::Vector shift{};
      double z = 0;
      for (const io::Scatter::Tap& tap : taps) {
        for (int axis = 0; axis < 3; ++axis) shift[axis] += tap.value * stage.points[tap.point].shift[axis];
        z += tap.value * stage.points[tap.point].now[2];
      }
      content += taps.empty() ? ",,,,,,\n"
                              : text("{},{},0.01\n", joined(",", {place[0], place[1], z}), joined(",", shift));
    }
    scratch_.write(text("fixed grid/{}.csv", stage.frame), content);
  }
  expect_same("fixed grid", "VIC-3D", "traced by their undeformed positions");

  stages_.erase(stages_.begin());
  expect_same(
      {"{}.csv", [](Step s) { return gom_head(s, "", "id;x;y;z;displacement_x;displacement_y;displacement_z"); },
       [](Dot p) { return p.lost ? "" : text("{};{};{}", p.id, joined(";", p.now), joined(";", p.shift)); }},
      "late start", "GOM CSV", "relative to zero displacement");
}

TEST_F(Layouts, OfSystemsWithOneCamera) {
  start(Motion(81, necking_strip), 0.5, 10, 1.2);
  const auto pixels = [](std::string_view separator, Dot p) {
    return joined(separator, {20 * p.start[0] + 400, 20 * p.start[1] + 200, 20 * p.shift[0], 20 * p.shift[1]});
  };
  const io::Settings scale{.mm_per_px = 0.05};
  expect_same({"v-{}.csv", fixed(R"("x_c","y_c","u_c","v_c","exx","eyy","exy","sigma","x","y","u","v")"),
               [&](Dot p) {
                 return text("{},{},0.01,{}", joined(",", {p.start[0], p.start[1], p.shift[0], p.shift[1]}),
                             joined(",", components(p, as_engineering)), pixels(",", p));
               }},
              "vic2d", "VIC-2D", "engineering strain, as the positions show");
  expect_same({"DICe_solution_{}.txt",
               fixed("SUBSET_ID,COORDINATE_X,COORDINATE_Y,DISPLACEMENT_X,DISPLACEMENT_Y,VSG_STRAIN_XX,VSG_STRAIN_"
                     "YY,VSG_STRAIN_XY,MATCH"),
               [&](Dot p) {
                 return p.id == 100
                            ? "100,0,0,0,0,0,0,0,-1"
                            : text("{},{},{},0", p.id, pixels(",", p), joined(",", components(p, as_green)));
               }},
              "dice", "DICe", "Green-Lagrange strain, as the files say", scale);
  expect_same({"poi_{}.csv", fixed("x,y,u,v,u0,v0,ZNCC,iteration,"),
               [&](Dot p) { return pixels(",", p) + ",0,0,0.99,3,"; }},
              "opencorr", "OpenCorr", "from positions", scale);
  expect_same(
      {"B{:05}.txt", fixed(R"(#DaVis 8.4.0 2D-vector 10 31 61 "" "pixel" "" "pixel" "displacement" "pixel")"),
       [&](ExportedPoint p) {
         p.shift = p.row < 3 ? io::Vector{} : io::Vector{p.shift[0], p.shift[0] == 0 ? 0 : 1e-3, 0};
         return pixels("\t", p);
       }},
      "davis", "DaVis", "from positions", scale);
  expect_same({"{}.dat", fixed("no header here"), [&](Dot p) { return pixels(" ", p); }}, "bare", "plain table",
              "from positions", {.mm_per_px = 0.05, .columns = {{"x", "1"}, {"y", "2"}, {"u", "3"}, {"v", "4"}}});

  std::array<std::vector<float>, 2> shifts;
  for (Step stage : stages_) {
    for (Dot p : stage.points) {
      for (const int axis : {0, 1}) shifts[axis].push_back(static_cast<float>(p.shift[axis] / spacing_mm_));
    }
  }
  for (const int axis : {0, 1}) scratch_.write(text("npy/{}.npy", "uv"[axis]), npy_of("81, 31, 61", shifts[axis]));
  expect_same("npy", "NumPy arrays", "from positions", {.mm_per_px = spacing_mm_});

  // Positions now count from a strained stage, and can only tell which measure the strains are in.
  stages_.erase(stages_.begin(), stages_.begin() + 5);
  expect_same({"{}.csv", fixed("id,x [mm],y [mm],major,minor"),
               [](Dot p) {
                 return text("{},{}", p.id,
                             joined(",", {p.now[0], p.now[1], as_engineering_percent(p.major),
                                          as_engineering_percent(p.minor)}));
               }},
              "strained start", "plain table",
              "strained already, so the exported strains were used, read as engineering strain in %");
}

}  // namespace
}  // namespace neckline::testing
