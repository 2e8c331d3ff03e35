#include "engine/base/terminal.h"

#include <algorithm>
#include <array>
#include <iostream>
#include <sstream>

#include "engine/base/platform.h"
#include "engine/base/windows/win32.h"

namespace neckline {
namespace {

/// Unlike `isatty`, it does not take NUL for one.
bool is_console(DWORD stream) {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(stream), &mode) != 0;
}

/// Gives a console UTF-16, whatever its code page, and a file or a pipe the bytes as they are.
class StandardStream : public std::stringbuf {
 public:
  explicit StandardStream(DWORD stream) : stream_(stream) {}

 private:
  int sync() override {
    const std::string bytes = str();
    str("");
    if (bytes.empty()) return 0;
    DWORD written = 0;
    if (!is_console(stream_))
      return WriteFile(GetStdHandle(stream_), bytes.data(), bytes.size(), &written, nullptr) != 0 ? 0 : -1;
    const std::wstring units = win32::wide(bytes);
    return WriteConsoleW(GetStdHandle(stream_), units.data(), units.size(), &written, nullptr) != 0 ? 0 : -1;
  }

  DWORD stream_;
};

}  // namespace

std::vector<std::string> start_program(int, char**) {
  // Never freed, since the streams are flushed after all else has ended.
  std::cout.rdbuf(new StandardStream(STD_OUTPUT_HANDLE));
  std::cerr.rdbuf(new StandardStream(STD_ERROR_HANDLE));
  // Those of `main` have lost all that is not in the system's code page.
  int count = 0;
  wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (int word = 1; word < count; ++word) arguments.push_back(win32::narrow(words[word]));
  LocalFree(static_cast<void*>(words));
  return arguments;
}

bool stderr_is_terminal() { return is_console(STD_ERROR_HANDLE); }

bool is_interactive() {
  return is_console(STD_INPUT_HANDLE) && is_console(STD_OUTPUT_HANDLE) && stderr_is_terminal();
}

bool has_own_window() {
  DWORD first = 0;
  return is_interactive() && GetConsoleProcessList(&first, 1) == 1;
}

std::optional<std::string> read_line() {
  constexpr wchar_t kControlZ = 0x1A;
  std::wstring line;
  while (!line.ends_with(L'\n')) {
    std::array<wchar_t, 1024> part{};
    DWORD count = 0;
    if (ReadConsoleW(GetStdHandle(STD_INPUT_HANDLE), part.data(), part.size(), &count, nullptr) == 0 || count == 0)
      return std::nullopt;
    line.append(part.data(), count);
  }
  if (line.starts_with(kControlZ)) return std::nullopt;
  return win32::narrow(line.substr(0, line.find_first_of(L"\r\n")));
}

void open_for_user(const std::filesystem::path& file) {
  const std::filesystem::path name = full_path(file);
  // The handler of a file type may need COM.
  const bool has_com = SUCCEEDED(CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE));
  // The program may end at once, so the shell must have done its part by then.
  SHELLEXECUTEINFOW request{.cbSize = sizeof request,
                            .fMask = SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
                            .lpFile = name.c_str(),
                            .nShow = SW_SHOWNORMAL};
  ShellExecuteExW(&request);
  if (has_com) CoUninitialize();
}

std::string shell_word(const std::string& word) {
  const auto plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view(R"(-_./,\:)").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  const std::wstring units = win32::wide(word);
  // Double quotes serve both cmd and PowerShell, but for these. PowerShell also takes typographic quotes as its
  // own.
  if (units.find_first_of(L"\"$`%!\u201C\u201D\u201E") == std::wstring::npos && !word.ends_with('\\'))
    return '"' + word + '"';
  std::wstring quoted = L"'";
  for (const wchar_t c : units) quoted.append(c == L'\'' || (c >= L'\u2018' && c <= L'\u201B') ? 2 : 1, c);
  return win32::narrow(quoted + L'\'');
}

}  // namespace neckline
