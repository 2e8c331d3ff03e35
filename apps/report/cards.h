#pragma once

// A curve for a forming simulation, in each solver's order and measure.

#include "apps/report/stored_result.h"
#include "forming/flc/design_curve.h"

namespace neckline::report {

struct CardOptions {
  /// Empty for the one that the result certifies.
  std::string method;
  std::optional<double> quantile;
  bool mid_surface = false, accept_gaps = false;
  /// "omit" leaves out the specimens that cracked without a neck; "include" is as without it.
  std::optional<std::string> fractures;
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

/// Throws `Error`, which names all that is lacking at once, if the curve is not fit to design with.
Card solver_card(const StoredResult& result, const std::string& format, const CardOptions& options);

}  // namespace neckline::report
