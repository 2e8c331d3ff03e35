// Text in other encodings, by the names that iconv has for them.

#include <algorithm>
#include <array>
#include <cstring>

#include "engine/base/platform.h"
#include "engine/base/text.h"
#include "engine/base/windows/win32.h"

namespace neckline {
namespace {

constexpr UINT kUtf16Little = 1200, kUtf16Big = 1201, kIso8859 = 28590;

std::optional<UINT> code_page_of(const std::string& encoding) {
  constexpr std::array<std::pair<std::string_view, UINT>, 17> kNames{{{"utf8", CP_UTF8},
                                                                      {"utf16", kUtf16Little},
                                                                      {"utf16le", kUtf16Little},
                                                                      {"utf16be", kUtf16Big},
                                                                      {"ascii", 20127},
                                                                      {"latin1", kIso8859 + 1},
                                                                      {"latin2", kIso8859 + 2},
                                                                      {"latin9", kIso8859 + 15},
                                                                      {"shiftjis", 932},
                                                                      {"sjis", 932},
                                                                      {"gbk", 936},
                                                                      {"gb2312", 936},
                                                                      {"gb18030", 54936},
                                                                      {"big5", 950},
                                                                      {"euckr", 949},
                                                                      {"eucjp", 20932},
                                                                      {"koi8r", 20866}}};
  constexpr std::array<std::pair<std::string_view, UINT>, 4> kFamilies{
      {{"windows", 0}, {"cp", 0}, {"ibm", 0}, {"iso8859", kIso8859}}};
  std::string name = lower_case(encoding);
  std::erase_if(name, [](char c) { return c == '-' || c == '_'; });
  for (const auto& [known, page] : kNames) {
    if (name == known) return page;
  }
  for (const auto& [family, first] : kFamilies) {
    const double number = name.starts_with(family) ? parse_number(name.substr(family.size())).value_or(0) : 0;
    if (number > 0 && number <= UINT16_MAX && IsValidCodePage(first + static_cast<UINT>(number)) != 0)
      return first + static_cast<UINT>(number);
  }
  return std::nullopt;
}

std::optional<std::string> from_utf16(std::string_view bytes, bool big_endian) {
  std::wstring units(bytes.size() / 2, L'\0');
  std::memcpy(units.data(), bytes.data(), 2 * units.size());
  if (big_endian || units.starts_with(L'\xFFFE')) std::ranges::transform(units, units.begin(), _byteswap_ushort);
  if (units.starts_with(L'\xFEFF')) units.erase(0, 1);
  if (!units.empty() && IS_HIGH_SURROGATE(units.back())) units.pop_back();
  std::string utf8 = win32::narrow(units);
  // Only a lone surrogate does not come back as it was.
  return win32::wide(utf8) == units ? std::optional(std::move(utf8)) : std::nullopt;
}

/// Whether a character may begin with these bytes, and need more.
bool is_cut_off(std::string_view end, UINT page) {
  const auto first = static_cast<unsigned char>(end.front());
  if (page == CP_UTF8) {
    const auto continues = [](unsigned char byte) { return byte >> 6U == 2; };
    const int length = first > 0xF4 ? 0 : first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : first >= 0xC2 ? 2 : 0;
    return length > std::ssize(end) && std::ranges::all_of(end.substr(1), continues);
  }
  CPINFO sizes{};
  return GetCPInfo(page, &sizes) != 0 && sizes.MaxCharSize > end.size() && first > 0x80;
}

}  // namespace

std::optional<std::string> to_utf8(std::string_view bytes, const std::string& encoding) {
  constexpr std::size_t kLongestCharacter = 4;
  const std::optional<UINT> page = code_page_of(encoding);
  if (!page) return std::nullopt;
  if (page == kUtf16Little || page == kUtf16Big) return from_utf16(bytes, page == kUtf16Big);
  std::wstring units(bytes.size(), L'\0');
  for (std::size_t cut = 0; cut < kLongestCharacter && cut <= bytes.size(); ++cut) {
    const std::string_view whole = bytes.substr(0, bytes.size() - cut);
    if (cut > 0 && !is_cut_off(bytes.substr(whole.size()), *page)) continue;
    const int count = MultiByteToWideChar(*page, MB_ERR_INVALID_CHARS, whole.data(), static_cast<int>(whole.size()),
                                          units.data(), static_cast<int>(units.size()));
    if (count > 0 || whole.empty()) return win32::narrow(std::wstring_view(units).substr(0, count));
  }
  return std::nullopt;
}

}  // namespace neckline
