#include <algorithm>

#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "apps/job/common_options.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/sim/virtual_campaign.h"

namespace neckline::cli {
namespace {

using forming::PublishedSheet;
using forming::Sheet;

struct SheetFlag {
  const char* name;
  double Sheet::* member;
  const char* help;
};
constexpr std::array kSheetFlags{
    SheetFlag{"--thickness", &Sheet::thickness_mm, "Thickness in mm"},
    SheetFlag{"--yield", &Sheet::yield_mpa, "Yield strength in MPa"},
    SheetFlag{"--tensile", &Sheet::tensile_mpa, "Tensile strength in MPa"},
    SheetFlag{"--n", &Sheet::n, "Hardening exponent"},
    SheetFlag{"--saturation", &Sheet::saturation,
              "Share of Voce's saturating law in the hardening; the rest is Swift's law"},
    SheetFlag{"--m", &Sheet::m, "Strain rate exponent"},
    SheetFlag{"--r0", &Sheet::r0, "Lankford coefficient along the shaft"},
    SheetFlag{"--r90", &Sheet::r90, "Lankford coefficient across the shaft"},
    SheetFlag{"--young", &Sheet::young_mpa, "Young's modulus in MPa"},
    SheetFlag{"--fracture", &Sheet::fracture_thinning, "True thinning at which the sheet cracks"},
    SheetFlag{"--yield-exponent", &Sheet::yield_exponent,
              "Exponent of the yield surface: 2 for steel, 8 for aluminium"},
    SheetFlag{"--ageing", &Sheet::ageing, "Relative rise in strength by strain ageing; 0.05 gives moving bands"}};

struct SimulateOptions {
  job::CommonOptions common;
  std::string output, sheet = "DP800", format = "native", tool = forming::kToolNames[0];
  forming::VirtualCampaign campaign;
  std::optional<std::string> material;
  std::array<std::optional<double>, kSheetFlags.size()> sheet_values;
  std::optional<double> frame_rate_hz, punch_speed_mm_s, friction;
  std::optional<int> stages, cracked_stages;
  std::optional<double> stop_mm;
  int random = 0;
};

forming::VirtualCampaign campaign_of(const SimulateOptions& options) {
  const PublishedSheet& base =
      *std::ranges::find(forming::published_sheets(), options.sheet, &PublishedSheet::name);
  forming::VirtualCampaign campaign = options.campaign;
  campaign.seed = options.common.seed;
  campaign.as_gom = options.format == "gom";
  forming::VirtualTest& test = campaign.test;
  test.sheet = base.sheet;
  test.sheet.material = options.material.value_or(base.sheet.material);
  for (std::size_t i = 0; i < kSheetFlags.size(); ++i) {
    test.sheet.*kSheetFlags[i].member = options.sheet_values[i].value_or(base.sheet.*kSheetFlags[i].member);
  }
  test.rig.tool = static_cast<forming::Tool>(std::ranges::find(forming::kToolNames, options.tool) -
                                             forming::kToolNames.begin());
  if (campaign.widths_mm.empty()) {
    campaign.widths_mm = base.widths_mm;
    test.rig.friction = base.friction;
  }
  test.rig.friction = options.friction.value_or(test.rig.friction);
  test.camera.stop_mm = options.stop_mm.value_or(HUGE_VAL);
  test.camera.stages = options.stages.value_or(base.stages);
  test.camera.cracked_stages = options.cracked_stages.value_or(campaign.raters > 0 ? 4 : 1);
  test.camera.frame_rate_hz = options.frame_rate_hz.value_or(base.frame_rate_hz);
  test.rig.speed_mm_s = options.punch_speed_mm_s.value_or(base.punch_speed_mm_s);
  return campaign;
}

Exit run(const SimulateOptions& options) {
  if (options.random > 0 && options.campaign.raters > 0)
    throw UsageError("--raters needs a campaign, so it cannot be used with --random");
  ThreadPool pool(options.common.threads);
  const auto specimens = [&] {
    ProgressLine progress("Simulating", options.common.quiet);
    if (options.random > 0)
      return forming::simulate_at_random(options.random, options.tool == "solid", options.common.seed,
                                         options.output, pool, progress.callback());
    return simulate_campaign(campaign_of(options), options.output, pool, progress.callback());
  }();
  Exit status = Exit::done;
  std::string table = text("Simulated specimens and their true onset\n{:<10}{:>8}{:>8}{:>11}{:>20}\n", "specimen",
                           "major", "minor", "travel mm", "travel left mm");
  for (const auto& [name, truth, failure] : specimens) {
    if (!truth) {
      complain(text("{}: {}", name, failure));
      status = Exit::incomplete;
      continue;
    }
    table += text("{:<10}{:>8.3f}{:>8.3f}{:>11.2f}{:>20}\n", name, truth->major, truth->minor, truth->travel_mm,
                  truth->necked ? text("{:.2f}", truth->lead_mm) : "no neck");
  }
  if (!options.common.quiet) print(table);
  return std::ranges::all_of(specimens, [](const auto& specimen) { return !specimen.truth; }) ? Exit::failed
                                                                                              : status;
}

}  // namespace

void define_simulate(Command command) {
  const auto options = std::make_shared<SimulateOptions>();
  forming::VirtualTest& test = options->campaign.test;
  std::vector<std::string> sheets;
  for (const PublishedSheet& sheet : forming::published_sheets()) sheets.push_back(sheet.name);

  command.required("-o,--output", options->output, "New folder for the campaign");
  command.choice("--sheet", options->sheet, sheets,
                 "The published sheet and recording to start from; other flags change their values");
  command.choice("--tool", options->tool, {forming::kToolNames.begin(), forming::kToolNames.end()},
                 "The forming tool. `solid` is a flat patch of solid elements, with another solver");
  command.count("--random", options->random, 0, 9999,
                "Instead of a campaign, simulate this many tests with random sheets and tools and no camera, for "
                "`train` and `validate`");
  command.list("--widths", options->campaign.widths_mm,
               "Shaft widths in mm; 160 or more is the full blank. The default widths suit the sheet");
  command.count("--repeats", options->campaign.repeats, 1, 99, "Specimens per width");
  command.choice("--format", options->format, {"native", "gom"},
                 "One sequence file, or one folder of GOM CSV, per specimen");
  command.option("--material", options->material, "Name of the material");
  for (std::size_t i = 0; i < kSheetFlags.size(); ++i)
    command.option(kSheetFlags[i].name, options->sheet_values[i], kSheetFlags[i].help);
  command.option("--roughness", test.rig.roughness, "Relative scatter of the initial thickness");
  command.option(
      "--friction", options->friction,
      "Friction coefficient on the punch; by default 0.015, or the value that suits the sheet's default widths");
  command.option("--punch-speed", options->punch_speed_mm_s, "Punch speed in mm/s");
  command.option("--mesh", test.rig.mesh_mm, "Element size in mm");
  command.option("--averaging", test.rig.averaging, "Sets the width of a membrane's neck, in thicknesses");
  command.option("--strain-ratio", test.rig.strain_ratio,
                 "Holds the edges of a solid patch to this ratio of minor to major strain");
  command.option("--stop", options->stop_mm, "Travel in mm at which to stop the test");
  command.option("--frame-rate", options->frame_rate_hz, "Stages per second");
  command.option("--stages", options->stages, "Number of stages to keep: the undeformed stage and the last stages");
  command.option("--early-step", test.camera.early_step_mm,
                 "Also record the test before the last stages, in steps of this many mm of travel");
  command.option("--cracked-stages", options->cracked_stages,
                 "Number of stages that show the crack; by default 1, or 4 with --raters");
  command.count("--raters", options->campaign.raters, 0, 99,
                "Number of simulated raters, who make labels for `neckline stages`");
  command.option("--spacing", test.camera.spacing_mm, "Spacing of the measured points in mm");
  command.option("--facet", test.camera.facet, "Side of the facet that a point averages, in point spacings");
  command.option("--noise", test.camera.noise_mm, "Noise of a measured position in mm");
  command.option("--dropout", test.camera.dropout, "Share of the points lost in each stage");
  command.option("--outliers", test.camera.outliers, "Share of the points that are far off in each stage");
  options->common.add_to(command);
  command.action([options] { return run(*options); });
}

}  // namespace neckline::cli
