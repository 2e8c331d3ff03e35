#include "forming/sim/virtual_campaign.h"

#include <mutex>
#include <numeric>
#include <set>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/sim/random_draws.h"
#include "forming/sim/raters.h"
#include "io/gom_writer.h"
#include "io/own_files.h"
#include "io/sequence_file.h"
#include "io/settings.h"

namespace neckline::forming {
namespace {

VirtualTest test_of(const VirtualCampaign& campaign, int width_mm) {
  VirtualTest test = campaign.test;
  test.rig.width_mm = width_mm;
  test.finds_diffuse_neck = campaign.raters > 0;
  return test;
}

std::string truth_table(const std::vector<VirtualSpecimen>& specimens) {
  std::string csv = text("{}major,minor,x_mm,y_mm\n", io::kTruthHeader);
  for (const auto& [name, truth, failure] : specimens) {
    if (!truth) continue;
    csv += text("{},{},{:.3f},{:.3f},{:.4f},{:.4f},{:.2f},{:.2f}\n", name, truth->necked ? "necked" : "no_neck",
                truth->travel_mm, truth->lead_mm, truth->major, truth->minor, truth->x_mm, truth->y_mm);
  }
  return csv;
}

void require_empty(const io::Path& folder) {
  if (std::filesystem::exists(folder) && !io::list_folder(folder).empty())
    throw OutputError(text("{}: is not empty. Simulated specimens need a new or empty folder", folder.string()));
}

}  // namespace

std::vector<VirtualSpecimen> simulate_at_random(int count, bool solid, std::uint64_t seed, const io::Path& folder,
                                                ThreadPool& pool, const Progress& progress) {
  require_empty(folder);
  std::vector<VirtualSpecimen> specimens(count);
  for_each_with_progress(pool, count, progress, [&](int item, int) {
    const auto surface = solve_random_test(solid, Random(seed).fork(item));
    specimens[item] = {text("R{:04}", item + 1), stored_truth(surface->recording())};
    io::write_sequence(folder / text("{}{}", specimens[item].name, io::kSequenceExtension), *surface);
  });
  io::write_atomically(folder / "truth.csv", truth_table(specimens));
  return specimens;
}

std::vector<VirtualSpecimen> simulate_campaign(const VirtualCampaign& campaign, const io::Path& folder,
                                               ThreadPool& pool, const Progress& progress) {
  const std::set<int> distinct(campaign.widths_mm.begin(), campaign.widths_mm.end());
  const std::vector<int> widths(distinct.begin(), distinct.end());
  for (const int width : widths) check_settings(test_of(campaign, width));
  require_empty(folder);
  const Sheet& sheet = campaign.test.sheet;
  io::write_settings_file(folder, {.material = sheet.material,
                                   .thickness_mm = sheet.thickness_mm,
                                   .punch_speed_mm_s = campaign.test.rig.speed_mm_s});

  std::vector<VirtualSpecimen> specimens(widths.size() * campaign.repeats);
  std::vector<double> done(specimens.size());
  std::vector<io::RaterLabels> raters(
      campaign.raters, {.simulated = true, .rows = std::vector<io::RaterLabels::Row>(specimens.size())});
  std::mutex progress_mutex;
  pool.for_each(static_cast<int>(specimens.size()), [&](int item, int) {
    // Running repeat by repeat alternates narrow and wide blanks, so the time left can be estimated early.
    const int geometry = item % static_cast<int>(widths.size()), repeat = item / static_cast<int>(widths.size());
    const auto report = [&](double share) {
      const std::scoped_lock lock(progress_mutex);
      done[item] = share;
      if (progress) progress(std::reduce(done.begin(), done.end()) / static_cast<double>(done.size()));
    };
    const int index = geometry * campaign.repeats + repeat;
    const Random random = Random(campaign.seed).fork(widths[geometry]).fork(repeat);
    VirtualSpecimen& specimen = specimens[index];
    specimen.name = text("S{:03}-{}", widths[geometry], repeat + 1);
    try {
      const auto source = run_virtual_test(test_of(campaign, widths[geometry]), random, report);
      if (campaign.as_gom) {
        io::write_gom_folder(folder / specimen.name, *source);
      } else {
        io::write_sequence(folder / text("{}{}", specimen.name, io::kSequenceExtension), *source);
      }
      specimen.truth = stored_truth(source->recording());
      for (int rater = 0; rater < campaign.raters; ++rater) {
        // Stream 0 of the seed is free, since no width is 0. The test itself uses the streams 0 and 1 of `random`.
        raters[rater].rows[index] = {
            specimen.name, simulated_marks(source->recording(), source->valid_stages(),
                                           Random(campaign.seed).fork(0).fork(rater), random.fork(2 + rater))};
      }
    } catch (const NumericError& error) {
      specimen.failure = error.what();
    }
    report(1);
  });
  for (int rater = 0; rater < campaign.raters; ++rater) {
    raters[rater].file = folder / io::kLabelsFolder / text("simulated-{}.csv", rater + 1);
    std::erase_if(raters[rater].rows, [](const io::RaterLabels::Row& row) { return row.specimen.empty(); });
    io::write_labels(raters[rater]);
  }
  io::write_atomically(folder / "truth.csv", truth_table(specimens));
  return specimens;
}

}  // namespace neckline::forming
