#include <algorithm>

#include "engine/base/platform.h"
#include "engine/base/text.h"
#include "io/dic/formats.h"
#include "io/dic/number_cells.h"
#include "io/dic/stage_files.h"
#include "io/dic/text_table.h"

namespace neckline::io {
namespace {

/// As in "img007_0.tif_U[mm].csv": the image, and then the quantity.
struct MatrixName {
  Path file;
  std::string image;
  Quantity quantity;
  Heading heading;
};

std::optional<MatrixName> matrix_name(const Path& file) {
  const std::string stem = file.stem().string();
  for (std::size_t at = stem.find('_'); at != std::string::npos; at = stem.find('_', at + 1)) {
    const Heading heading = read_heading(std::string_view(stem).substr(at + 1));
    if (heading.quantity && *heading.quantity >= Quantity::x && *heading.quantity <= Quantity::exy)
      return MatrixName{file, stem.substr(0, at), *heading.quantity, heading};
  }
  return std::nullopt;
}

struct NumberMatrix {
  int width = 0, height = 0;
  std::vector<double> values;

  /// NaN beyond the width: a line may or may not end in a separator.
  [[nodiscard]] double at(int row, int column) const { return column < width ? values[row * width + column] : NAN; }
};

/// Commas are tried after the other separators, except blanks, since they may be decimal commas.
char matrix_separator(std::string_view content) {
  for (const char separator : {';', '\t', ','}) {
    if (content.find(separator) != std::string_view::npos) return separator;
  }
  return ' ';
}

NumberMatrix read_matrix(const Path& file, const Settings& settings) {
  require_text_size(file);
  std::string content = read_bytes(file, kMostFileBytes);
  if (settings.encoding) content = to_utf8(content, *settings.encoding).value_or("");
  const char separator = matrix_separator(content);
  Lines lines(content);
  NumberCells numbers(file, lines);
  NumberMatrix matrix;
  std::vector<std::string_view> cells;
  for (std::string_view line; lines.next(line);) {
    if (trimmed(line).empty()) continue;
    split_cells(line, separator, cells);
    if (matrix.values.size() + cells.size() > kMostPoints)
      throw numbers.error(text("more than {} values, which is the limit", kMostPoints));
    if (matrix.height++ == 0) matrix.width = static_cast<int>(cells.size());
    if (std::ssize(cells) != matrix.width)
      throw numbers.error(text("this row has {} cells, but the first has {}", cells.size(), matrix.width));
    for (const std::string_view cell : cells) matrix.values.push_back(numbers.read(cell));
  }
  if (matrix.values.empty()) throw InputError(text("{}: holds no numbers", file.string()));
  return matrix;
}

/// The matrices of one image.
using MatrixSet = std::map<Quantity, MatrixName>;

void add_matrix(MatrixSet& set, MatrixName name, const Settings& settings) {
  if (is_pixel_unit(name.heading.unit) && is_pixel_unit(settings.length_unit.value_or(""))) name.heading.rank = 9;
  const auto [entry, added] = set.try_emplace(name.quantity, name);
  if (added || name.heading.rank < entry->second.heading.rank) return;
  if (name.heading.rank == entry->second.heading.rank) {
    throw InputError(text("{} and {}: both hold the same quantity; remove one", entry->second.file.string(),
                          name.file.filename().string()));
  }
  entry->second = std::move(name);
}

PointTable read_matrices(const MatrixSet& set, const Settings& settings) {
  PointTable table{.file = set.at(Quantity::x).file, .system = "MatchID matrices"};
  const NumberMatrix first = read_matrix(table.file, settings);
  table.rows = first.width * first.height;
  table[Quantity::id].present = true;
  for (int cell = 0; cell < table.rows; ++cell) {
    const int row = cell / first.width;
    table[Quantity::id].values.push_back(static_cast<double>(row) * kMostPoints + cell % first.width);
  }
  for (const auto& [quantity, name] : set) {
    const NumberMatrix matrix = quantity == Quantity::x ? first : read_matrix(name.file, settings);
    bool fits = matrix.height == first.height && std::abs(matrix.width - first.width) <= 1;
    for (int row = 0; fits && matrix.width != first.width && row < first.height; ++row)
      fits = std::isnan((matrix.width > first.width ? matrix : first).at(row, std::min(matrix.width, first.width)));
    if (!fits) {
      throw InputError(text("{}: has {} rows of {} cells, but {} has {} of {}", name.file.string(), matrix.height,
                            matrix.width, table.file.filename().string(), first.height, first.width));
    }
    table[quantity] = {.unit = name.heading.unit, .present = true};
    for (int cell = 0; cell < table.rows; ++cell)
      table[quantity].values.push_back(matrix.at(cell / first.width, cell % first.width));
  }
  if (set.at(Quantity::x).heading.undeformed) table.positions = Positions::undeformed;
  // With one camera, MatchID may give places in mm beside displacements in pixels.
  const bool scaled_2d = millimetres_per(table[Quantity::x].unit) && !table.has(Quantity::w);
  if (scaled_2d && table.has_shifts() && table[Quantity::u].unit.empty() && !settings.length_unit)
    throw table.refusal("the matrices of U and V beside it name no unit; give --length-unit");
  for (const Quantity shift : {Quantity::u, Quantity::v}) {
    if (scaled_2d && table[shift].unit.empty()) table[shift].unit = settings.length_unit.value_or("");
  }
  return table;
}

}  // namespace

bool is_matrix_file(const Path& file) { return is_text_file(file) && matrix_name(file); }

bool has_matrix_of_places(const std::vector<Path>& files) {
  return std::ranges::any_of(files, [](const Path& file) {
    const std::optional<MatrixName> name = matrix_name(file);
    return name && name->quantity == Quantity::y;
  });
}

StageTables matrix_stages(const std::vector<Path>& files, const Settings& settings) {
  std::map<std::string, MatrixSet> images;
  MatrixSet any{{Quantity::x, {.file = "X"}}, {Quantity::y, {.file = "Y"}}};
  for (const Path& file : files) {
    const std::optional<MatrixName> name = matrix_name(file);
    if (!name) continue;
    add_matrix(images[name->image], *name, settings);
    any.insert_or_assign(name->quantity, *name);
  }
  std::vector<Path> stages;
  std::map<Path, MatrixSet> sets;
  for (const auto& [image, set] : images) {
    for (const auto& [quantity, example] : any) {
      if (set.contains(quantity)) continue;
      throw InputError(
          text("{}: has no matrix of {} beside it; export every quantity for every image, X and Y too",
               set.begin()->second.file.string(),
               example.file.stem().string().substr(example.image.empty() ? 0 : example.image.size() + 1)));
    }
    stages.push_back(set.at(Quantity::x).file);
    sets[stages.back()] = set;
  }
  return order_stage_files(stages,
                           {[](const Path& file) { return PointTable{.file = file}; },
                            [sets, settings](const Path& file) { return read_matrices(sets.at(file), settings); }});
}

}  // namespace neckline::io
