#include "io/own_files.h"

#include <algorithm>
#include <array>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "io/digest.h"
#include "io/safetensors.h"

namespace neckline::io {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kHeadBytes = 1024, kLongestCard = 1 << 20, kSealDigits = 12;

constexpr std::array kMarkedKinds{std::pair{Output::result, "result"},
                                  std::pair{Output::report, "report"},
                                  std::pair{Output::certificate, "certificate"},
                                  std::pair{Output::diagram, "diagram"},
                                  std::pair{Output::picture, "picture"},
                                  std::pair{Output::card, "card"},
                                  std::pair{Output::maps, "maps"},
                                  std::pair{Output::label_page, "labelling"},
                                  std::pair{Output::crossval, "crossval"},
                                  std::pair{Output::validation, "validation"},
                                  std::pair{Output::check, "check"},
                                  std::pair{Output::curves_page, "curves"}};
constexpr std::array kTableKinds{std::pair{Output::curves, kCurvesHeader}, std::pair{Output::paths, kPathsHeader},
                                 std::pair{Output::truth, kTruthHeader},
                                 std::pair{Output::specimens, kSpecimensHeader},
                                 std::pair{Output::check_table, kCheckHeader}};

bool is_unchanged_card(const Path& file) {
  const std::string card = read_bytes(file, kLongestCard), marker = marker_of(Output::card);
  return card == sealed(std::string(card).erase(card.find(marker) + marker.size(), 1 + kSealDigits));
}

bool is_unmarked_result(std::string_view head) {
  return head.starts_with("{\n \"format\": 1,\n") &&
         head.find("\n \"default_method\": ") != std::string_view::npos &&
         head.find(marker_of(Output::result)) == std::string_view::npos;
}

/// Release 0.1 wrote no markers. Its result.json lists the files of its run instead: they have fixed names, and
/// each picture has that of a specimen.
Output kind_in_unmarked_run(const Path& file) {
  constexpr std::size_t kMostResultBytes = 256 << 20;
  const bool picture = file.parent_path().filename() == "necks" && file.extension() == ".png";
  const Path folder = picture ? file.parent_path().parent_path() : file.parent_path(), name = file.filename();
  if (std::error_code absent; !std::filesystem::is_regular_file(folder / "result.json", absent) ||
                              !is_unmarked_result(read_bytes(folder / "result.json", kHeadBytes)))
    return Output::none;
  if (picture) {
    std::string result = read_bytes(folder / "result.json", kMostResultBytes);
    std::ranges::replace(result, '/', '_');
    const std::string stem = file.stem().string(),
                      entry = text(R"("name": "{}")", stem.substr(0, stem.rfind("-stage-")));
    return result.find(entry) == std::string::npos ? Output::none : Output::picture;
  }
  if (name == "result.json") return Output::result;
  if (name == "report.html") return Output::report;
  if (name != "certificate.html" && name != "flc.svg") return Output::none;
  if (output_kind(folder / "flc.csv") != Output::curves) return Output::none;
  return name == "flc.svg" ? Output::diagram : Output::certificate;
}

Output kind_of_arrays(const Path& file) {
  const std::string format = SafetensorsFile(file).word("format");
  if (format == "neckline-model") return Output::model;
  if (format == "neckline-checkpoint") return Output::checkpoint;
  return format == "neckline-forests" ? Output::forests : Output::none;
}

Output kind_of_file(const Path& file) {
  const std::string head = read_bytes(file, kHeadBytes);
  if (head.find("\0{\"__metadata__\""sv) == 7) return kind_of_arrays(file);
  for (const auto& [kind, name] : kMarkedKinds) {
    if (head.find(marker_of(kind)) != std::string::npos)
      return kind != Output::card || is_unchanged_card(file) ? kind : Output::none;
  }
  for (const auto& [kind, header] : kTableKinds) {
    if (head.starts_with(header)) return kind;
  }
  return kind_in_unmarked_run(file);
}

}  // namespace

std::string marker_of(Output kind) {
  return text("neckline-output:{}",
              std::ranges::find(kMarkedKinds, kind, [](const auto& entry) { return entry.first; })->second);
}

std::string sealed(std::string card) {
  const std::string marker = marker_of(Output::card);
  return card.insert(card.find(marker) + marker.size(), ' ' + digest_of_text(card).substr(0, kSealDigits));
}

Output output_kind(const Path& path) {
  std::error_code absent;
  const bool folder = std::filesystem::is_directory(path, absent);
  const Path file = folder ? path / "grid.json" : path;
  if (!std::filesystem::is_regular_file(file, absent)) return Output::none;
  try {
    const Output kind = kind_of_file(file);
    return folder && kind != Output::maps ? Output::none : kind;
  } catch (const InputError&) {
    return Output::none;
  }
}

void require_replaceable(const Path& file, std::initializer_list<Output> kinds) {
  std::error_code absent;
  if (!std::filesystem::exists(std::filesystem::symlink_status(file, absent))) return;
  require_closed(file);
  if (std::filesystem::is_regular_file(file, absent) && std::filesystem::is_empty(file, absent)) return;
  if (std::ranges::count(kinds, output_kind(file)) > 0) return;
  throw UsageError(text(
      "{}: exists, and is {}, so it is not replaced. Move it, or give another output", file.string(),
      kinds.size() == 0 ? "perhaps the only copy of a test" : "not an unchanged Neckline output of this kind"));
}

}  // namespace neckline::io
