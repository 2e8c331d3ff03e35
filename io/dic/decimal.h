#pragma once

#include <array>
#include <charconv>
#include <cstdint>

namespace neckline::io {

/// Gives the same bits as `std::from_chars`, but is about twice as fast on the short decimals of an export. Up to
/// 15 digits and their power of ten are exact as doubles, so one division rounds correctly (Clinger, 1990). `end`
/// must be readable, and must not be part of a number: it is the end of a line or a string.
inline std::from_chars_result read_decimal(const char* begin, const char* end, double& value) {
  static constexpr std::array kPowers{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                      1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  static constexpr std::array kSigns{1.0, -1.0};
  const int negative = *begin == '-' ? 1 : 0;
  const char* at = begin + negative;
  std::uint64_t digits = 0;
  const auto take_digits = [&] {
    const char* first = at;
    for (std::uint64_t digit = 0; (digit = static_cast<unsigned char>(*at) - std::uint64_t{'0'}) < 10; ++at)
      digits = 10 * digits + digit;
    return at - first;
  };
  const std::ptrdiff_t whole = take_digits();
  std::ptrdiff_t decimals = 0;
  if (*at == '.') {
    ++at;
    decimals = take_digits();
  }
  if (whole == 0 || whole + decimals >= std::ssize(kPowers) || *at == 'e' || *at == 'E')
    return std::from_chars(begin, end, value);
  value = kSigns[negative] * static_cast<double>(static_cast<std::int64_t>(digits)) / kPowers[decimals];
  return {at, std::errc{}};
}

}  // namespace neckline::io
