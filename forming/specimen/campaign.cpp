#include "forming/specimen/campaign.h"

#include <algorithm>
#include <set>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "io/dic/text_table.h"
#include "io/open_source.h"
#include "io/stage_labels.h"

namespace neckline::forming {
namespace {

/// Without "." or a closing slash, so that it ends in its own name.
io::Path named_path(const io::Path& path) {
  const io::Path normal = std::filesystem::absolute(path).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

/// Results may have been written into the campaign, or even into a specimen, which is then still a specimen.
bool holds_only_results(const io::Path& folder, const io::Path& output) {
  if (!std::filesystem::is_directory(folder)) return false;
  if (folder.filename() == "necks" && std::filesystem::exists(folder.parent_path() / "result.json")) return true;
  const bool written_to = std::filesystem::exists(folder / "result.json") ||
                          (!output.empty() && named_path(folder) == named_path(output));
  const std::set<io::Path> results{"result.json", "flc.csv", "flc.svg", "report.html", "necks"};
  return written_to && std::ranges::all_of(io::list_folder(folder), [&](const io::Path& entry) {
           return results.contains(entry.filename());
         });
}

/// Where there are histories, a text file that is named like a specimen is one too: a damaged one, which must be
/// reported and not passed over.
std::set<io::Path> histories_among(const std::vector<io::Path>& entries, const io::Settings& settings) {
  std::set<io::Path> histories;
  bool any = false;
  for (const io::Path& path : entries) {
    if (!io::is_text_file(path) || path.filename() == "flc.csv") continue;
    bool history = true;
    try {
      const std::optional<io::PointTable> head = io::peek_text_table(path, settings);
      history = head && io::is_history(*head) && (head->has(io::Quantity::time) || head->has(io::Quantity::stage));
      any = any || history;
    } catch (const InputError&) {
      history = false;
    }
    const SpecimenEntry entry = entry_for(path);
    if (history || !entry.name.ends_with(entry.geometry)) histories.insert(path);
  }
  return any ? histories : std::set<io::Path>();
}

}  // namespace

SpecimenEntry entry_for(const io::Path& path) {
  const io::Path named = named_path(path);
  SpecimenEntry entry{
      .path = path,
      .name = (io::is_sequence_file(named) || io::is_text_file(named) ? named.stem() : named.filename()).string()};
  entry.geometry = entry.name;
  const std::size_t mark = entry.name.find_last_not_of("0123456789");
  if (mark != std::string::npos && mark > 0 && mark + 1 < entry.name.size() &&
      (entry.name[mark] == '-' || entry.name[mark] == '_')) {
    entry.geometry.resize(mark);
  }
  if (const std::size_t split = entry.geometry.rfind('_');
      split != std::string::npos && split + 1 < entry.geometry.size()) {
    entry.material = entry.geometry.substr(0, split);
    entry.geometry.erase(0, split + 1);
  }
  return entry;
}

Campaign open_campaign(const io::Path& folder, const io::Settings& flags, const io::Path& output) {
  Campaign campaign{.settings = io::with_settings_file(flags, folder)};
  const std::vector<io::Path> entries = io::list_folder(folder);
  const std::set<io::Path> histories = histories_among(entries, campaign.settings);
  for (const io::Path& path : entries) {
    if (!std::filesystem::is_directory(path) && !io::is_sequence_file(path) && !histories.contains(path)) continue;
    if (holds_only_results(path, output) || path.filename() == io::kLabelsFolder) continue;
    SpecimenEntry entry = entry_for(path);
    for (const SpecimenEntry& earlier : campaign.specimens) {
      if (earlier.name == entry.name)
        throw InputError(text("{}: holds {} twice, in two forms", folder.string(), entry.name));
      // "s050" and "S050" are one geometry.
      if (lower_case(earlier.geometry) == lower_case(entry.geometry)) entry.geometry = earlier.geometry;
    }
    campaign.specimens.push_back(std::move(entry));
  }
  const auto require_known = [&](const std::string& name) {
    if (std::ranges::count(campaign.specimens, name, &SpecimenEntry::name) == 0)
      throw InputError(
          text("{}: names \"{}\", which is not one of its specimens", (folder / io::kSettingsFile).string(), name));
  };
  for (const auto& [name, reason] : campaign.settings.exclude) require_known(name);
  for (const auto& [name, own] : campaign.settings.specimens) require_known(name);
  std::erase_if(campaign.specimens,
                [&](const SpecimenEntry& entry) { return campaign.settings.exclude.contains(entry.name); });
  if (campaign.specimens.empty()) {
    throw InputError(text(
        "{}: holds no specimens. A campaign has one folder of stages, one .nkseq file or one history per specimen; "
        "for a single specimen use `neckline onset`",
        folder.string()));
  }
  return campaign;
}

Campaign open_specimen(const io::Path& path, const io::Settings& flags) {
  const SpecimenEntry entry = entry_for(path);
  io::Settings settings =
      io::with_settings_file(io::with_settings_file(flags, path), named_path(path).parent_path())
          .of_specimen(entry.name);
  settings.exclude.clear();
  return {settings, {entry}};
}

}  // namespace neckline::forming
