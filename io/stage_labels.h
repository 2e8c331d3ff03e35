#pragma once

// One rater's judgement of a campaign, as a CSV file. docs/stages.md gives the layout.

#include <array>
#include <limits>

#include "io/files.h"

namespace neckline::io {

inline constexpr const char* kLabelsFolder = "labels";
inline constexpr auto kMarkNames = std::to_array({"diffuse", "local", "crack"});

/// The first stages of diffuse necking, local necking and the crack.
struct StageMarks {
  static constexpr int kNever = std::numeric_limits<int>::max();

  /// They never fall. A class that is skipped begins with the next one.
  std::array<int, 3> first{kNever, kNever, kNever};

  /// 0 is homogeneous forming, and 3 the crack.
  [[nodiscard]] int class_at(int stage) const;
  /// Whether any stage is in the class that this mark begins.
  [[nodiscard]] bool has(int mark) const { return first[mark] < (mark < 2 ? first[mark + 1] : kNever); }
};

struct RaterLabels {
  struct Row {
    std::string specimen;
    StageMarks marks;
    int line = 0;
  };

  /// Its name is the rater's.
  Path file;
  bool simulated = false;
  std::vector<Row> rows;
};

/// Throws `InputError`, naming file and line.
RaterLabels read_labels(const Path& file);
void write_labels(const RaterLabels& labels);

/// The lines that a file begins with.
std::string labels_head(bool simulated);

}  // namespace neckline::io
