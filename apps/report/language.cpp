#include "apps/report/language.h"

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"

namespace neckline::report {
namespace {

std::string typeset(std::string digits, const Language& say) {
  if (say.german) std::ranges::replace(digits, '.', ',');
  if (!digits.starts_with('-')) return digits;
  return (digits.find_first_of("123456789") == std::string::npos ? "" : (say.plain ? "-" : "−")) + digits.substr(1);
}

}  // namespace

std::string Language::figure(double value, int digits) const {
  return std::isnan(value) ? (plain ? "-" : "–") : typeset(text("{:.{}f}", value, digits), *this);
}

std::string Language::shortest(double value) const { return typeset(text("{:g}", value), *this); }

}  // namespace neckline::report
