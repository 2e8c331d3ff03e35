#include "forming/specimen/campaign_folder.h"

#include <algorithm>
#include <set>

#include "engine/base/error.h"
#include "engine/base/platform.h"
#include "engine/base/text.h"
#include "forming/specimen/specimen_names.h"
#include "io/dic/long_table.h"
#include "io/dic/text_table.h"
#include "io/open_source.h"
#include "io/own_files.h"
#include "io/stage_labels.h"

namespace neckline::forming {
namespace {

/// This limit also stops at a link that leads back into the campaign.
constexpr int kMostFolderDepth = 4;
/// Every test has at least this many stages. Fewer files beside specimens are notes or pictures.
constexpr int kLeastStageFiles = 8;

bool has_extension(const io::Path& file, const std::set<std::string>& extensions) {
  return extensions.contains(lower_case(file.extension().string()));
}

bool is_folder(const io::Path& path) {
  std::error_code unreadable;
  return std::filesystem::is_directory(path, unreadable);
}

template <class Item>
void append_all(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

class FolderSurvey {
 public:
  FolderSurvey(const io::Settings& settings, const io::Path& output)
      : settings_(settings), output_(output.empty() ? output : named_path(output)) {}

  /// `prefix` is the folder's name and a slash, or empty for the campaign itself.
  [[nodiscard]] FolderContents of_group(const io::Path& folder, const std::string& prefix) const {
    FolderContents contents;
    std::vector<io::Path> entries = io::list_folder(folder);
    std::erase_if(entries, [&](const io::Path& entry) { return is_ours(entry); });
    const bool one_file_each =
        holds_long_tables(entries) ||
        std::ranges::any_of(entries, [&](const io::Path& entry) { return is_history(entry); });
    for (const io::Path& entry : entries) {
      const std::string file = prefix + entry.filename().string(), name = prefix + specimen_name(entry);
      // Among such files, one that is named like a specimen is one, even if it is damaged.
      const bool specimen =
          io::is_sequence_file(entry) || is_history(entry) || (one_file_each && is_named_like_a_test(entry));
      if (settings_.exclude.contains(name) || settings_.exclude.contains(file)) {
        contents.excluded.insert(contents.excluded.end(), {name, file});
      } else if (specimen) {
        contents.specimens.push_back({entry, name});
      } else if (is_folder(entry)) {
        const FolderContents inner = of_folder(entry, name);
        append_all(contents.specimens, inner.specimens);
        append_all(contents.left_out, inner.left_out);
        append_all(contents.excluded, inner.excluded);
      } else {
        contents.left_out.push_back(stray(entry, file));
      }
    }
    return contents;
  }

  [[nodiscard]] bool holds_stages(const io::Path& folder) const {
    return stage_files_among(io::list_folder(folder)) >= kLeastStageFiles;
  }

 private:
  [[nodiscard]] FolderContents of_folder(const io::Path& folder, const std::string& name) const {
    const auto depth = std::ranges::count(name, '/');
    FolderContents one_specimen{.specimens = {{folder, name}}};
    if (depth == kMostFolderDepth)
      return {.left_out = {{name, text("it lies more than {} folders deep", kMostFolderDepth), true}}};
    try {
      const std::vector<io::Path> entries = io::list_folder(folder);
      const int stages = stage_files_among(entries);
      if (stages >= kLeastStageFiles && !holds_long_tables(entries)) return one_specimen;
      FolderContents inner = of_group(folder, name + '/');
      const bool group = !inner.specimens.empty() || !inner.excluded.empty();
      if (group && std::filesystem::exists(folder / io::kSettingsFile))
        return {
            .left_out = {{name, text("it has its own {}, so evaluate it separately", io::kSettingsFile), true}}};
      const bool written_to = named_path(folder) == output_ || std::ranges::any_of(entries, holds_output);
      if (group || written_to) return inner;
      if (stages == 0 && depth > 0) return {.left_out = {{name, "it holds no stage files that can be read"}}};
    } catch (const InputError& error) {
      return {.left_out = {{name, error.what(), true}}};
    }
    // The reader will say what is wrong with it.
    return one_specimen;
  }

  /// Counts only up to `kLeastStageFiles`.
  [[nodiscard]] int stage_files_among(const std::vector<io::Path>& entries) const {
    int count = 0;
    for (const io::Path& entry : entries) {
      const bool stack = is_folder(entry) ? lower_case(entry.filename().string()) == "major"
                                          : has_extension(entry, {".hdf5", ".h5", ".npy"});
      const bool stage = (io::is_text_file(entry) && !is_ours(entry) && !is_history(entry)) ||
                         (settings_.png_scale && has_extension(entry, {".png"}));
      if (stack || (stage && ++count == kLeastStageFiles)) return kLeastStageFiles;
    }
    return count;
  }

  /// Whether each test is one table with all its stages. Only the first is tried, since that reads the whole file.
  [[nodiscard]] bool holds_long_tables(const std::vector<io::Path>& entries) const {
    const auto first = std::ranges::find_if(entries, is_named_like_a_test);
    try {
      return first != entries.end() && io::long_table_stages(*first, settings_).has_value();
    } catch (const InputError&) {
      return false;
    }
  }

  static bool is_named_like_a_test(const io::Path& file) {
    return io::is_text_file(file) && read_name(specimen_name(file)).has_repeat;
  }

  [[nodiscard]] bool is_history(const io::Path& file) const {
    if (!io::is_text_file(file)) return false;
    try {
      const std::optional<io::PointTable> head = io::peek_text_table(file, settings_);
      return head && io::is_history(*head) && (head->has(io::Quantity::time) || head->has(io::Quantity::stage));
    } catch (const InputError&) {
      return false;
    }
  }

  static bool holds_output(const io::Path& entry) { return io::output_kind(entry) != io::Output::none; }

  static bool is_ours(const io::Path& entry) {
    if (entry.filename() == io::kSettingsFile || entry.filename() == io::kLabelsFolder) return true;
    if (entry.filename() == "necks" && is_folder(entry))
      return std::ranges::all_of(io::list_folder(entry), holds_output);
    const io::Output kind = io::output_kind(entry);
    // One specimen's exported path can serve as a history.
    return kind == io::Output::paths ? !read_name(specimen_name(entry)).has_repeat : kind != io::Output::none;
  }

  static LeftOut stray(const io::Path& file, const std::string& name) {
    if (has_extension(file, {".zip", ".7z", ".rar", ".tar", ".gz", ".tgz", ".xz", ".bz2", ".zst"})) {
      const io::Path stem = has_extension(file.stem(), {".tar"}) ? file.stem().stem() : file.stem();
      const io::Path unpacked = file.parent_path() / stem;
      const bool missed = read_name(stem.string()).has_repeat && !is_folder(unpacked) &&
                          !std::filesystem::exists(unpacked.string() + ".nkseq");
      return {name, "archives are not read; unpack it to have it evaluated", missed};
    }
    return {name, "it is neither a folder of stages, a .nkseq file nor a history"};
  }

  const io::Settings& settings_;
  io::Path output_;
};

}  // namespace

FolderContents survey_folder(const io::Path& folder, const io::Settings& settings, const io::Path& output) {
  return FolderSurvey(settings, output).of_group(folder, "");
}

bool is_one_specimen(const io::Path& path, const io::Settings& settings) {
  if (!is_folder(path)) return true;
  const FolderSurvey survey(settings, {});
  // A campaign may have a log of each test lying beside the tests.
  const auto is_test = [](const FolderContents::Found& found) { return read_name(found.name).has_repeat; };
  return survey.holds_stages(path) && std::ranges::none_of(survey.of_group(path, "").specimens, is_test);
}

io::Path named_path(const io::Path& path) {
  const io::Path normal = full_path(path);
  return normal.has_filename() ? normal : normal.parent_path();
}

std::string specimen_name(const io::Path& path) {
  const io::Path named = named_path(path);
  return (io::is_sequence_file(named) || io::is_text_file(named) ? named.stem() : named.filename()).string();
}

}  // namespace neckline::forming
