#pragma once

#include <string>
#include <vector>

#include "forming/specimen/campaign_folder.h"

namespace neckline::forming {

/// A specimen's place, and what its name says.
struct SpecimenEntry {
  io::Path path;
  std::string name, geometry;
  /// Empty if the name has none.
  std::string material;

  /// The name without slashes, for use in file names.
  [[nodiscard]] std::string file_stem() const;
};

SpecimenEntry entry_for(const io::Path& path);

struct Campaign {
  io::Settings settings;
  std::vector<SpecimenEntry> specimens;
  /// Everything else in its folder, except what was excluded by hand.
  std::vector<LeftOut> left_out;

  /// The names of what was excluded by hand, or left out although it looks like a test.
  [[nodiscard]] std::vector<std::string> unevaluated() const;
};

/// The specimens in `folder`, as `survey_folder` finds them, each with its geometry. `flags` win over its
/// campaign.toml.
Campaign open_campaign(const io::Path& folder, const io::Settings& flags, const io::Path& output = {});

/// The same for specimens that have no files.
Campaign campaign_of(const std::vector<std::string>& names, const io::Settings& flags);

/// One specimen, with the settings of the campaign that it lies in.
Campaign open_specimen(const io::Path& path, const io::Settings& flags);

}  // namespace neckline::forming
