#pragma once

#include <string>
#include <vector>

#include "io/settings.h"

namespace neckline::forming {

/// Something in a campaign's folder that is not evaluated.
struct LeftOut {
  std::string name, reason;
  /// Whether it looks like a test that the curve now lacks.
  bool missed = false;
};

/// Names are relative to the campaign's folder, with '/' after a folder. A specimen's has no extension.
struct FolderContents {
  struct Found {
    io::Path path;
    std::string name;
  };
  std::vector<Found> specimens;
  std::vector<LeftOut> left_out;
  /// Those of `Settings::exclude` that are there.
  std::vector<std::string> excluded;
};

/// Classifies everything in `folder` and the folders below it, except system files, settings, labels and this
/// program's outputs. The results will go to `output`.
FolderContents survey_folder(const io::Path& folder, const io::Settings& settings, const io::Path& output);

/// Whether the path is a specimen, and not a campaign.
bool is_one_specimen(const io::Path& path, const io::Settings& settings);

/// Without "." or a closing slash, so that it ends in its own name.
io::Path named_path(const io::Path& path);
/// The last part of a specimen's name.
std::string specimen_name(const io::Path& path);

}  // namespace neckline::forming
