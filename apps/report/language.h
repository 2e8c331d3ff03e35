#pragma once

#include <string>

namespace neckline::report {

/// English or German.
struct Language {
  bool german = false;
  /// For a terminal: only the signs that a keyboard has.
  bool plain = false;

  [[nodiscard]] const char* operator()(const char* in_english, const char* in_german) const {
    return german ? in_german : in_english;
  }
  /// With its decimal mark and a true minus; a dash for NaN.
  [[nodiscard]] std::string figure(double value, int digits = 3) const;
  /// With as many decimals as it has.
  [[nodiscard]] std::string shortest(double value) const;
};

/// English, for a terminal or a card.
inline constexpr Language kPlain{.plain = true};

}  // namespace neckline::report
