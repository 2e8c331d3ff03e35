#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/thread_pool.h"
#include "forming/sim/simulation.h"
#include "forming/sim/true_onset.h"
#include "io/files.h"

namespace neckline::forming {

struct VirtualCampaign {
  /// All settings except the width.
  VirtualTest test;
  std::vector<int> widths_mm;
  int repeats = 3;
  std::uint64_t seed = 1;
  /// Folders of GOM CSV instead of native sequence files.
  bool as_gom = false;
  /// Simulated raters, whose files go into the folder `labels`.
  int raters = 0;
};

struct VirtualSpecimen {
  std::string name;
  /// Nothing if the test failed; `failure` then says why.
  std::optional<TrueOnset> truth;
  std::string failure;
};

/// Runs the tests side by side and writes them, with campaign.toml and truth.csv, into a folder that is new or
/// empty.
std::vector<VirtualSpecimen> simulate_campaign(const VirtualCampaign& campaign, const io::Path& folder,
                                               ThreadPool& pool, const Progress& progress = {});

/// Solves `count` drawn tests, each of another sheet, and writes their surfaces: training and validation look at
/// each through many cameras.
std::vector<VirtualSpecimen> simulate_at_random(int count, bool solid, std::uint64_t seed, const io::Path& folder,
                                                ThreadPool& pool, const Progress& progress = {});

}  // namespace neckline::forming
