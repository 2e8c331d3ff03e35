#include "apps/report/language.h"

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"

namespace neckline::report {
namespace {

std::string typeset(std::string digits, bool german) {
  if (german) std::ranges::replace(digits, '.', ',');
  if (!digits.starts_with('-')) return digits;
  return (digits.find_first_of("123456789") == std::string::npos ? "" : "−") + digits.substr(1);
}

}  // namespace

std::string Language::figure(double value, int digits) const {
  return std::isnan(value) ? "–" : typeset(text("{:.{}f}", value, digits), german);
}

std::string Language::shortest(double value) const { return typeset(text("{:g}", value), german); }

}  // namespace neckline::report
