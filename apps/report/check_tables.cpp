// The two files of a check that hold every point. They are written byte by byte, since there may be millions.

#include <algorithm>
#include <bit>
#include <charconv>
#include <ostream>
#include <utility>

#include "apps/report/check_report.h"
#include "engine/base/text.h"
#include "io/dic/text_cells.h"

namespace neckline::report {
namespace {

using forming::Part;

/// Writes a comma and five decimals. This is far quicker than formatting a float.
char* put_cell(char* at, double value) {
  constexpr unsigned kScale = 100'000;
  *at++ = ',';
  if (!(std::abs(value) < 1e12)) return at;
  const auto units = static_cast<std::uint64_t>(std::abs(value) * 2 * kScale + 1) / 2;
  if (value < 0 && units > 0) *at++ = '-';
  char* point = std::to_chars(at, at + 16, units / kScale).ptr;
  auto decimals = static_cast<unsigned>(units % kScale);
  for (int digit = 5; digit > 0; --digit, decimals /= 10) point[digit] = static_cast<char>('0' + decimals % 10);
  *point = '.';
  return point + 6;
}

/// Collects small pieces, since a stream takes longer for each than it takes to make it.
class Pieces {
 public:
  explicit Pieces(std::ostream& file) : file_(file), block_(kBlockBytes + kLongestPiece), at_(block_.data()) {}

  /// The caller writes a piece there, and then says where it ends.
  char* begin_piece() {
    if (at_ >= block_.data() + kBlockBytes) flush();
    return at_;
  }
  void end_piece(char* end) { at_ = end; }

  void put_text(std::string_view words) {
    if (words.size() <= kLongestPiece) return end_piece(std::ranges::copy(words, begin_piece()).out);
    flush();
    file_ << words;
  }

  /// VTK's binary arrays have the highest byte first.
  template <class Value>
  void put(Value value) {
    static_assert(std::endian::native == std::endian::little);
    const auto bytes = std::bit_cast<std::array<char, sizeof(Value)>>(value);
    end_piece(std::copy(bytes.rbegin(), bytes.rend(), begin_piece()));
  }

  void flush() { file_.write(block_.data(), std::exchange(at_, block_.data()) - block_.data()); }

 private:
  static constexpr std::size_t kBlockBytes = 256 << 10, kLongestPiece = 512;

  std::ostream& file_;
  std::vector<char> block_;
  char* at_;
};

}  // namespace

void write_check_csv(const Part& part, std::ostream& file) {
  std::vector<std::string> sheets;
  for (const std::string& name : part.facts.sheets.all()) sheets.push_back(text(",{}\n", io::csv_cell(name)));
  Pieces csv(file);
  csv.put_text(text("{}flags,x,y,z,thinning [eng %],zone,part\n", io::kCheckHeader));
  for (const Part::Point& point : part.points) {
    if (point.id < 0) csv.put_text(io::csv_cell(part.facts.id_text(point.id)));
    char* at = csv.begin_piece();
    const auto put_word = [&](std::string_view word) {
      *at++ = ',';
      at = std::ranges::copy(word, at).out;
    };
    if (point.id >= 0) at = std::to_chars(at, at + 20, point.id).ptr;
    for (const float value : {point.major, point.minor, point.major + point.margin, point.margin})
      at = put_cell(at, value);
    put_word(forming::kSafetyNames[static_cast<std::size_t>(point.safety)]);
    put_word(point.flags.has_from({}) ? flags_of(point) : "");
    for (const float value : point.position) at = put_cell(at, value);
    at = put_cell(at, thinning_percent(point));
    put_word(forming::kZoneNames[static_cast<std::size_t>(point.zone)]);
    csv.end_piece(at);
    csv.put_text(sheets[point.sheet]);
  }
  csv.flush();
}

void write_check_vtk(const Part& part, std::ostream& file) {
  constexpr int kVertex = 1, kTriangle = 5, kQuadrangle = 9;
  const std::size_t cells = part.points.size(), nodes = part.nodes.empty() ? cells : part.nodes.size();
  const auto corners_of = [&](const Part::Point& point) {
    return part.nodes.empty() ? 1 : (point.corners[3] == point.corners[2] ? 3 : 4);
  };
  Pieces vtk(file);
  vtk.put_text(text("# vtk DataFile Version 3.0\n{}\nBINARY\nDATASET UNSTRUCTURED_GRID\nPOINTS {} float\n",
                    io::marker_of(io::Output::check), nodes));
  for (std::size_t node = 0; node < nodes; ++node) {
    const io::Point& place = part.nodes.empty() ? part.points[node].position : part.nodes[node];
    for (const float value : io::is_lost(place) ? io::Point{} : place) vtk.put(value);
  }
  std::size_t entries = cells;
  for (const Part::Point& point : part.points) entries += corners_of(point);
  vtk.put_text(text("\nCELLS {} {}\n", cells, entries));
  for (int cell = 0; const Part::Point& point : part.points) {
    vtk.put(corners_of(point));
    for (int corner = 0; corner < corners_of(point); ++corner)
      vtk.put(part.nodes.empty() ? cell++ : point.corners[corner]);
  }
  vtk.put_text(text("\nCELL_TYPES {}\n", cells));
  for (const Part::Point& point : part.points)
    vtk.put(part.nodes.empty() ? kVertex : (corners_of(point) == 3 ? kTriangle : kQuadrangle));

  vtk.put_text(text("\nCELL_DATA {}", cells));
  const auto add_array = [&](const char* name, const char* type, auto value_of) {
    vtk.put_text(text("\nSCALARS {} {} 1\nLOOKUP_TABLE default\n", name, type));
    for (const Part::Point& point : part.points) vtk.put(value_of(point));
  };
  add_array("margin", "float", [](const Part::Point& point) { return point.margin; });
  add_array("class", "unsigned_char", [](const Part::Point& point) { return point.safety; });
  add_array("zone", "unsigned_char", [](const Part::Point& point) { return point.zone; });
  add_array("major_true", "float", [](const Part::Point& point) { return point.major; });
  add_array("minor_true", "float", [](const Part::Point& point) { return point.minor; });
  add_array("thinning_percent", "float", [](const Part::Point& point) { return thinning_percent(point); });
  // Few readers know arrays of text. So an id that is no number is found in check.csv, which has the same order.
  add_array("id", "int", [](const Part::Point& point) {
    return point.id >= 0 && point.id <= INT32_MAX ? static_cast<int>(point.id) : -1;
  });
  vtk.put_text("\n");
  vtk.flush();
}

}  // namespace neckline::report
