// Abaqus's field report (.rpt). Each of its tables has a header of two lines above a rule:
//
//   Loc 1 : Integration point values at shell < STEEL > : SNEG, (fraction = -1.0)
//   Field Output reported at integration points for part: BLANK-1
//          Element             Int    LE.Max. In-P    LE.Min. In-P
//            Label              Pt          @Loc 1          @Loc 1
//   --------------------------------------------------------------
//
// The step, the frame and the part, which stand above a table, become its last three columns.

#include <algorithm>

#include "engine/base/text.h"
#include "io/part/part_columns.h"
#include "io/part/part_formats.h"
#include "io/part/text_file.h"

namespace neckline::io {
namespace {

std::vector<std::string_view> blank_separated(std::string_view line) {
  std::vector<std::string_view> words;
  split_cells(line, ' ', words);
  return words;
}

/// A variable's name is in capitals up to its first point. The words of a component are not.
bool begins_heading(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('.'));
  return word == "Element" || word == "Node" || word == "Int" ||
         std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
}

class ReportRows final : public Rows {
 public:
  ReportRows(const Path& file, const Settings& settings) : file_(file, settings.encoding) {
    name = file.filename().string();
    if (!next_row())
      throw error("has no table of strains. Report LE, with its largest and smallest in-plane principal values");
    waits_ = true;
  }

  bool next() override { return std::exchange(waits_, false) || next_row(); }

  double number(int column) override { return cells_[column] == "NoValue" ? NAN : file_.number(cells_[column]); }
  std::string_view word(int column) override { return cells_[column]; }
  [[nodiscard]] InputError error(std::string_view cause) const override { return file_.error(cause); }

 private:
  enum class Place : std::uint8_t { between_tables, in_strains, in_other_table };

  bool next_row() {
    for (std::string_view line; file_.next(line);) {
      line = trimmed(line);
      if (line.empty()) continue;
      if (line[0] < '0' || line[0] > '9') {
        read_remark(line);
      } else if (place_ == Place::between_tables) {
        throw error("this row belongs to no table");
      } else if (place_ == Place::in_strains) {
        split_cells(line, ' ', cells_);
        file_.cells().fit_row(cells_, headings.size() - above_.size(), ' ');
        cells_.insert(cells_.end(), above_.begin(), above_.end());
        return true;
      }
    }
    return false;
  }

  void read_remark(std::string_view line) {
    const auto after = [&](std::string_view key) {
      return std::string(trimmed(line.substr(line.find(key) + key.size())));
    };
    const auto begins = [&](std::initializer_list<std::string_view> any) {
      return std::ranges::any_of(any, [&](std::string_view start) { return line.starts_with(start); });
    };
    if (line.starts_with("Step:")) above_[0] = after(":");
    if (line.starts_with("Frame:")) above_[1] = after(":");
    if (line.starts_with("Loc ") && line.find(':') != std::string_view::npos)
      places_[std::string(blank_separated(line)[1])] = after(":");
    if (line.starts_with("Field Output reported") && line.find(':') != std::string_view::npos) {
      // A region's name is that of the part, a point, and its section.
      above_[2] = after(":");
      above_[2].resize(std::min(above_[2].find_first_of(". "), above_[2].size()));
    }
    if (line.find("@Loc") != std::string_view::npos) {
      read_header(line);
    } else if (begins({"Minimum", "Maximum", "Total", "Field Output", "Element", "Node", "***"})) {
      place_ = Place::between_tables;
    } else if (place_ == Place::in_strains && !line.starts_with("---")) {
      throw error("this is no row of the table. If the table is wrapped, set its page width to \"No limit\"");
    }
    before_ = line;
  }

  void read_header(std::string_view line) {
    std::vector<std::string> names;
    for (const std::string_view word : blank_separated(before_)) {
      if (names.empty() || begins_heading(word)) {
        names.emplace_back(word);
      } else {
        names.back() += text(" {}", word);
      }
    }
    const std::vector<std::string_view> words = blank_separated(line);
    const auto values = std::ranges::count(words, "@Loc");
    if (values >= std::ssize(names) || words.back() == "@Loc")
      throw error("this header has no element labels, or is damaged");
    auto heading = names.end() - values;
    for (auto word = words.begin(); word != words.end(); ++word) {
      if (*word == "@Loc") *heading++ += text(" @ {} {}", word[1], places_[std::string(word[1])]);
    }
    const std::vector<PartHeading> read = part_headings(names, {});
    const bool has_strain =
        std::ranges::any_of(read, [](const PartHeading& one) { return one.role >= PartHeading::Role::major; });
    place_ = has_strain ? Place::in_strains : Place::in_other_table;
    names.insert(names.end(), {"Step", "Frame", "Part"});
    if (has_strain && names != headings) {
      headings = std::move(names);
      ++block;
    }
  }

  TextFile file_;
  Place place_ = Place::between_tables;
  /// Whether the row that the constructor has read is still to be handed out.
  bool waits_ = false;
  std::array<std::string, 3> above_;
  std::map<std::string, std::string> places_;
  std::string before_;
  std::vector<std::string_view> cells_;
};

}  // namespace

std::unique_ptr<Rows> report_rows(const Path& file, const Settings& settings) {
  return std::make_unique<ReportRows>(file, settings);
}

}  // namespace neckline::io
