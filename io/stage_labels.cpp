#include "io/stage_labels.h"

#include <algorithm>
#include <optional>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "io/dic/text_cells.h"
#include "io/stage_source.h"

namespace neckline::io {
namespace {

constexpr int kLabelsFormat = 1;
constexpr std::size_t kMostLabelBytes = 1U << 20U;
constexpr std::string_view kFormatWords = "stage labels format ", kSimulatedWords = "simulated rater";
constexpr std::array kLabelColumns{"specimen", kMarkNames[0], kMarkNames[1], kMarkNames[2]};

class LabelReader {
 public:
  explicit LabelReader(const Path& file) : content_(read_bytes(file, kMostLabelBytes + 1)), lines_(content_) {
    labels_.file = file;
  }

  RaterLabels read() {
    if (content_.size() > kMostLabelBytes) throw error("larger than 1 MiB, which is the limit for labels");
    if (content_.find('\0') != std::string::npos) throw error("this is not UTF-8 text; save it as CSV in UTF-8");
    for (std::string_view line; lines_.next(line);) {
      if (separator_ == 0) {
        if (is_comment(line) || !read_header(line)) read_title(lower_case(line));
      } else if (!is_comment(line) && !is_empty_row(line)) {
        read_row(line);
      }
    }
    if (separator_ == 0)
      throw InputError(text("{}:1: no header row that names the columns specimen, diffuse, local and crack",
                            labels_.file.string()));
    if (labels_.rows.empty()) throw error("no specimen is labelled");
    return labels_;
  }

 private:
  [[nodiscard]] InputError error(std::string_view cause) const {
    return InputError(text("{}:{}: {}", labels_.file.string(), std::max(lines_.number(), 1), cause));
  }

  void read_title(const std::string& line) {
    labels_.simulated = labels_.simulated || line.find(kSimulatedWords) != std::string::npos;
    const std::size_t at = line.find(kFormatWords);
    if (at != std::string::npos && std::strtol(&line[at + kFormatWords.size()], nullptr, 10) > kLabelsFormat)
      throw error(text("written by a newer Neckline; this one reads labels up to format {}", kLabelsFormat));
  }

  /// A heading need only hold its word, as "Local necking" does.
  bool read_header(std::string_view line) {
    const std::string lower = lower_case(line);
    for (const char separator : {',', ';', '\t', '|', ' '}) {
      split_cells(lower, separator, cells_);
      std::array<std::vector<int>, 4> found;
      for (int cell = 0; cell < std::ssize(cells_); ++cell) {
        const auto holds = [&](const char* word) { return cells_[cell].find(word) != std::string_view::npos; };
        if (std::ranges::count_if(kLabelColumns, holds) == 1)
          found[std::ranges::find_if(kLabelColumns, holds) - kLabelColumns.begin()].push_back(cell);
      }
      // With blanks as the separator, a title that has all four words would pass for the header.
      if (std::ranges::any_of(found, &std::vector<int>::empty) || (separator == ' ' && cells_.size() > 4)) continue;
      for (std::size_t i = 0; i < found.size(); ++i) {
        if (found[i].size() > 1) throw error(text("two columns are headed \"{}\"", kLabelColumns[i]));
        columns_[i] = found[i].front();
        require_stage_heading(cells_[columns_[i]]);
      }
      separator_ = separator;
      width_ = cells_.size();
      return true;
    }
    return false;
  }

  /// Whole seconds or millimetres could be mistaken for stage numbers.
  void require_stage_heading(std::string_view heading) const {
    for (const char* word : {"time", "travel", "strain", "[s]", "(s)", "[mm]", "(mm)"}) {
      if (heading.find(word) != std::string_view::npos)
        throw error(text("the column \"{}\" must hold the numbers of stages, counted from 0", heading));
    }
  }

  void read_row(std::string_view line) {
    split_cells(line, separator_, cells_);
    while (cells_.size() > width_ && cells_.back().empty()) cells_.pop_back();
    if (cells_.size() > width_ || std::ssize(cells_) <= std::ranges::max(columns_))
      throw error(text("this row has {} cells, but the header has {}", cells_.size(), width_));
    if (std::all_of(columns_.begin() + 1, columns_.end(), [&](int column) { return cells_[column].empty(); }))
      return;

    RaterLabels::Row row{.specimen = from_csv_cell(cells_[columns_[0]]), .line = lines_.number()};
    int later_mark = 2, later_stage = StageMarks::kNever;
    for (int mark = 2; mark >= 0; --mark) {
      if (const std::optional<int> stage = stage_in(cells_[columns_[mark + 1]])) {
        if (*stage > later_stage)
          throw error(text("the stages of {} are out of order: {} begins at {}, after {} at {}", row.specimen,
                           kMarkNames[mark], *stage, kMarkNames[later_mark], later_stage));
        later_mark = mark;
        later_stage = *stage;
      }
      row.marks.first[mark] = later_stage;
    }
    labels_.rows.push_back(std::move(row));
  }

  [[nodiscard]] std::optional<int> stage_in(std::string_view cell) const {
    std::string word = lower_case(cell);
    for (const char* none : {"", "none", "never", "-", "–"}) {
      if (word == none) return std::nullopt;
    }
    std::ranges::replace(word, ',', '.');
    const std::size_t point = word.find('.');
    if (point == 1 && word.size() == 5 && word[0] != '0')
      throw error(text("\"{}\" is ambiguous; write a stage without a decimal mark or a mark for thousands", cell));
    const std::optional<double> stage = parse_number(word);
    if (!stage || *stage < 0 || *stage >= kMostStages || *stage != std::floor(*stage))
      throw error(text("\"{}\" is not a stage. Give a whole number from 0, or \"none\"", cell.substr(0, 40)));
    return static_cast<int>(*stage);
  }

  std::string content_;
  Lines lines_;
  RaterLabels labels_;
  char separator_ = 0;
  std::size_t width_ = 0;
  /// The index of each of `kLabelColumns`.
  std::array<int, 4> columns_{};
  std::vector<std::string_view> cells_;
};

}  // namespace

int StageMarks::class_at(int stage) const {
  return static_cast<int>(std::ranges::upper_bound(first, stage) - first.begin());
}

RaterLabels read_labels(const Path& file) { return LabelReader(file).read(); }

std::string labels_head(bool simulated) {
  return text("# Neckline {}{}\n{}specimen,diffuse,local,crack\n", kFormatWords, kLabelsFormat,
              simulated ? text("# By a {}\n", kSimulatedWords) : "");
}

void write_labels(const RaterLabels& labels) {
  std::string csv = labels_head(labels.simulated);
  for (const RaterLabels::Row& row : labels.rows) {
    csv += csv_cell(row.specimen);
    for (int mark = 0; mark < 3; ++mark) csv += row.marks.has(mark) ? text(",{}", row.marks.first[mark]) : ",none";
    csv += '\n';
  }
  write_atomically(labels.file, csv);
}

}  // namespace neckline::io
