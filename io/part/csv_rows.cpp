// A part's table as text, with any of the usual separators.

#include <algorithm>

#include "engine/base/platform.h"
#include "engine/base/text.h"
#include "io/dic/text_header.h"
#include "io/part/id_index.h"
#include "io/part/part_columns.h"
#include "io/part/part_formats.h"
#include "io/part/text_file.h"

namespace neckline::io {
namespace {

using Headings = std::vector<PartHeading>;

bool is_figure(std::string_view cell) {
  std::string with_point(cell);
  std::ranges::replace(with_point, ',', '.');
  return parse_number(with_point).has_value();
}

class CsvRows final : public Rows {
 public:
  CsvRows(const Path& file, const Settings& settings) : file_(file, settings.encoding) {
    name = file.filename().string();
  }

  /// Looks for the header among the first lines. Of two in a row, the first is a title.
  bool find_header(const Settings& settings, bool (*suffices)(const Headings&)) {
    const bool by_place = !settings.columns.empty() && std::ranges::all_of(settings.columns, [](const auto& entry) {
      return whole_number(entry.second).has_value();
    });
    std::string_view line;
    std::string above;
    for (std::size_t seen = 0; seen < kHeadBytes && file_.next(line); seen += line.size() + 1) {
      if (is_empty_row(line)) continue;
      if (!headings.empty() && take_units(line)) continue;
      if (take_header(line, settings, suffices, by_place)) {
        if (by_place && is_data(line)) {
          std::ranges::fill(headings, "");
          file_.unread();
          return true;
        }
        if (is_data(above)) throw error("a row of strains stands above the header");
        continue;
      }
      above = line;
      if (headings.empty() || (by_place && !is_data(line))) continue;
      file_.unread();
      break;
    }
    return !headings.empty();
  }

  /// AutoForm keeps the nodes of NAME_ElementData.csv in NAME_NodeData.csv.
  void find_mesh(const Path& file, const Settings& settings) {
    for (int column = 0; column < std::ssize(headings); ++column) {
      std::string heading = lower_case(headings[column]);
      std::erase_if(heading, [](char c) { return c == ' ' || c == '_'; });
      if (heading == text("nodeidx{}", corner_columns_.size() + 1)) corner_columns_.push_back(column);
    }
    const std::size_t at = lower_case(name).rfind("elementdata");
    if (at == std::string::npos || corner_columns_.size() < 3) return;
    const Path nodes_file =
        file.parent_path() / std::string(name).replace(at, 7, name[at] == 'e' ? "node" : "Node");
    // The rest of the name is the same for every step.
    name.resize(std::min({at > 0 ? at - 1 : name.size(), name.rfind("_Sheet_")}));
    if (!std::filesystem::exists(nodes_file)) {
      assumptions.push_back(text("there is no mesh, because {} is missing", nodes_file.filename().string()));
      return;
    }
    CsvRows nodes(nodes_file, settings);
    const auto has_nodes = [](const Headings& all) {
      return std::ranges::all_of(std::array{Role::id, Role::x, Role::y, Role::z},
                                 [&](Role role) { return std::ranges::count(all, role, &PartHeading::role) > 0; });
    };
    if (!nodes.find_header({}, has_nodes))
      throw nodes.error("has no header that names the index and the position of a node");
    read_nodes(nodes);
  }

  bool next() override {
    for (std::string_view line; file_.next(line);) {
      split(line);
      // Most rows begin with a digit, and need none of these tests.
      if (cells_.front().empty() || cells_.front()[0] < '0' || cells_.front()[0] > '9' || id_ > 0) {
        if (is_empty_row(line) || line == header_ || is_remark(line) || is_summary()) continue;
      }
      // AutoForm's notes, which follow an empty column, may be absent or may hold the separator.
      if (cells_.size() + 2 >= headings.size() && headings.back() == "Info" && headings.end()[-2].empty())
        cells_.resize(headings.size());
      if (cells_.size() != headings.size()) file_.cells().fit_row(cells_, headings.size(), separator_);
      if (mesh) read_corners();
      return true;
    }
    return false;
  }

  double number(int column) override { return file_.number(cells_[column]); }

  std::string_view word(int column) override {
    const std::string_view cell = cells_[column];
    return has_quotes_ || cell.starts_with('\'') ? word_ = from_csv_cell(cell) : cell;
  }

  [[nodiscard]] InputError error(std::string_view cause) const override { return file_.error(cause); }

 private:
  using Role = PartHeading::Role;

  void split(std::string_view line) {
    has_quotes_ = line.find('"') != std::string_view::npos;
    if (has_quotes_ || separator_ == ' ') return split_cells(line, separator_, cells_);
    cells_.clear();
    const char* start = line.data();
    const auto end_cell = [&](const char* end) {
      const std::string_view cell(start, end);
      cells_.push_back(start != end && (is_blank(*start) || is_blank(end[-1])) ? trimmed(cell) : cell);
    };
    for (const char& c : line) {
      if (c != separator_) continue;
      end_cell(&c);
      start = &c + 1;
    }
    end_cell(line.data() + line.size());
  }

  bool take_header(std::string_view line, const Settings& settings, bool (*suffices)(const Headings&),
                   bool by_place) {
    // NumPy writes the header as a comment.
    const std::string_view names = line.substr(line.starts_with("# ") ? 2 : 0);
    for (const char separator : {';', '\t', ',', '|', ' '}) {
      split_cells(names, separator, cells_);
      while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
      constexpr std::size_t kMostColumns = 2000;
      if (cells_.size() < 2 || cells_.size() > kMostColumns) continue;
      const std::vector<std::string> cells(cells_.begin(), cells_.end());
      const Headings read = part_headings(cells, settings);
      // Blanks also separate the words of a title, so a header with blanks must have mostly known words.
      const auto unknown = std::ranges::count(read, Role::none, &PartHeading::role);
      if (!suffices(read) || (separator == ' ' && !by_place && 2 * unknown >= std::ssize(read))) continue;
      if (!to_utf8(line, "UTF-8"))
        throw error("the header is not UTF-8 text. Give its encoding, as in --encoding windows-1252");
      headings = cells;
      meanings_ = read;
      header_ = line;
      separator_ = separator;
      id_ = static_cast<int>((std::ranges::find(read, Role::id, &PartHeading::role) - read.begin()) %
                             std::ssize(read));
      return true;
    }
    return false;
  }

  /// Spreadsheets often have the units in a row of their own.
  bool take_units(std::string_view line) {
    split(line);
    const auto is_unit = [](std::string_view cell) {
      const std::string unit = read_unit(cell);
      return cell.starts_with('[') || unit == "%" || unit == "true" || unit == "log" || millimetres_per(unit) ||
             seconds_per(unit);
    };
    const auto is_value = [](std::string_view cell) { return cell != "1" && is_figure(cell); };
    // A dash stands for no unit, but beside an id it stands for a missing strain.
    const bool has_units =
        std::ranges::any_of(cells_, is_unit) ||
        std::ranges::all_of(cells_, [](std::string_view cell) { return cell.empty() || cell == "-"; });
    if (is_comment(line) || !has_units || std::ranges::any_of(cells_, is_value)) return false;
    if (separator_ == ' ' && cells_.size() != headings.size())
      throw error("it is unclear which unit belongs to which column");
    for (std::size_t i = 0; i < std::min(cells_.size(), headings.size()); ++i) {
      if (!cells_[i].empty()) headings[i] += text(" [{}]", read_unit(cells_[i]));
    }
    return true;
  }

  bool is_data(std::string_view line) {
    split(line);
    return !is_comment(line) && has_strains();
  }

  /// An id may begin like a comment.
  [[nodiscard]] bool is_remark(std::string_view line) const {
    return is_comment(line) && !has_strains() && (cells_.size() != headings.size() || line.starts_with("# "));
  }

  /// Whether the cells have a figure where the header has a strain.
  [[nodiscard]] bool has_strains() const {
    for (std::size_t i = 0; i < headings.size() && cells_.size() >= headings.size(); ++i) {
      if (meanings_[i].role >= Role::major && is_figure(cells_[i])) return true;
    }
    return false;
  }

  /// A sum is no strain of any point. A maximum or a mean may be one, or may only be the name of a point.
  [[nodiscard]] bool is_summary() const {
    if (id_ < std::ssize(cells_) && meanings_[id_].role == Role::id && whole_number(cells_[id_])) return false;
    for (std::size_t i = 0; i < std::min(cells_.size(), headings.size()); ++i) {
      if ((i > 0 && meanings_[i].role == Role::none) || !sums_up({cells_[i]})) continue;
      std::string label = lower_case(cells_[i]);
      if (label.ends_with(':')) label.pop_back();
      if (label == "total" || label == "sum" || label == "summe" || label == "gesamt") return true;
      throw error(text("\"{}\" may be a point, or may sum up the other rows. Rename the point, or delete the row",
                       cells_[i]));
    }
    return false;
  }

  void read_nodes(CsvRows& nodes) {
    const auto column = [&](Role role) {
      return static_cast<int>(std::ranges::find(nodes.meanings_, role, &PartHeading::role) -
                              nodes.meanings_.begin());
    };
    const std::array axes{column(Role::x), column(Role::y), column(Role::z)};
    Mesh& read = mesh.emplace(Mesh{.is_renumbered = true});
    while (nodes.next()) {
      const std::optional<std::int64_t> id = whole_number(nodes.word(nodes.id_));
      if (!id || node_ids_.find(*id) >= 0) throw nodes.error("each node needs a whole number of its own");
      if (node_ids_.add(*id) == kMostNodes)
        throw nodes.error(text("more than {} nodes, which is the limit", kMostNodes));
      Point& node = read.nodes.emplace_back();
      for (int axis = 0; axis < 3; ++axis)
        node[axis] = static_cast<float>(std::clamp(nodes.number(axes[axis]), -1e30, 1e30));
      if (is_lost(node)) throw nodes.error("this node has no position");
      read.node_ids.push_back(*id);
    }
  }

  void read_corners() {
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
      const std::string_view cell = corner < corner_columns_.size() ? cells_[corner_columns_[corner]] : "";
      const std::optional<std::int64_t> id = whole_number(cell);
      corners[corner] =
          corner == 3 && (cell.empty() || cell == "-1") ? corners[2] : (id ? node_ids_.find(*id) : -1);
      if (corners[corner] < 0) throw error(text("the table of nodes has no node \"{}\"", cell));
    }
  }

  TextFile file_;
  char separator_ = ',';
  std::string header_, word_;
  Headings meanings_;
  /// The column of the ids, or else the first one.
  int id_ = 0;
  std::vector<std::string_view> cells_;
  bool has_quotes_ = false;
  std::vector<int> corner_columns_;
  IdIndex node_ids_;
};

}  // namespace

std::unique_ptr<Rows> csv_rows(const Path& file, const Settings& settings) {
  auto rows = std::make_unique<CsvRows>(file, settings);
  if (!rows->find_header(settings, names_strains)) return nullptr;
  rows->find_mesh(file, settings);
  return rows;
}

}  // namespace neckline::io
