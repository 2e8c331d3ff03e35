#pragma once

#include <map>

#include "io/part/part_columns.h"

namespace neckline::io {

/// Which step each row of some tables belongs to. The rows may come in any order, so all are counted first.
class TableSteps {
 public:
  /// A step for each table, if their rows name none.
  void count(Rows& rows, const PartColumns& columns, int table);
  /// Ends the counting, and gives the steps' names in their order.
  std::vector<std::string> finish();

  /// -1 for a row whose step is missing.
  int step_of(Rows& rows, const PartColumns& columns, int table);
  [[nodiscard]] std::int64_t rows_in(int step) const { return rows_[step]; }
  /// False if steps have names that do not tell their order.
  [[nodiscard]] bool are_ordered() const { return names_.all().size() < 2; }

 private:
  /// The table, the operation, the frame and the time.
  using Key = std::array<double, 4>;
  struct Step {
    std::string name;
    std::int64_t rows = 0;
    int index = 0;
  };

  Step* find(Rows& rows, const PartColumns& columns, int table);

  std::map<Key, Step> steps_;
  Names names_;
  std::vector<std::int64_t> rows_;
  /// The cells of the last row, and its step.
  std::array<std::string, 3> last_cells_;
  int last_table_ = -1;
  Step* last_ = nullptr;
};

}  // namespace neckline::io
