#pragma once

// A curve for a forming simulation, in each solver's order and measure.

#include "apps/report/stored_result.h"
#include "forming/flc/design_curve.h"

namespace neckline::report {

struct CardOptions {
  /// Empty for the result's default.
  std::string method;
  std::optional<double> quantile;
  bool mid_surface = false;
  forming::DesignOptions design;
  /// Of the curve, and of the material that it belongs to.
  int id = 1;
};

struct Card {
  std::string content;
  /// What it says against itself; usually nothing.
  std::vector<std::string> cautions;
};

std::vector<std::string> card_formats();
/// By the file's ending; a table for one that no solver has.
std::string card_format_for(const io::Path& file);

Card solver_card(const StoredResult& result, const std::string& format, const CardOptions& options);

}  // namespace neckline::report
