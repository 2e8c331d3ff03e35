#pragma once

// A curve for a forming simulation.

#include "apps/report/stored_result.h"

namespace neckline::report {

struct CardOptions {
  /// Empty for the result's default.
  std::string method;
  std::optional<double> quantile;
  /// Taken off the true major strain.
  double margin = 0;
  /// "include" or "omit". A result with a geometry that cracked without a neck is refused without it.
  std::optional<std::string> fractures;
  /// True minor strains to continue the curve to: at constant thinning on the left, and level on the right.
  std::optional<double> extend_left, extend_right;
  /// Of the curve, and of the material that it belongs to.
  int id = 1;
};

inline constexpr std::array kCardFormats{"ls-dyna", "abaqus", "radioss", "table"};

std::string solver_card(const StoredResult& result, const std::string& format, const CardOptions& options);

/// What the card says against itself; usually nothing.
std::string card_caution(const StoredResult& result, const CardOptions& options);

}  // namespace neckline::report
