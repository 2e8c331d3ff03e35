#include "io/dic/text_table.h"

#include <algorithm>
#include <set>

#include "engine/base/platform.h"
#include "engine/base/text.h"
#include "io/dic/decimal.h"
#include "io/dic/number_cells.h"
#include "io/dic/text_header.h"

namespace neckline::io {
namespace {

std::size_t cells_before_strain(const RowLayout& layout) {
  const auto holds_strain = [](const std::optional<Quantity>& quantity) {
    return quantity && is_strain(*quantity);
  };
  return std::ranges::find_if(layout.cells, holds_strain) - layout.cells.begin();
}

class RowParser {
 public:
  RowParser(Lines& lines, const RowLayout& layout, const Settings& settings, PointTable& table)
      : lines_(lines),
        separator_(layout.separator),
        settings_(settings),
        table_(table),
        row_(layout.cells.size()),
        cells_before_strain_(cells_before_strain(layout)),
        numbers_(table.file, lines) {
    for (const std::optional<Quantity>& quantity : layout.cells)
      targets_.push_back(quantity ? &table[*quantity].values : nullptr);
  }

  void read(int most, std::size_t bytes) {
    std::string_view line;
    // GOM starts each block with a "# Name" line. Those that follow the points hold other things, such as force.
    bool other_block = false;
    while (table_.rows < most && lines_.next(line)) {
      if (!other_block && read_plain_row(line)) {
        // Rows are about equally long, and growing by steps would copy each column twice.
        if (table_.rows == kRowsBeforeReserving) reserve(std::min<std::size_t>(bytes / line.size() * 9 / 8, most));
        keep_row();
      } else if (is_comment(line)) {
        other_block = other_block || (table_.system == kGom && lower_case(line).find("# name") <= 1);
      } else if (is_empty_row(line)) {
        continue;
      } else if (!other_block) {
        split_cells(line, separator_, cells_);
        read_any_row();
        keep_row();
      } else if (line.size() < kHeadBytes && header_separator(line, settings_)) {
        throw numbers_.error("a second block of points begins; export only one surface component");
      }
    }
  }

 private:
  static constexpr int kRowsBeforeReserving = 128;

  void reserve(std::size_t rows) {
    for (std::vector<double>* target : targets_) {
      if (target != nullptr) target->reserve(rows);
    }
    table_.lines.reserve(rows);
  }

  void keep_row() {
    ++table_.rows;
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      if (targets_[i] != nullptr) targets_[i]->push_back(row_[i]);
    }
    table_.lines.push_back(lines_.number());
  }

  /// Reads a normal row, with a number in each cell that is needed, in one pass. Returns false for any other row.
  bool read_plain_row(std::string_view line) {
    // Until a row has shown which decimal mark the file uses, the general reader must read every row.
    if (numbers_.has_points() == numbers_.has_commas() || (numbers_.has_commas() && separator_ == ','))
      return false;
    if (numbers_.has_commas()) {
      if (line.find('.') != std::string_view::npos) return false;
      std::ranges::replace(with_points_.assign(line), ',', '.');
      line = with_points_;
    }
    const char *at = line.data(), *end = at + line.size();
    const char separator = separator_;
    const bool by_blanks = separator == ' ';
    // The character after a line is no blank, so this stops there.
    const auto skip_padding = [&] {
      while (*at == ' ' || (by_blanks && *at == '\t')) ++at;
    };
    double* value = row_.data();
    for (const std::vector<double>* target : targets_) {
      if (value != row_.data()) {
        if (*at != separator && !(by_blanks && *at == '\t')) return false;
        ++at;
      }
      skip_padding();
      const char* start = at;
      if (target != nullptr) {
        const auto [stop, failure] = read_decimal(at, end, *value);
        if (failure != std::errc{} || !std::isfinite(*value)) return false;
        at = stop;
      } else {
        while (at != end && *at != separator && !is_blank(*at) && *at != '"' && *at != '#') ++at;
        if (at == start) return false;
      }
      if (!by_blanks) skip_padding();
      ++value;
    }
    return at == end || is_empty_row({at, end});
  }

  void read_any_row() {
    if (is_facet_without_strain()) cells_.resize(targets_.size());
    numbers_.fit_row(cells_, targets_.size(), separator_);
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      if (targets_[i] != nullptr) row_[i] = numbers_.read(cells_[i]);
    }
  }

  /// ARAMIS leaves the strains of a facet on the rim blank, and blanks also separate its cells.
  [[nodiscard]] bool is_facet_without_strain() const {
    return table_.system == kAramis && cells_.size() == cells_before_strain_;
  }

  Lines& lines_;
  char separator_;
  const Settings& settings_;
  PointTable& table_;
  std::vector<std::vector<double>*> targets_;
  std::vector<double> row_;
  std::size_t cells_before_strain_;
  std::vector<std::string_view> cells_;
  std::string with_points_;
  NumberCells numbers_;
};

std::optional<PointTable> parse(const Path& file, std::size_t most_bytes, int most_rows, const Settings& settings) {
  std::string content = read_bytes(file, most_bytes);
  const bool cut = content.size() == most_bytes && most_bytes < kMostFileBytes;
  if (settings.encoding) {
    std::optional<std::string> converted = to_utf8(content, *settings.encoding);
    if (!converted) return std::nullopt;
    content = *std::move(converted);
  }
  if (cut) content.resize(content.find_last_of("\r\n") + 1);
  Lines lines(content);
  PointTable table{.file = file};
  const std::optional<RowLayout> layout = read_header(lines, table, settings);
  if (!layout) return std::nullopt;
  RowParser(lines, *layout, settings, table).read(most_rows, content.size());
  return table;
}

}  // namespace

bool is_text_file(const Path& file) {
  const std::set<std::string> extensions{".csv", ".txt", ".tsv", ".dat", ".asc"};
  return extensions.contains(lower_case(file.extension().string())) && !std::filesystem::is_directory(file);
}

void require_text_size(const Path& file) {
  std::error_code unreadable;
  if (const auto size = std::filesystem::file_size(file, unreadable); !unreadable && size > kMostFileBytes)
    throw InputError(text("{}: larger than {} MiB, the limit for one stage", file.string(), kMostFileBytes >> 20U));
}

PointTable read_text_table(const Path& file, const Settings& settings, int most_rows) {
  require_text_size(file);
  std::optional<PointTable> table = parse(file, kMostFileBytes, most_rows + 1, settings);
  if (!table)
    throw InputError(text("{}:1: {}", file.string(), why_no_header(read_bytes(file, kHeadBytes), settings)));
  if (table->rows > most_rows)
    throw table->refusal(text("more than {} rows, which is the limit", most_rows), most_rows);
  return *std::move(table);
}

std::optional<PointTable> peek_text_table(const Path& file, const Settings& settings) {
  return parse(file, 2 * kHeadBytes, 2, settings);
}

bool is_history(const PointTable& table) {
  const std::vector<double>& clock = table[table.has(Quantity::time) ? Quantity::time : Quantity::stage].values;
  return table.has_principals() &&
         (!table.has_places() || (!table.has(Quantity::id) && clock.size() > 1 && clock[1] > clock[0]));
}

void take_stage_columns(PointTable& table) {
  const auto take = [&](Quantity quantity, double factor, std::optional<double>& value) {
    const std::vector<double>& values = table[quantity].values;
    if (values.empty() || std::isnan(values.front())) return;
    value = values.front() * factor;
    const auto other =
        std::ranges::find_if(values, [&](double entry) { return !std::isnan(entry) && entry != values.front(); });
    if (other != values.end())
      throw table.refusal("another stage begins; export one file for each stage, or a single file for all",
                          static_cast<int>(other - values.begin()));
  };
  take(Quantity::time, seconds_in(table), table.time_s);
  take(Quantity::stage, 1, table.number);
}

double seconds_in(const PointTable& table) {
  const std::string& unit = table[Quantity::time].unit;
  if (const auto factor = seconds_per(unit.empty() ? "s" : unit)) return *factor;
  throw table.refusal(text("\"{}\" is not a known unit of time", unit));
}

double millimetres_of_travel(const PointTable& table) {
  const std::string& unit = table[Quantity::travel].unit;
  if (const auto factor = millimetres_per(unit.empty() ? "mm" : unit)) return *factor;
  throw table.refusal(text("\"{}\" is not a known unit of travel", unit));
}

}  // namespace neckline::io
