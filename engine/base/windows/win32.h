#pragma once

// The Windows API, and what the files of this folder share.

#include <windows.h>

#include <string>
#include <string_view>

namespace neckline::win32 {

/// What is not valid in the one encoding becomes U+FFFD in the other.
std::wstring wide(std::string_view utf8);
std::string narrow(std::wstring_view utf16);

/// From the drive or the server, with backslashes, and without "." or "..". Empty if it is no path.
std::wstring full_name(const wchar_t* path);

inline constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// A file or folder that exists. It is false if it could not be opened, and `GetLastError` then has the cause.
class File {
 public:
  File(const wchar_t* path, DWORD access, DWORD sharing = kShareAll)
      : handle_(CreateFileW(path, access, sharing, nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr)) {}
  ~File() {
    if (*this) CloseHandle(handle_);
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  explicit operator bool() const { return handle_ != INVALID_HANDLE_VALUE; }
  [[nodiscard]] HANDLE handle() const { return handle_; }

 private:
  HANDLE handle_;
};

/// The `errno` that says most nearly the same as `GetLastError`.
int last_errno();

}  // namespace neckline::win32
