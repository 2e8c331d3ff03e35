// From the rows of any table to the rows of a part.

#include <algorithm>

#include "engine/base/text.h"
#include "io/part/id_index.h"
#include "io/part/part_formats.h"
#include "io/part/table_steps.h"
#include "io/part/table_strains.h"
#include "io/part/text_file.h"

namespace neckline::io {
namespace {

/// Joins the rows that hold the layers of one element. They may lie anywhere in their step, so a step is kept until
/// its last row has come.
class LayerRows {
 public:
  void add(const PartRow& row, std::int64_t rows_in_step, PartSink& sink) {
    Step& step = steps_[row.step];
    step.rows.push_back({row, step.layers.size(), row.layers.size()});
    step.layers.insert(step.layers.end(), row.layers.begin(), row.layers.end());
    if (std::ssize(step.rows) == rows_in_step) finish(row.step, sink);
  }

  void finish_all(PartSink& sink) {
    while (!steps_.empty()) finish(steps_.begin()->first, sink);
  }

 private:
  struct Kept {
    PartRow row;
    std::size_t first, count;
  };
  struct Step {
    std::vector<Kept> rows;
    std::vector<Layer> layers;
  };

  void finish(int index, PartSink& sink) {
    const Step step = std::move(steps_.extract(index).mapped());
    IdIndex elements;
    // The rows of each element form a chain, so that the elements keep the order of the file.
    std::vector<int> firsts, lasts, next(step.rows.size(), -1);
    for (int i = 0; i < std::ssize(step.rows); ++i) {
      const std::uint64_t key = key_of(step.rows[i].row);
      if (const int known = elements.find(key); known >= 0) {
        next[std::exchange(lasts[known], i)] = i;
        continue;
      }
      elements.add(key);
      firsts.push_back(i);
      lasts.push_back(i);
    }
    std::vector<Layer> layers;
    for (const int first : firsts) {
      PartRow row = step.rows[first].row;
      layers.clear();
      for (int i = first; i >= 0; i = next[i]) {
        const Kept& kept = step.rows[i];
        const auto own = std::span(step.layers).subspan(kept.first, kept.count);
        layers.insert(layers.end(), own.begin(), own.end());
        row.state = std::max(row.state, kept.row.state);
        row.thickness = std::fmin(row.thickness, kept.row.thickness);
        row.thinning = std::fmax(row.thinning, kept.row.thinning);
      }
      std::ranges::sort(layers, {}, &Layer::spot);
      row.layers = layers;
      sink.take(row);
    }
  }

  std::map<int, Step> steps_;
};

class PartTables final : public PartSource {
 public:
  PartTables(std::vector<OpenRows> tables, PartOptions options)
      : tables_(std::move(tables)), options_(std::move(options)) {}

  void read(PartSink& sink) override {
    std::unique_ptr<Rows> first = tables_.front()();
    if (!is_prepared_) {
      is_prepared_ = true;
      is_surveyed_ = needs_survey(PartColumns(*first, options_));
      if (is_surveyed_) survey(std::exchange(first, nullptr));
    }
    LayerRows layer_rows;
    for (int table = 0; table < std::ssize(tables_); ++table) {
      const std::unique_ptr<Rows> rows = table == 0 && first ? std::exchange(first, nullptr) : tables_[table]();
      if (!is_surveyed_ && std::ssize(facts.steps) == table) facts.steps.push_back(rows->name);
      if (table == 0) has_mesh_ = rows->mesh.has_value();
      if (has_mesh_ != rows->mesh.has_value()) throw rows->error("either all steps need a mesh, or none");
      if (const std::optional<Mesh>& mesh = rows->mesh) sink.begin_mesh(*mesh);
      each_row(*rows, [&](const PartColumns& columns, int number) {
        if (number == 1 && !is_surveyed_ && needs_survey(columns))
          throw rows->error("its columns differ from those of the first step");
        const PartRow& row = row_of(*rows, columns, table, number);
        if (joins_layers(columns) && row.state != PartRow::State::no_step)
          return layer_rows.add(row, steps_.rows_in(row.step), sink);
        sink.take(row);
      });
    }
    layer_rows.finish_all(sink);
  }

 private:
  using Role = PartHeading::Role;

  static bool joins_layers(const PartColumns& columns) {
    return columns.has(Role::layer) || columns.has(Role::spot);
  }

  [[nodiscard]] bool needs_survey(const PartColumns& columns) const {
    return columns.has_steps() || joins_layers(columns) || strains_.needs_survey(columns);
  }

  void note(const std::vector<std::string>& assumptions) {
    for (const std::string& assumption : assumptions) {
      if (std::ranges::count(facts.assumptions, assumption) == 0) facts.assumptions.push_back(assumption);
    }
  }

  template <class Take>
  void each_row(Rows& rows, const Take& take) {
    std::optional<PartColumns> columns;
    int number = 0;
    for (int block = -1; rows.next();) {
      if (std::exchange(block, rows.block) != rows.block || !columns)
        note(columns.emplace(rows, options_).assumptions);
      if (++number > kMostPartRows) throw rows.error(text("more than {} rows, which is the limit", kMostPartRows));
      take(*columns, number);
    }
    if (!columns) throw rows.error("has no rows");
    note(rows.assumptions);
    facts.simulated = facts.simulated || rows.simulated;
    facts.rows_may_be_steps = facts.rows_may_be_steps || (columns->has(Role::unclear_t) && !columns->has_steps());
  }

  void survey(std::unique_ptr<Rows> first) {
    for (int table = 0; table < std::ssize(tables_); ++table) {
      const std::unique_ptr<Rows> rows = table == 0 ? std::exchange(first, nullptr) : tables_[table]();
      each_row(*rows, [&](const PartColumns& columns, int) {
        steps_.count(*rows, columns, table);
        strains_.survey(*rows, columns);
      });
    }
    strains_.decide(facts);
    facts.steps = steps_.finish();
    if (facts.steps.empty()) throw InputError(text("{}: no row has a time or a step", facts.name));
    if (!steps_.are_ordered()) facts.needs = PartFacts::Needs::every_step;
  }

  std::int64_t id_of(Rows& rows, const PartColumns& columns, int number) {
    if (!columns.has(Role::id)) return number;
    const std::string_view word = rows.word(columns[Role::id]);
    if (const std::optional<std::int64_t> id = whole_number(word); id && (word[0] != '0' || *id == 0)) return *id;
    return -1 - facts.labels.index_of(word.empty() ? text("(row {} of {})", number, rows.name) : word);
  }

  static PartRow::State state_of(Rows& rows, const PartColumns& columns) {
    // Empty unless the cell says yes or no.
    const auto says = [&](Role role) -> std::optional<bool> {
      if (!columns.has(role)) return std::nullopt;
      std::string word = lower_case(rows.word(columns[role]));
      std::ranges::replace(word, ',', '.');
      if (const std::optional<double> number = parse_number(word)) return *number != 0;
      if (word == "deleted" || word == "eroded" || word == "failed") return role == Role::deleted;
      if (word == "true" || word == "yes" || word == "false" || word == "no")
        return word == "true" || word == "yes";
      return std::nullopt;
    };
    if (!rows.is_shell) return PartRow::State::no_shell;
    return !says(Role::alive).value_or(true) || says(Role::deleted).value_or(false) ? PartRow::State::deleted
                                                                                    : PartRow::State::sound;
  }

  const PartRow& row_of(Rows& rows, const PartColumns& columns, int table, int number) {
    const auto value = [&](Role role, double factor = 1) {
      return columns.has(role) ? static_cast<float>(std::clamp(factor * rows.number(columns[role]), -1e30, 1e30))
                               : kMissing;
    };
    row_.id = id_of(rows, columns, number);
    row_.sheet = facts.sheets.index_of(columns.has(Role::sheet) ? rows.word(columns[Role::sheet]) : "");
    if (row_.sheet >= kMostPartIds)
      throw rows.error(text("more than {} part ids, which is the limit", kMostPartIds));
    row_.state = state_of(rows, columns);
    row_.step = is_surveyed_ ? steps_.step_of(rows, columns, table) : table;
    if (row_.step < 0) {
      row_.step = static_cast<int>(facts.steps.size()) - 1;
      row_.state = PartRow::State::no_step;
    }
    row_.corners = rows.corners;
    row_.position = {value(Role::x), value(Role::y), columns.has(Role::z) ? value(Role::z) : 0};
    row_.thickness = value(Role::thickness, columns.millimetres[0]);
    row_.initial_thickness = value(Role::initial_thickness, columns.millimetres[1]);
    if (const auto [kind, factor] = columns.thinning_measure; kind)
      row_.thinning = static_cast<float>(
          std::clamp(-to_true(*kind, -std::abs(factor.value_or(1) * rows.number(columns.thinning))), 0.0, 1e30));
    layers_.clear();
    if (rows.is_shell && !(value(Role::quality) < 0))
      strains_.read(rows, columns, place_of(rows, columns), spot_of(rows, columns), layers_);
    row_.layers = layers_;
    return row_;
  }

  float place_of(Rows& rows, const PartColumns& columns) {
    // Without ids, the layers of a point cannot be matched.
    if (!columns.has(Role::layer) || !columns.has(Role::id)) return kUnnamedLayer;
    const std::string_view word = rows.word(columns[Role::layer]);
    const auto index = static_cast<std::size_t>(layer_names_.index_of(word));
    if (index == places_.size()) places_.push_back(layer_named(word));
    return places_[index];
  }

  int spot_of(Rows& rows, const PartColumns& columns) {
    return columns.has(Role::spot) ? spot_names_.index_of(rows.word(columns[Role::spot])) : 0;
  }

  std::vector<OpenRows> tables_;
  PartOptions options_;
  bool is_prepared_ = false, is_surveyed_ = false, has_mesh_ = false;
  TableSteps steps_;
  TableStrains strains_{options_};
  Names layer_names_, spot_names_;
  std::vector<float> places_;
  std::vector<Layer> layers_;
  PartRow row_;
};

}  // namespace

std::unique_ptr<PartSource> table_source(std::vector<OpenRows> tables, const PartOptions& options) {
  return std::make_unique<PartTables>(std::move(tables), options);
}

}  // namespace neckline::io
