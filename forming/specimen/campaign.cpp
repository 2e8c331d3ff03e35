#include "forming/specimen/campaign.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/specimen/specimen_names.h"
#include "io/nearest_word.h"

namespace neckline::forming {
namespace {

std::optional<std::string> given_geometry(const io::Settings& settings, const std::string& name) {
  const auto own = settings.specimens.find(name);
  return own == settings.specimens.end() ? std::nullopt : own->second.geometry;
}

void require_known_names(const std::string& source, const io::Settings& settings, const FolderContents& contents) {
  std::vector<std::string> known(contents.specimens.size());
  std::ranges::transform(contents.specimens, known.begin(), &FolderContents::Found::name);
  const auto require = [&](const std::string& name) {
    const auto covers = [&](const std::string& excluded) { return (name + '/').starts_with(excluded + '/'); };
    if (std::ranges::count(known, name) == 0 && std::ranges::none_of(contents.excluded, covers))
      throw InputError(text("{}: there is no specimen \"{}\".{}", source, name, io::did_you_mean(name, known)));
  };
  for (const auto& [name, reason] : settings.exclude) require(name);
  for (const auto& [name, own] : settings.specimens) require(name);
}

/// Tests that were moved into a folder, away from the rest of their geometry, have most likely been rejected.
bool is_put_aside(std::size_t index, const std::vector<std::string>& names,
                  const std::vector<NameReading>& readings) {
  const auto nested = [&](std::size_t i) { return readings[i].tail != names[i]; };
  if (!nested(index) || names[index].starts_with(readings[index].tail + '/')) return false;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!nested(i) && geometry_key(readings[i].geometry) == geometry_key(readings[index].geometry)) return true;
  }
  return false;
}

void add_specimens(const io::Path& folder, const std::vector<FolderContents::Found>& found, Campaign& campaign) {
  std::vector<std::string> names(found.size());
  std::ranges::transform(found, names.begin(), &FolderContents::Found::name);
  const std::vector<NameReading> readings = read_names(names);
  std::map<std::string, std::string> spellings, by_stem, by_tail;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const NameReading& reading = readings[i];
    const std::optional<std::string> given = given_geometry(campaign.settings, names[i]);
    if (!given && is_put_aside(i, names, readings)) {
      campaign.left_out.push_back(
          {names[i], text("it lies in a folder apart from the other specimens of {}. To count it, move it or give "
                          "its geometry in {}",
                          reading.geometry, io::kSettingsFile)});
      continue;
    }
    const std::string geometry = given.value_or(reading.geometry);
    // If the geometry had to be given, the material is taken from the name only if the name has the usual form.
    const bool has_material = !given || (reading.has_repeat && !campaign.settings.material);
    SpecimenEntry entry{.path = found[i].path,
                        .name = names[i],
                        .geometry = spellings.emplace(geometry_key(geometry), geometry).first->second,
                        .material = has_material ? reading.material : ""};
    if (!by_stem.emplace(entry.file_stem(), entry.name).second)
      throw InputError(text("{}: holds {} twice, in two forms", folder.string(), entry.name));
    if (const auto [earlier, fresh] = by_tail.emplace(given ? entry.name : reading.tail, entry.name); !fresh)
      throw InputError(
          text("{}: {} and {} differ only in their folders, which may hold two sheets or rolling directions. "
               "Evaluate each folder separately, or give the specimens' geometry in {}",
               folder.string(), earlier->second, entry.name, io::kSettingsFile));
    campaign.specimens.push_back(std::move(entry));
  }
}

}  // namespace

std::string SpecimenEntry::file_stem() const {
  std::string stem = name;
  std::ranges::replace(stem, '/', '_');
  return stem;
}

SpecimenEntry entry_for(const io::Path& path) {
  const std::string name = specimen_name(path);
  const NameReading reading = read_name(name);
  return {.path = path, .name = name, .geometry = reading.geometry, .material = reading.material};
}

std::vector<std::string> Campaign::unevaluated() const {
  std::vector<std::string> names;
  for (const LeftOut& entry : left_out) {
    if (entry.missed) names.push_back(entry.name);
  }
  for (const auto& [name, reason] : settings.exclude) names.push_back(name);
  return names;
}

Campaign open_campaign(const io::Path& folder, const io::Settings& flags, const io::Path& output) {
  Campaign campaign{.settings = io::with_given_lines(io::with_settings_file(flags, folder))};
  const FolderContents contents = survey_folder(folder, campaign.settings, output);
  require_known_names((folder / io::kSettingsFile).string(), campaign.settings, contents);
  campaign.left_out = contents.left_out;
  std::erase_if(campaign.left_out,
                [&](const LeftOut& entry) { return entry.name == campaign.settings.certificate.logo; });
  add_specimens(folder, contents.specimens, campaign);
  if (campaign.specimens.empty()) {
    const auto missed = std::ranges::find(campaign.left_out, true, &LeftOut::missed);
    throw InputError(text(
        "{}: holds no specimens{}. A campaign has one folder of stages, one .nkseq file or one history per "
        "specimen; for a single specimen use `neckline onset`",
        folder.string(), missed == campaign.left_out.end() ? "" : text(" ({}: {})", missed->name, missed->reason)));
  }
  return campaign;
}

Campaign campaign_of(const std::vector<std::string>& names, const io::Settings& flags) {
  io::check(flags);
  Campaign campaign{.settings = io::with_given_lines(flags)};
  FolderContents contents;
  for (const std::string& name : names) {
    if (campaign.settings.exclude.contains(name)) {
      contents.excluded.push_back(name);
    } else {
      contents.specimens.push_back({.name = name});
    }
  }
  require_known_names("the call", campaign.settings, contents);
  add_specimens("the call", contents.specimens, campaign);
  if (campaign.specimens.empty()) throw UsageError("all specimens are excluded");
  return campaign;
}

Campaign open_specimen(const io::Path& path, const io::Settings& flags) {
  SpecimenEntry entry = entry_for(path);
  const io::Settings all = io::with_given_lines(
      io::with_settings_file(io::with_settings_file(flags, path), named_path(path).parent_path()));
  entry.geometry = given_geometry(all, entry.name).value_or(entry.geometry);
  io::Settings settings = all.of_specimen(entry.name);
  settings.exclude.clear();
  return {settings, {entry}};
}

}  // namespace neckline::forming
