// A legacy VTK file as a table: each cell is a row, and each array of the cells gives one column or several.

#include <algorithm>

#include "engine/base/text.h"
#include "io/part/part_formats.h"
#include "io/part/part_headings.h"
#include "io/part/text_file.h"
#include "io/part/vtk_input.h"

namespace neckline::io {
namespace {

/// A column of an array, with the start of its heading.
struct Component {
  const char* prefix;
  std::size_t index;
};

/// The components of an array that a check needs.
std::vector<Component> needed_components(const std::string& name, std::size_t count) {
  const std::string lower = lower_case(name);
  // OpenRadioss gives the shells' strains in their own plane, and zeros for the rest of the tensor.
  if (lower.starts_with("2delem_strain_(") && count == 9)
    return {{"exx true ", 0}, {"eyy true ", 4}, {"exy true tensor ", 1}};
  if (lower.find("delem_") == 1 || lower.starts_with("sphelem_"))
    return lower == "2delem_thickness" ? std::vector<Component>{{"", 0}} : std::vector<Component>{};
  const PartHeading::Role role = read_part_heading(name).role;
  if (role == PartHeading::Role::none || count == 0) return {};
  if (count == 1) return {{"", 0}};
  if (role == PartHeading::Role::unknown_strain && count == 9)
    return {{"exx ", 0}, {"eyy ", 4}, {"ezz ", 8}, {"exy tensor ", 1}, {"eyz tensor ", 5}, {"ezx tensor ", 2}};
  // With six components the order differs between programs, and with any other count it is unknown.
  return role >= PartHeading::Role::major ? std::vector<Component>{{"unknown ", 0}} : std::vector<Component>{};
}

class VtkReader {
 public:
  explicit VtkReader(const Path& file) : file_(file), input_(file) {}

  std::unique_ptr<Rows> read() {
    for (int line = 0; line < 3; ++line) input_.line(words_, line == 1);
    input_.is_binary = word(0) == "binary";
    while (input_.line(words_)) read_section();
    return table();
  }

 private:
  enum class Owner : std::uint8_t { file, nodes, cells };
  enum class Shape : std::uint8_t { line, shell, other };
  struct Column {
    std::string heading;
    /// Ids need more digits than strains do.
    std::vector<float> values;
    std::vector<double> exact;
  };

  [[nodiscard]] std::string word(std::size_t i) const {
    if (i >= words_.size()) throw input_.error("this line of the VTK file is incomplete");
    return lower_case(words_[i]);
  }

  [[nodiscard]] std::size_t count(std::size_t i, std::int64_t most) const {
    const std::optional<std::int64_t> value = whole_number(word(i));
    if (!value) throw input_.error(text("\"{}\" is not a count", words_[i]));
    if (*value > most)
      throw input_.error(text("has {} entries, which is beyond the limit of {} elements", *value, kMostElements));
    return static_cast<std::size_t>(*value);
  }

  void read_section() {
    constexpr std::int64_t kMostComponents = 1000;
    const std::string section = word(0);
    if (section == "dataset") {
      if (word(1) != "unstructured_grid" && word(1) != "polydata")
        throw input_.error("only an unstructured grid or polygons are read");
    } else if (section == "points") {
      read_nodes();
    } else if (section == "cells" || section == "polygons") {
      read_cells();
    } else if (section == "cell_types") {
      read_types();
    } else if (section == "point_data" || section == "cell_data") {
      owner_ = section == "cell_data" ? Owner::cells : Owner::nodes;
      if (count(1, kMostNodes) != owner_size()) throw input_.error("this count does not match the mesh");
    } else if (section == "field") {
      for (std::size_t left = count(2, kMostComponents); left > 0; --left) {
        while (input_.line(words_) && word(0) == "metadata") skip_metadata();
        read_array(words_.empty() ? "" : words_[0], count(1, kMostComponents), count(2, kMostNodes), word(3));
      }
    } else if (section == "metadata") {
      skip_metadata();
    } else {
      static const std::map<std::string, std::size_t> sizes{{"scalars", 1}, {"global_ids", 1}, {"pedigree_ids", 1},
                                                            {"vectors", 3}, {"normals", 3},    {"tensors", 9},
                                                            {"tensors6", 6}};
      if (!sizes.contains(section))
        throw input_.error(text("\"{:.40}\" is not a known section of a VTK file", words_[0]));
      const std::string type = word(2), name = words_[1];
      const std::size_t components = words_.size() > 3 ? count(3, kMostComponents) : sizes.at(section);
      if (section == "scalars" && input_.continues_with("lookup_table")) input_.line(words_);
      read_array(name, components, owner_size(), type);
    }
  }

  void skip_metadata() {
    while (input_.line(words_, true) && !words_.empty()) {
    }
  }

  [[nodiscard]] std::size_t owner_size() const {
    return owner_ == Owner::cells ? cells_.size() : mesh_.nodes.size();
  }

  void read_nodes() {
    if (!mesh_.nodes.empty()) throw input_.error("a second mesh begins");
    input_.numbers(3 * count(1, kMostNodes), word(2), [&, axis = 0](double value) mutable {
      if (!(std::abs(value) < 1e30)) throw input_.error("a node has no position");
      if (axis == 0) mesh_.nodes.emplace_back();
      mesh_.nodes.back()[axis] = static_cast<float>(value);
      axis = (axis + 1) % 3;
    });
  }

  /// Since version 5 the sizes of the cells stand in an array of their own. Before, each stood before its cell.
  void read_cells() {
    constexpr std::int64_t kMostCorners = 32;
    if (!cells_.empty() || !columns_.empty()) throw input_.error("a second mesh begins");
    std::size_t cells = count(1, kMostElements + 1);
    const std::size_t entries = count(2, kMostCorners * kMostElements);
    std::vector<double> offsets;
    std::string type = "int";
    if (input_.continues_with("offsets")) {
      input_.line(words_);
      input_.numbers(cells, word(1), [&](double value) { offsets.push_back(value); });
      cells -= cells > 0 ? 1 : 0;
      input_.line(words_);
      type = word(1);
    }
    int size = 0, taken = 0;
    input_.numbers(entries, type, [&](double value) {
      if (taken == size) {
        const std::size_t cell = cells_.size();
        const double said = cell == cells ? 0 : (offsets.empty() ? value : offsets[cell + 1] - offsets[cell]);
        if (!(said >= 1 && said <= kMostCorners)) throw input_.error("the cells do not match their counts");
        size = static_cast<int>(said);
        taken = 0;
        cells_.emplace_back();
        shapes_.push_back(size < 3 ? Shape::line : (size <= 4 ? Shape::shell : Shape::other));
        if (offsets.empty()) return;
      }
      if (!(value >= 0 && value < static_cast<double>(mesh_.nodes.size())))
        throw input_.error("a cell has a node that the file does not have");
      if (taken < 4) std::fill(cells_.back().begin() + taken, cells_.back().end(), static_cast<int>(value));
      ++taken;
    });
    if (taken != size || cells_.size() != cells) throw input_.error("the cells do not match their counts");
  }

  void read_types() {
    constexpr double kTriangle = 5, kPolygon = 7, kQuadrangle = 9, kCurvedTriangle = 22, kCurvedQuadrangle = 23;
    if (count(1, kMostElements) != cells_.size()) throw input_.error("this count does not match the mesh");
    input_.numbers(cells_.size(), "int", [&, cell = 0](double type) mutable {
      Shape& shape = shapes_[cell];
      if (type != kTriangle && type != kQuadrangle && type != kPolygon && shape == Shape::shell)
        shape = Shape::other;
      if (type == kCurvedTriangle || type == kCurvedQuadrangle) shape = Shape::shell;
      if (type == kCurvedTriangle) cells_[cell][3] = cells_[cell][2];
      ++cell;
    });
  }

  void read_array(std::string name, std::size_t components, std::size_t tuples, const std::string& type) {
    for (std::size_t at = 0; (at = name.find("%2", at)) != std::string::npos; ++at) {
      if (name[at + 2] == '0' || name[at + 2] == '5') name.replace(at, 3, name[at + 2] == '0' ? " " : "%");
    }
    if (owner_ != Owner::file && tuples != owner_size()) throw input_.error("this count does not match the mesh");
    if (owner_ == Owner::nodes && lower_case(name) == "node_id" && components == 1 && mesh_.node_ids.empty()) {
      return input_.numbers(tuples, type, [&](double id) {
        if (!(id >= 0 && id < 1e14)) throw input_.error("a node has no id");
        mesh_.node_ids.push_back(std::llround(id));
      });
    }
    const std::vector<Component> needed =
        owner_ == Owner::cells ? needed_components(name, components) : std::vector<Component>();
    if (needed.empty()) return input_.numbers(components * tuples, type, {});

    is_radioss_ = is_radioss_ || (needed.size() == 3);
    if (lower_case(name).starts_with("2delem_")) name.erase(0, 7);
    std::vector<int> column_of(components, -1);
    for (const auto [prefix, index] : needed) {
      column_of[index] = static_cast<int>(columns_.size());
      columns_.push_back({std::string_view(prefix) == "unknown "
                              ? text("strain array with {} components", components)
                              : prefix + name});
    }
    const bool is_exact = read_part_heading(name).role < PartHeading::Role::x && components == 1;
    input_.numbers(components * tuples, type, [&, component = std::size_t{0}](double value) mutable {
      const int column = column_of[component];
      component = component + 1 == components ? 0 : component + 1;
      if (column < 0) return;
      if (is_exact) return columns_[column].exact.push_back(value);
      columns_[column].values.push_back(static_cast<float>(std::clamp(value, -1e30, 1e30)));
    });
  }

  std::unique_ptr<Rows> table() {
    if (columns_.empty() || cells_.empty())
      throw InputError(
          text("{}: has no strains in its cells. In OpenRadioss, write them with "
               "/ANIM/SHELL/TENS/STRAIN/MEMB",
               file_.string()));
    // A beam or a spring is not sheet, and has only zeros.
    const auto without_lines = [&](auto& values) {
      std::size_t kept = 0;
      for (std::size_t cell = 0; cell < values.size(); ++cell) {
        if (shapes_[cell] != Shape::line) values[kept++] = values[cell];
      }
      values.resize(kept);
    };
    without_lines(cells_);
    auto rows = std::make_unique<ArrayRows>(file_.string(), cells_.size());
    for (Column& column : columns_) {
      without_lines(column.values);
      without_lines(column.exact);
      rows->add(column.heading,
                [column = std::make_shared<Column>(Column{{}, std::move(column.values), std::move(column.exact)})](
                    std::size_t row) { return column->exact.empty() ? column->values[row] : column->exact[row]; });
    }
    if (const std::size_t lines = std::erase(shapes_, Shape::line); lines > 0)
      rows->assumptions.emplace_back("cells that are lines or single nodes are not sheet, and were left out");
    for (const Shape shape : shapes_) rows->shells.push_back(shape == Shape::shell);
    rows->name = file_.filename().string();
    rows->in_sheet_axes = rows->in_true_strain = is_radioss_;
    rows->cells = std::move(cells_);
    rows->mesh = std::move(mesh_);
    return rows;
  }

  const Path& file_;
  VtkInput input_;
  std::vector<std::string> words_;
  Owner owner_ = Owner::file;
  Mesh mesh_;
  std::vector<Corners> cells_;
  std::vector<Shape> shapes_;
  std::vector<Column> columns_;
  bool is_radioss_ = false;
};

}  // namespace

std::unique_ptr<Rows> vtk_rows(const Path& file) { return VtkReader(file).read(); }

}  // namespace neckline::io
