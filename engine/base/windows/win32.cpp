#include "engine/base/windows/win32.h"

#include <cerrno>

namespace neckline::win32 {

std::wstring wide(std::string_view utf8) {
  std::wstring utf16(utf8.size(), L'\0');
  utf16.resize(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), static_cast<int>(utf8.size()), utf16.data(),
                                   static_cast<int>(utf16.size())));
  return utf16;
}

std::string narrow(std::wstring_view utf16) {
  std::string utf8(3 * utf16.size(), '\0');
  utf8.resize(WideCharToMultiByte(CP_UTF8, 0, utf16.data(), static_cast<int>(utf16.size()), utf8.data(),
                                  static_cast<int>(utf8.size()), nullptr, nullptr));
  return utf8;
}

std::wstring full_name(const wchar_t* path) {
  std::wstring name(GetFullPathNameW(path, 0, nullptr, nullptr), L'\0');
  name.resize(GetFullPathNameW(path, name.size(), name.data(), nullptr));
  return name;
}

int last_errno() {
  switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_NOT_READY:
      return ENOENT;
    case ERROR_DIRECTORY:
      return ENOTDIR;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_LOGON_FAILURE:
      return EACCES;
    case ERROR_WRITE_PROTECT:
      return EROFS;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
      return ENOSPC;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
      return EEXIST;
    default:
      return EIO;
  }
}

}  // namespace neckline::win32
