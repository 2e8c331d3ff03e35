// LS-DYNA's dynain: keyword cards with nodes, shells, and strain tensors in global axes.

#include <algorithm>

#include "engine/base/text.h"
#include "io/dic/column_names.h"
#include "io/part/id_index.h"
#include "io/part/part_formats.h"
#include "io/part/tensor.h"
#include "io/part/text_file.h"

namespace neckline::io {
namespace {

/// The keywords of a file, and the fields of their cards.
class Cards {
 public:
  Cards(const Path& file, const Settings& settings) : file_(file, settings.encoding) {}

  /// Passes over the cards that are left. The name is in lower case, and has no mark of its format.
  bool next_keyword(std::string& name) {
    while (file_.next(line_)) {
      if (!line_.starts_with('*')) continue;
      const std::string line = lower_case(trimmed(line_));
      name = line.substr(1, line.find_first_of(" \t+%-,") - 1);
      if (name == "keyword") {
        all_long_ = line.find("long=y") != std::string::npos;
        all_wide_ = line.find("i10=y") != std::string::npos;
      }
      is_long_ = line.ends_with('+') || (all_long_ && !line.ends_with('-'));
      is_wide_ = line.ends_with('%') || all_wide_;
      return true;
    }
    return false;
  }

  /// False at the next keyword.
  bool next_card(bool may_be_blank = false) {
    while (file_.next(line_)) {
      if (line_.starts_with('*')) {
        file_.unread();
        return false;
      }
      if (line_.starts_with('$') || (!may_be_blank && trimmed(line_).empty())) continue;
      rest_ = line_;
      has_commas_ = line_.find(',') != std::string_view::npos;
      return true;
    }
    return false;
  }

  void require_card() {
    if (!next_card(true)) throw error("a card of the last element is missing; the file may be cut off");
  }

  /// The card's next field, which has this width in the standard format.
  std::string_view field(std::size_t width) {
    if (is_long_ || (is_wide_ && width == 8)) width = is_long_ ? 20 : 10;
    return exact_field(width);
  }

  std::string_view exact_field(std::size_t width) {
    const std::string_view word = rest_.substr(0, has_commas_ ? rest_.find(',') : width);
    rest_.remove_prefix(std::min(word.size() + (has_commas_ ? 1 : 0), rest_.size()));
    return trimmed(word);
  }

  /// A blank field is zero.
  [[nodiscard]] std::int64_t whole(std::string_view word) const {
    if (word.empty()) return 0;
    if (const std::optional<std::int64_t> value = whole_number(word)) return *value;
    throw error(text("\"{}\" is not a whole number. Are the fields in their columns?", word));
  }

  [[nodiscard]] double real(std::string_view word) const {
    if (const std::optional<double> value = parse_number(word)) return *value;
    if (means_missing(word)) return word.empty() ? 0 : NAN;
    throw error(text("\"{}\" is not a number. Are the fields in their columns?", word));
  }

  [[nodiscard]] std::string_view line() const { return line_; }
  [[nodiscard]] InputError error(std::string_view cause) const { return file_.error(cause); }

 private:
  TextFile file_;
  std::string_view line_, rest_;
  bool has_commas_ = false, is_long_ = false, is_wide_ = false, all_long_ = false, all_wide_ = false;
};

/// One file. Its keywords may come in any order, so it is read once for the mesh and once for the strains.
class DynainStep {
 public:
  DynainStep(Path file, const PartOptions& options, PartFacts& facts)
      : file_(std::move(file)), options_(options), facts_(facts) {}

  void read(PartSink& sink, int step) {
    read_mesh();
    sink.begin_mesh(mesh_);
    row_.step = step;
    Cards cards(file_, options_.settings);
    for (std::string keyword; cards.next_keyword(keyword) && keyword != "end";) {
      while (keyword == "initial_strain_shell" && cards.next_card()) read_strains(cards, sink);
    }
    if (std::ranges::none_of(shells_, &Shell::has_strain))
      throw InputError(
          text("{}: has no *INITIAL_STRAIN_SHELL. Set STRFLG to 1 in *DATABASE_EXTENT_BINARY, and run "
               "the simulation again",
               file_.string()));
    layers_.clear();
    for (int shell = 0; shell < shell_ids_.size(); ++shell) {
      if (!shells_[shell].has_strain) give(shell, sink);
    }
  }

 private:
  struct Shell {
    Corners corners;
    float thickness;
    std::uint16_t sheet;
    bool has_strain = false;
  };

  void read_mesh() {
    Cards cards(file_, options_.settings);
    std::string keyword;
    while (cards.next_keyword(keyword) && keyword != "end") {
      if (keyword == "node") {
        while (cards.next_card()) read_node(cards);
      } else if (keyword.starts_with("element_shell")) {
        read_shells(cards, keyword);
      } else if (keyword.starts_with("include") || keyword == "initial_strain_shell_set") {
        throw cards.error("this keyword is not read. Give the dynain file as the solver wrote it");
      } else if (keyword.starts_with("initial_str") && options_.part_ids.empty() &&
                 (keyword.ends_with("_solid") || keyword.ends_with("_tshell"))) {
        throw cards.error(
            "solid elements cannot be checked. If the sheet is made of shells, name it with --part-id");
      }
    }
    if (keyword != "end" && !ends_a_line(file_, std::filesystem::file_size(file_)))
      throw cards.error("the file ends within a line, so it is cut off");
    for (int node = 0; node < node_ids_.size(); ++node) {
      mesh_.node_ids.push_back(static_cast<std::int64_t>(node_ids_[node]));
      if (is_lost(mesh_.nodes[node]))
        throw InputError(text("{}: has no position for node {}", file_.string(), node_ids_[node]));
    }
  }

  int node_of(std::int64_t id, const Cards& cards) {
    if (const int known = node_ids_.find(id); known >= 0) return known;
    if (node_ids_.size() == kMostNodes)
      throw cards.error(text("more than {} nodes, which is the limit", kMostNodes));
    mesh_.nodes.push_back(kLostPoint);
    return node_ids_.add(id);
  }

  void read_node(Cards& cards) {
    Point& node = mesh_.nodes[node_of(cards.whole(cards.field(8)), cards)];
    if (!is_lost(node)) throw cards.error("this node is defined twice");
    for (float& value : node) value = static_cast<float>(cards.real(cards.field(16)));
  }

  void read_shells(Cards& cards, const std::string& keyword) {
    const auto has = [&](const char* option) { return keyword.find(option) != std::string::npos; };
    if (has("_composite") || has("_nurbs") || has("_dof") || has("_source"))
      throw cards.error("this kind of shell is not read");
    const bool has_thickness = has("_thickness") || has("_beta") || has("_mcid");
    const double millimetres = millimetres_per(options_.settings.length_unit.value_or("mm")).value_or(1);
    while (cards.next_card()) {
      const std::int64_t id = cards.whole(cards.field(8));
      if (shell_ids_.find(id) >= 0) throw cards.error(text("element {} is defined twice", id));
      if (shell_ids_.add(id) == kMostElements)
        throw cards.error(text("more than {} elements, which is the limit", kMostElements));
      Shell shell{.thickness = kMissing, .sheet = sheet_of(cards.field(8), cards)};
      for (int corner = 0; corner < 4; ++corner) {
        const std::int64_t node = cards.whole(cards.field(8));
        shell.corners[corner] = corner == 3 && node == 0 ? shell.corners[2] : node_of(node, cards);
      }
      const bool has_middle_nodes = cards.whole(cards.field(8)) != 0;
      if (has_thickness) {
        cards.require_card();
        double sum = 0;
        int count = 0;
        for (int corner = 0; corner < 4; ++corner) {
          const double thickness = cards.real(cards.field(16));
          sum += thickness;
          count += thickness > 0 ? 1 : 0;
        }
        if (count > 0) shell.thickness = static_cast<float>(millimetres * sum / count);
        if (has_middle_nodes) cards.require_card();
      }
      if (has("_offset")) cards.require_card();
      shells_.push_back(shell);
    }
  }

  std::uint16_t sheet_of(std::string_view name, const Cards& cards) {
    const int sheet = facts_.sheets.index_of(name);
    if (sheet >= kMostPartIds) throw cards.error(text("more than {} part ids, which is the limit", kMostPartIds));
    return static_cast<std::uint16_t>(sheet);
  }

  /// With LARGE, five fields and then two. Their width differs between the programs that write them.
  static std::array<double, 7> strain_card(Cards& cards, bool large) {
    cards.require_card();
    const std::size_t width = cards.line().find_last_not_of(' ') < 80 ? 16 : 20;
    std::array<double, 7> values{};
    // A blank field is zero by the format, but no solver writes one. So it is a value that has been lost.
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (large && i == 5) cards.require_card();
      const std::string_view word = large ? cards.exact_field(width) : cards.field(10);
      values[i] = word.empty() && i < 6 ? NAN : cards.real(word);
    }
    return values;
  }

  void read_strains(Cards& cards, PartSink& sink) {
    constexpr std::int64_t kMostPlaces = 1000;
    // The fields of the head are 8, 10 or 20 wide, and the id ends the first of them.
    const std::string_view line = cards.line();
    const std::size_t id_end = std::min(line.find(' ', line.find_first_not_of(' ')), line.size());
    std::array<std::int64_t, 8> head{};
    for (std::int64_t& value : head) value = cards.whole(id_end == 8 ? cards.exact_field(8) : cards.field(10));
    const auto [id, spots, places, large, unused, large_of_triangle, also_unused, local] = head;
    if (spots > kMostPlaces || places > kMostPlaces || spots * places > kMostPlaces)
      throw cards.error("no shell has this many integration points");
    const int shell = shell_ids_.find(id);
    if (shell < 0) throw cards.error(text("has strains for element {}, but not that element", id));

    const ElementAxes axes(mesh_.nodes, shells_[shell].corners);
    const bool only_surfaces = spots * places == 0;
    layers_.clear();
    for (int i = 0; i < (only_surfaces ? 2 : spots * places); ++i) {
      // Older versions of OpenRadioss write LARGE further right for triangles.
      const auto [xx, yy, zz, xy, yz, zx, t] = strain_card(cards, large + large_of_triangle != 0);
      const float place = only_surfaces ? 2.0F * static_cast<float>(i) - 1 : static_cast<float>(t);
      if (!(std::abs(place) <= 1.001F)) throw cards.error("T must lie between -1 and 1");
      Layer layer = local != 0
                        ? Layer{place, static_cast<float>(xx), static_cast<float>(yy), static_cast<float>(xy)}
                        : axes.in_plane({xx, yy, zz, xy, yz, zx}, place);
      // Programs differ in which count runs first, but each place comes once for each spot.
      layer.spot = static_cast<int>(std::ranges::count(layers_, place, &Layer::place));
      layers_.insert(std::ranges::upper_bound(layers_, layer.spot, {}, &Layer::spot), layer);
    }
    shells_[shell].has_strain = true;
    give(shell, sink);
  }

  void give(int shell, PartSink& sink) {
    row_.id = static_cast<std::int64_t>(shell_ids_[shell]);
    row_.sheet = shells_[shell].sheet;
    row_.corners = shells_[shell].corners;
    row_.thickness = shells_[shell].thickness;
    row_.layers = layers_;
    sink.take(row_);
  }

  Path file_;
  const PartOptions& options_;
  PartFacts& facts_;
  Mesh mesh_;
  IdIndex node_ids_, shell_ids_;
  std::vector<Shell> shells_;
  std::vector<Layer> layers_;
  PartRow row_;
};

class DynainSource final : public PartSource {
 public:
  DynainSource(std::vector<Path> files, PartOptions options)
      : files_(std::move(files)), options_(std::move(options)) {
    options_.require_measure("a dynain file", "true");
    for (const Path& file : files_) facts.steps.push_back(file.filename().string());
    facts.assumptions = {
        "the strains were read as true strain in global axes, and projected on each element",
        "a dynain file leaves out the elements that the solver has deleted, so look for holes in the mesh"};
  }

  void read(PartSink& sink) override {
    for (int step = 0; step < std::ssize(files_); ++step)
      DynainStep(files_[step], options_, facts).read(sink, step);
  }

 private:
  std::vector<Path> files_;
  PartOptions options_;
};

}  // namespace

std::unique_ptr<PartSource> dynain_source(std::vector<Path> files, const PartOptions& options) {
  return std::make_unique<DynainSource>(std::move(files), options);
}

}  // namespace neckline::io
