#pragma once

#include "apps/report/language.h"

namespace neckline::report {

/// How a method is drawn, and what the field calls it.
struct MethodStyle {
  const char *method, *colour, *dashes, *english, *german;

  [[nodiscard]] const char* title(const Language& say) const { return say(english, german); }
};

const MethodStyle& style_of(const std::string& method);

}  // namespace neckline::report
