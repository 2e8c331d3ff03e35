#include "io/open_source.h"

#include <algorithm>

#include "engine/base/text.h"
#include "io/dic/formats.h"
#include "io/dic/table_source.h"
#include "io/dic/text_table.h"
#include "io/digest.h"
#include "io/sequence_file.h"

namespace neckline::io {
namespace {

bool ends_in(const Path& file, std::string_view extension) {
  return lower_case(file.extension().string()) == extension;
}

struct Format {
  bool (*owns)(const Path&);
  StageTables (*open)(const std::vector<Path>&, const Settings&);
};

/// A folder is read in the first of these formats that it has stages of, so pictures beside an export do no harm.
constexpr std::array kFormats{
    Format{is_matrix_file, matrix_stages}, Format{is_text_file, text_stages},
    Format{[](const Path& file) { return ends_in(file, ".hdf5") || ends_in(file, ".h5"); }, istra4d_stages},
    Format{[](const Path& file) { return ends_in(file, ".npy"); }, npy_stages},
    Format{[](const Path& file) { return ends_in(file, ".png"); }, png_stages}};

std::vector<Path> files_in(const Path& folder) {
  std::vector<Path> files;
  for (const Path& entry : list_folder(folder)) {
    const std::string name = lower_case(entry.filename().string());
    if (!std::filesystem::is_directory(entry)) {
      files.push_back(entry);
    } else if (read_heading(name).quantity) {
      // Images and matrices may have a folder for each quantity.
      std::ranges::copy_if(list_folder(entry), std::back_inserter(files), [&](const Path& file) {
        return is_matrix_file(file) || (ends_in(file, ".png") && (name == "major" || name == "minor"));
      });
    }
  }
  return files;
}

struct Found {
  decltype(Format::open) open;
  std::vector<Path> files;
};

Found find_stages(const Path& path, const Settings& settings) {
  const bool folder = std::filesystem::is_directory(path);
  const std::vector<Path> files = folder ? files_in(path) : std::vector{path};
  std::vector<Path> texts;
  for (const Format& format : kFormats) {
    std::vector<Path> owned;
    std::ranges::copy_if(files, std::back_inserter(owned), format.owns);
    if (format.open == matrix_stages && !(owned.size() > 1 && has_matrix_of_places(owned))) continue;
    if (format.open == text_stages) {
      texts = owned;
      // Notes may lie beside the stages of another format.
      const auto is_stage = [&](const Path& file) { return peek_text_stage(file, settings).has_value(); };
      if (owned.size() <= kMostStages && std::ranges::none_of(owned, is_stage)) continue;
    }
    if (!owned.empty() && !(format.open == png_stages && !settings.png_scale && texts.size() > 2))
      return {format.open, owned};
  }
  const auto matlab = std::ranges::find_if(files, [](const Path& file) { return ends_in(file, ".mat"); });
  if (matlab != files.end())
    throw InputError(text("{}: MATLAB files are not read; export the stages as CSV", matlab->string()));
  // Opening them raises the error that says why none of them is a stage.
  if (texts.size() > 1 && std::ranges::all_of(texts, is_matrix_file)) return {matrix_stages, texts};
  if (!texts.empty() || !folder) return {text_stages, folder ? texts : files};
  throw InputError(
      text("{}: holds no stage files (.csv, .txt, .tsv, .dat, .asc, .hdf5, .npy or .png)", path.string()));
}

}  // namespace

bool is_sequence_file(const Path& path) { return ends_in(path, kSequenceExtension); }

std::unique_ptr<StageSource> open_source(const Path& path, const Settings& settings) {
  if (!std::filesystem::exists(path)) throw InputError(text("{}: no such file or folder", path.string()));
  if (is_sequence_file(path)) return open_sequence(path, settings.mm_per_px);
  const auto [open, files] = find_stages(path, settings);
  return open_tables(open(files, settings), settings);
}

std::string digest_of_specimen(const Path& path, const Settings& settings, int threads,
                               const std::stop_token& stop) {
  return std::filesystem::is_directory(path)
             ? digest_of_files(path, find_stages(path, settings).files, threads, stop)
             : digest_of_file(path, stop);
}

}  // namespace neckline::io
