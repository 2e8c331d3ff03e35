#pragma once

#include <string>
#include <vector>

#include "io/settings.h"

namespace neckline::forming {

/// A specimen's place, and what its name says: [MATERIAL_]GEOMETRY-REPEAT, with '_' or '-' before the repeat.
struct SpecimenEntry {
  io::Path path;
  std::string name, geometry;
  /// Empty if the name has none.
  std::string material;
};

SpecimenEntry entry_for(const io::Path& path);

struct Campaign {
  io::Settings settings;
  std::vector<SpecimenEntry> specimens;
};

/// The folders, native sequence files and histories in `folder`, less those excluded. `flags` win over its
/// campaign.toml. `output`, `labels`, and folders that hold an earlier result, are not specimens.
Campaign open_campaign(const io::Path& folder, const io::Settings& flags, const io::Path& output = {});

/// One specimen, with the settings of the campaign that it lies in.
Campaign open_specimen(const io::Path& path, const io::Settings& flags);

}  // namespace neckline::forming
