#include <stb/stb_image.h>

#include <algorithm>

#include "engine/base/text.h"
#include "io/dic/formats.h"
#include "io/dic/stage_files.h"
#include "io/dic/strain_measure.h"

namespace neckline::io {
namespace {

constexpr std::size_t kMostImageBytes = 32 << 20;

struct Picture {
  int width = 0, height = 0;
  /// NaN where it is transparent.
  std::vector<double> counts;
};

Picture read_picture(const Path& file) {
  const std::string bytes = read_bytes(file, kMostImageBytes);
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const int size = static_cast<int>(bytes.size());
  const auto refusal = [&](std::string_view cause) { return InputError(text("{}: {}", file.string(), cause)); };
  Picture picture;
  int channels = 0;
  // Checking the signature keeps other files away from the library's other decoders.
  if (!bytes.starts_with("\x89PNG") ||
      stbi_info_from_memory(data, size, &picture.width, &picture.height, &channels) == 0)
    throw refusal("is not a complete PNG image");
  if (stbi_is_16_bit_from_memory(data, size) == 0 || channels > 2)
    throw refusal(
        "is not a 16-bit grey image. Colours and 8 bits cannot hold a strain; export the values themselves");
  if (std::int64_t{picture.width} * picture.height > kMostPoints)
    throw refusal(text("has more than {} pixels, which is the limit", kMostPoints));
  const std::unique_ptr<stbi_us, void (*)(void*)> pixels(
      stbi_load_16_from_memory(data, size, &picture.width, &picture.height, &channels, 2), stbi_image_free);
  if (!pixels) throw refusal("is not a complete PNG image");
  for (int i = 0; i < picture.width * picture.height; ++i)
    picture.counts.push_back(pixels.get()[2 * i + 1] == 0 ? NAN : static_cast<double>(pixels.get()[2 * i]));
  return picture;
}

/// Which strain an image holds, by a word in its name or else its folder's, and what is left of the name without
/// it.
std::optional<std::pair<Quantity, std::string>> role_of(const Path& file) {
  const std::string name = lower_case(file.filename().string());
  for (const auto& [word, quantity] :
       {std::pair<std::string_view, Quantity>{"major", Quantity::major}, {"minor", Quantity::minor}}) {
    if (const std::size_t at = name.find(word); at != std::string::npos)
      return std::pair(quantity, std::string(name).erase(at, word.size()));
    if (lower_case(file.parent_path().filename().string()) == word) return std::pair(quantity, name);
  }
  return std::nullopt;
}

/// An unstrained first stage is the only check that the offset of the grey levels is right.
void require_unstrained(const PointTable& first, const Settings& settings) {
  constexpr double kMostStrain = 0.005;
  const double factor = read_strain_words(settings.strain.value_or("")).factor.value_or(1);
  for (const Quantity quantity : {Quantity::major, Quantity::minor}) {
    std::vector<double> values = first[quantity].values;
    // Black may be all that lies around the specimen, and a few other pixels are noise.
    std::erase_if(values, [](double value) { return !(std::abs(value) > 0); });
    if (50 * std::ssize(values) < first.rows) continue;
    if (const double usual = median_of(std::move(values)); factor * std::abs(usual) > kMostStrain) {
      throw first.refusal(text(
          "the first stage has a {} strain of {:.3g}, where the undeformed sheet has 0. Check --png-offset and "
          "--png-scale, and begin with the undeformed sheet",
          quantity == Quantity::major ? "major" : "minor", usual));
    }
  }
}

}  // namespace

StageTables png_stages(const std::vector<Path>& files, const Settings& settings) {
  std::map<std::string, std::array<Path, 2>> pairs;
  for (const Path& file : files) {
    if (const auto role = role_of(file)) pairs[role->second][role->first == Quantity::major ? 0 : 1] = file;
  }
  if (pairs.empty()) {
    throw InputError(
        text("{}: strain images come in pairs with \"major\" and \"minor\" in their names, or in two folders with "
             "these names",
             files.front().string()));
  }
  if (!settings.png_scale)
    throw InputError(
        text("{}: give the strain of one grey level with --png-scale, and that of black with --png-offset",
             files.front().string()));
  std::vector<Path> majors;
  std::map<Path, Path> minors;
  for (const auto& [name, pair] : pairs) {
    if (pair[0].empty() || pair[1].empty())
      throw InputError(text("{}: has no image of {} strain beside it", pair[pair[0].empty() ? 1 : 0].string(),
                            pair[0].empty() ? "major" : "minor"));
    majors.push_back(pair[0]);
    minors[pair[0]] = pair[1];
  }
  const auto read = [minors, scale = *settings.png_scale,
                     offset = settings.png_offset.value_or(0)](const Path& file) {
    const std::array pictures{read_picture(file), read_picture(minors.at(file))};
    PointTable table = pixel_table(file, "PNG images", pictures[0].height, pictures[0].width);
    if (pictures[1].width != pictures[0].width || pictures[1].height != pictures[0].height)
      throw table.refusal("differs in size from its image of minor strain");
    // Pixels have no ids, and an image of another size must not pass for the same points.
    table[Quantity::id] = {};
    for (const int i : {0, 1}) {
      PointTable::Column& column = table[i == 0 ? Quantity::major : Quantity::minor];
      column = {.values = pictures[i].counts, .present = true};
      // Black means a lost point unless it is zero strain. White is beyond the scale.
      for (double& value : column.values)
        value = (value == 0 && offset != 0) || value == 65535 ? NAN : offset + scale * value;
    }
    return table;
  };
  StageTables tables = order_stage_files(majors, {[](const Path& file) { return PointTable{.file = file}; }, read});
  if (tables.recording.stages > 1) require_unstrained(tables.read(0), settings);
  return tables;
}

}  // namespace neckline::io
