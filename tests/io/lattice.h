#pragma once

#include "engine/base/text.h"
#include "io/open_source.h"
#include "tests/support/scratch.h"

namespace neckline::testing {

/// Writes exports of a sheet of 25 x 21 points, 0.5 mm apart about the origin, and reads them again.
class Lattice : public ::testing::Test {
 protected:
  static constexpr int kColumns = 25, kPoints = kColumns * 21, kLastStage = 5;

  struct Node {
    int id, stage;
    double x, y;
  };
  using Cells = std::function<std::vector<double>(const Node&)>;

  static Node node(int id, int stage) {
    const int row = id / kColumns;
    return {id, stage, 0.5 * (id % kColumns) - 6, 0.5 * row - 5};
  }
  /// A row that has no cells is left out.
  static std::string table(std::string_view header, const Cells& cells, int stage) {
    std::string content = text("id,{}\n", header);
    for (int id = 0; id < kPoints; ++id) {
      std::string row;
      for (const double value : cells(node(id, stage))) row += text(",{:.6f}", value);
      if (!row.empty()) content += text("{}{}\n", id, row);
    }
    return content;
  }
  void write(std::string_view header, const Cells& cells, int last_stage = kLastStage) const {
    for (int stage = 0; stage <= last_stage; ++stage)
      scratch_.write(text("s_{}.csv", stage), table(header, cells, stage));
  }

  [[nodiscard]] auto open(const io::Settings& settings = {}) const {
    return io::open_source(scratch_.path(), settings);
  }
  [[nodiscard]] auto opening(const io::Settings& settings = {}) const {
    return [this, settings] { return open(settings); };
  }
  static auto notes(const std::string& words) { return ::testing::Contains(::testing::HasSubstr(words)); }
  static auto is_at(double x, double y, double z = 0, double tolerance = 1e-4) {
    return ::testing::Pointwise(::testing::DoubleNear(tolerance), {x, y, z});
  }

  Scratch scratch_;
};

}  // namespace neckline::testing
