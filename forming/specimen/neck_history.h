#pragma once

#include "forming/neck/core.h"
#include "forming/specimen/timeline.h"
#include "io/history.h"

namespace neckline::forming {

/// A test of which only one point was exported, made ready for the methods that need no field.
struct NeckHistory : Timeline {
  /// Throws `InputError` if no method could use it.
  NeckHistory(const io::History& history, const io::Settings& settings);

  /// The history that the methods are given, without the stages that jump at its end.
  [[nodiscard]] NeckHistory steady_part() const { return without_last(jumping_stages_); }
  [[nodiscard]] NeckHistory without_last(int stages) const;

  Ending ending;
  StrainPath core_path;
  std::vector<std::string> assumptions;

 private:
  int jumping_stages_ = 0;
};

}  // namespace neckline::forming
