// Finds out what kind of part a file or a folder holds.

#include <algorithm>

#include "engine/base/text.h"
#include "io/dic/text_header.h"
#include "io/dic/text_table.h"
#include "io/own_files.h"
#include "io/part/part_columns.h"
#include "io/part/part_formats.h"
#include "io/part/text_file.h"

namespace neckline::io {
namespace {

enum class Kind : std::uint8_t { other, table, autoform, report, vtk, dynain };

std::string ending_of(const Path& file) { return lower_case(file.extension().string()); }

/// Throws if the file's name shows a format that is not read.
void refuse_known_format(const Path& file, bool only_results = false) {
  struct Unread {
    std::string_view names, format, instead;
  };
  constexpr std::string_view kTable = "Export a table of the elements with their major and minor strain";
  static constexpr auto kUnread = std::to_array<Unread>({
      {" d3plot binout d3part .d3plot .lsda ", "LS-DYNA's binary result",
       "Write a dynain file with *INTERFACE_SPRINGBACK_LSDYNA and STRFLG = 1. In Python, lasso-python can supply "
       "the arrays"},
      {" .odb .sim .fil ", "Abaqus's output database", "Write LE with Report > Field Output, as CSV or .rpt"},
      {" .afd .af .sim_af ", "AutoForm's design file", "Export the results as CSV, with major and minor strain"},
      {" .h3d a001 ", "Radioss's binary result", "Convert the animation files with anim_to_vtk"},
      {" .vtu .vtp .vtm .pvd .pvtu .vtkhdf ", "VTK's newer format", "Save it as a legacy .vtk file"},
      {" .erf .erfh5 .res .dsy ", "PAM-STAMP's result", kTable},
      {" .op2 .rst .t16 .frd ", "a solver's own result file", kTable},
      {" .xlsx .xls .ods ", "a workbook", "Save the table as CSV"},
      {" .zip .7z .gz .xz .tar ", "an archive", "Unpack it"},
  });
  std::string name = lower_case(file.filename().string());
  if (!file.has_extension()) {
    const std::size_t letters = name.find_last_not_of("0123456789") + 1;
    name = name.size() == letters + 3 && letters > 0 && name[letters - 1] == 'a' ? "a001" : name.substr(0, letters);
  }
  for (const auto& [names, format, instead] : std::span(kUnread).first(kUnread.size() - (only_results ? 2 : 0))) {
    if (names.find(text(" {} ", file.has_extension() ? ending_of(file) : name)) != std::string_view::npos)
      throw InputError(text("{}: is {}, which is not read. {}", file.string(), format, instead));
  }
}

/// A folder without a part's files is a recording, unless a solver has left its results there.
std::nullptr_t refuse_solver_folder(const Path& path) {
  if (!std::filesystem::is_directory(path)) return nullptr;
  for (const Path& file : list_folder(path)) refuse_known_format(file, true);
  return nullptr;
}

Kind kind_by_name(const Path& file) {
  const std::string name = lower_case(file.filename().string());
  if (ending_of(file) == ".vtk") return Kind::vtk;
  if (ending_of(file) == ".rpt") return Kind::report;
  if (is_text_file(file)) return name.find("elementdata") != std::string::npos ? Kind::autoform : Kind::table;
  return name.find("dynain") != std::string::npos ? Kind::dynain : Kind::other;
}

std::string head_of(const Path& file) {
  constexpr std::size_t kBytes = 8192;
  return read_bytes(file, kBytes);
}

Kind kind_by_content(const Path& file) {
  const std::string head = lower_case(head_of(file));
  Lines lines(head);
  std::string_view first;
  while (lines.next(first) && (first.starts_with('$') || trimmed(first).empty())) {
  }
  if (first.starts_with("# vtk datafile")) return Kind::vtk;
  if (head.find("\nfield output report") != std::string::npos || first.starts_with("field output report"))
    return Kind::report;
  if (first.size() > 1 && first[0] == '*' && first[1] >= 'a' && first[1] <= 'z') return Kind::dynain;
  const bool is_binary = head.find('\0') != std::string::npos;
  return is_text_file(file) || !is_binary ? Kind::table : Kind::other;
}

/// The number that a file gives its own step, if it has one.
std::optional<double> step_number(const Path& file, Kind kind) {
  const std::string head = head_of(file);
  const std::string_view key = kind == Kind::vtk ? "\nTIME 1 1 " : "| Step Index:";
  const std::size_t at = head.find(key);
  if (at == std::string::npos) return std::nullopt;
  Lines lines(std::string_view(head).substr(at + key.size()));
  std::string_view line;
  lines.next(line);
  if (kind == Kind::vtk) lines.next(line);
  return parse_number(trimmed(line.substr(0, line.find_first_of(",;\""))));
}

/// By their own numbers if these differ. Otherwise, as when the time starts again, they stay sorted by name.
void sort_steps(std::vector<Path>& files, Kind kind) {
  std::map<double, Path> by_number;
  for (const Path& file : files) {
    if (const std::optional<double> number = step_number(file, kind)) by_number[*number] = file;
  }
  if (by_number.size() != files.size()) return;
  std::ranges::transform(by_number, files.begin(), [](const auto& entry) { return entry.second; });
}

/// The steps in a folder. Tables count only if no solver's files are there.
std::pair<Kind, std::vector<Path>> steps_in(const Path& folder) {
  std::map<Kind, std::vector<Path>> found;
  for (const Path& file : list_folder(folder)) {
    const Kind kind = std::filesystem::is_directory(file) ? Kind::other : kind_by_name(file);
    const bool is_own = kind != Kind::other && file.stem() == "check" && output_kind(file) != Output::none;
    if (!is_own) found[kind].push_back(file);
  }
  if (found.empty()) return {};
  auto [kind, files] = *found.rbegin();
  if (found.size() > 1 && std::next(found.rbegin())->first > Kind::table)
    throw InputError(
        text("{}: holds results in two formats, such as {} and {}. Give one file, or a folder with the steps of "
             "one format",
             folder.string(), files.front().filename().string(),
             std::next(found.rbegin())->second.front().filename().string()));
  if (files.size() > kMostStages)
    throw InputError(text("{}: more than {} steps, which is the limit", folder.string(), kMostStages));
  if (kind == Kind::vtk || kind == Kind::autoform) sort_steps(files, kind);
  return {kind, files};
}

/// The head of a file as a DIC export, if it is one.
std::optional<PointTable> dic_head(const Path& file, const Settings& settings) {
  const std::string head = read_bytes(file, kHeadBytes);
  Lines lines(head);
  PointTable table{.file = file};
  try {
    if (read_header(lines, table, settings)) return table;
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a part may have columns that no export has
  }
  return std::nullopt;
}

std::unique_ptr<Rows> required_csv_rows(const Path& file, const Settings& settings) {
  if (std::unique_ptr<Rows> rows = csv_rows(file, settings)) return rows;
  const bool is_text = settings.encoding || head_of(file).find('\0') == std::string::npos;
  throw InputError(text("{}:1: has no major and minor strain. If its columns have other names, give --column{}",
                        file.string(),
                        is_text ? "" : "; the file is not UTF-8 text, so give --encoding if it is text at all"));
}

/// Null for a recording.
std::unique_ptr<PartSource> open_text_tables(std::vector<Path> files, bool is_folder, PartOptions options) {
  const Settings settings = options.settings;
  if (settings.strain == kFromPositions) return nullptr;
  // Notes may lie beside the steps. But a step that cannot be read must not be taken for a note.
  std::unique_ptr<Rows> rows;
  std::optional<PointTable> dic;
  const auto first = std::ranges::find_if(files, [&](const Path& file) {
    dic = dic_head(file, settings);
    if (dic && dic->system != kPlainTable) return true;
    rows = csv_rows(file, settings);
    return rows || dic;
  });
  if (first == files.end() && is_folder) return refuse_solver_folder(files.front().parent_path());
  if (dic && dic->system != kPlainTable) {
    const bool states_strains = dic->has_principals() && are_of_one_kind(possible_measures(*dic, settings));
    if (is_folder || (dic->has_shifts() && !states_strains)) return nullptr;
    options.settings.columns.clear();
    return table_source({[file = *first, settings] { return dic_rows(file, settings); }}, options);
  }
  if (dic) {
    const std::vector<PartHeading> headings =
        rows ? part_headings(rows->headings, settings) : std::vector<PartHeading>();
    const bool stands_alone = rows && states_measure(headings, settings),
               has_ids = std::ranges::count(headings, PartHeading::Role::id, &PartHeading::role) > 0;
    // Displacements, and positions that change from file to file, show the strain and follow the points.
    const bool moves = dic->has_shifts() || dic->has(Quantity::x_deformed),
               has_stages = dic->has(Quantity::time) || dic->has(Quantity::stage);
    if (is_folder ? dic->has_places() && (moves || !stands_alone || !has_ids)
                  : (moves || (has_stages && !rows)) && !stands_alone)
      return nullptr;
  }
  if (first != files.end())
    std::erase_if(files, [ending = ending_of(*first)](const Path& file) { return ending_of(file) != ending; });
  std::vector<OpenRows> tables;
  tables.reserve(files.size());
  for (const Path& file : files)
    tables.emplace_back([file, settings] { return required_csv_rows(file, settings); });
  return table_source(std::move(tables), options);
}

std::unique_ptr<PartSource> open_files(Kind kind, const std::vector<Path>& files, bool is_folder,
                                       const PartOptions& options) {
  if (kind == Kind::dynain) return dynain_source(files, options);
  if (kind == Kind::table) return open_text_tables(files, is_folder, options);
  std::vector<OpenRows> tables;
  tables.reserve(files.size());
  for (const Path& file : files) {
    tables.emplace_back([file, kind, settings = options.settings] {
      if (kind == Kind::vtk) return vtk_rows(file);
      return kind == Kind::report ? report_rows(file, settings) : required_csv_rows(file, settings);
    });
  }
  return table_source(std::move(tables), options);
}

}  // namespace

std::unique_ptr<PartSource> open_part(const Path& path, const PartOptions& options) {
  constexpr std::uintmax_t kMostPartBytes = std::uintmax_t{16} << 30U;
  if (!std::filesystem::exists(path)) throw InputError(text("{}: no such file or folder", path.string()));
  const bool is_folder = std::filesystem::is_directory(path);
  if (!is_folder) refuse_known_format(path);
  const auto [kind, files] = is_folder ? steps_in(path) : std::pair(kind_by_content(path), std::vector{path});
  if (kind == Kind::other) return refuse_solver_folder(path);
  for (const Path& file : files) {
    refuse_known_format(file);
    if (std::error_code unreadable; std::filesystem::file_size(file, unreadable) > kMostPartBytes && !unreadable)
      throw InputError(text("{}: larger than {} GiB, which is the limit", file.string(), kMostPartBytes >> 30U));
  }
  std::unique_ptr<PartSource> source = open_files(kind, files, is_folder, options);
  if (source) source->facts.name = path.string();
  return source;
}

}  // namespace neckline::io
