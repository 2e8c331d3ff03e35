// The calls by which the C++ library and HDF5 reach files. The linker sends each here (see cmake/windows.cmake), so
// that `std::filesystem` and the streams, wherever they are used,
// - take names in UTF-8;
// - take paths of over 260 characters, with no setting that needs an administrator;
// - give the present size of a file that is being written, and not the one that its folder last noted;
// - let another program rename or remove a file while it is being read.

#include <dirent.h>
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <locale>
#include <memory>
#include <utility>

#include "engine/base/windows/win32.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names

/// `function` takes the place of `name`, which a DLL has, and which stays within reach as `__real___imp_name`.
#define NECKLINE_REPLACE(name, function)          \
  extern "C" {                                    \
  decltype(name)* __wrap___imp_##name = function; \
  }
#define NECKLINE_ORIGINAL(name) extern "C" decltype(name)* __real___imp_##name;

NECKLINE_ORIGINAL(CreateFileW)
NECKLINE_ORIGINAL(DeleteFileW)
NECKLINE_ORIGINAL(MoveFileExW)
NECKLINE_ORIGINAL(RemoveDirectoryW)
NECKLINE_ORIGINAL(_wfopen)
NECKLINE_ORIGINAL(_wopen)

namespace neckline::win32 {
namespace {

/// In the form to which no limit of length applies.
std::wstring unlimited(const wchar_t* path) {
  std::wstring name = full_name(path);
  if (name.empty() || name.starts_with(LR"(\\?\)") || name.starts_with(LR"(\\.\)")) return name;
  return name.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + name.substr(1) : LR"(\\?\)" + name;
}

template <class Result>
Result failure(Result result) {
  errno = last_errno();
  return result;
}

HANDLE create_file(LPCWSTR path, DWORD access, DWORD sharing, LPSECURITY_ATTRIBUTES security, DWORD creation,
                   DWORD flags, HANDLE like) {
  return __real___imp_CreateFileW(unlimited(path).c_str(), access, sharing, security, creation, flags, like);
}

BOOL delete_file(LPCWSTR path) { return __real___imp_DeleteFileW(unlimited(path).c_str()); }

BOOL remove_folder(LPCWSTR path) { return __real___imp_RemoveDirectoryW(unlimited(path).c_str()); }

BOOL move_file(LPCWSTR from, LPCWSTR to, DWORD flags) {
  return __real___imp_MoveFileExW(unlimited(from).c_str(), unlimited(to).c_str(), flags);
}

int make_folder(const wchar_t* path) {
  return CreateDirectoryW(unlimited(path).c_str(), nullptr) != 0 ? 0 : failure(-1);
}

/// Files are only ever created to be written.
int open_descriptor(const wchar_t* path, int flags, ...) {
  return __real___imp__wopen(unlimited(path).c_str(), flags, _S_IREAD | _S_IWRITE);
}

FILE* open_stream(const wchar_t* path, const wchar_t* mode) {
  if (std::wstring_view(mode) != L"rb") return __real___imp__wfopen(unlimited(path).c_str(), mode);
  HANDLE file = create_file(path, GENERIC_READ, kShareAll, nullptr, OPEN_EXISTING, 0, nullptr);
  if (file == INVALID_HANDLE_VALUE) return failure(nullptr);
  return _fdopen(_open_osfhandle(reinterpret_cast<std::intptr_t>(file), _O_RDONLY), "rb");
}

int status_of(const wchar_t* path, struct _stat64* status) {
  constexpr std::int64_t kTicksPerSecond = 10'000'000, kSecondsBefore1970 = 11'644'473'600;
  const auto joined = [](DWORD high, DWORD low) { return std::int64_t{high} << 32U | low; };
  // Asking for no access succeeds even where another program has locked the file.
  const File file(path, 0);
  if (!file) return failure(-1);
  *status = {.st_mode = _S_IFCHR};
  BY_HANDLE_FILE_INFORMATION facts{};
  if (GetFileType(file.handle()) != FILE_TYPE_DISK) return 0;
  if (GetFileInformationByHandle(file.handle(), &facts) == 0) return failure(-1);
  const auto has = [&](DWORD attribute) { return (facts.dwFileAttributes & attribute) != 0; };
  status->st_mode = (has(FILE_ATTRIBUTE_DIRECTORY) ? _S_IFDIR : _S_IFREG) | _S_IREAD |
                    (has(FILE_ATTRIBUTE_READONLY) ? 0 : _S_IWRITE);
  status->st_size = joined(facts.nFileSizeHigh, facts.nFileSizeLow);
  status->st_mtime =
      joined(facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime) / kTicksPerSecond -
      kSecondsBefore1970;
  return 0;
}

struct Listing {
  HANDLE search;
  WIN32_FIND_DATAW found;
  bool begun;
  _wdirent entry;
};

}  // namespace

NECKLINE_REPLACE(CreateFileW, create_file)
NECKLINE_REPLACE(DeleteFileW, delete_file)
NECKLINE_REPLACE(MoveFileExW, move_file)
NECKLINE_REPLACE(RemoveDirectoryW, remove_folder)
NECKLINE_REPLACE(_wfopen, open_stream)
NECKLINE_REPLACE(_wmkdir, make_folder)
NECKLINE_REPLACE(_wopen, open_descriptor)
NECKLINE_REPLACE(_wstat64, status_of)

// `std::codecvt<wchar_t, char>::do_in`. GCC 12.2 gives a path's string as UTF-8, but reads one with this, as
// Latin-1.
extern "C" std::codecvt_base::result __wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_(
    const void*, std::mbstate_t&, const char* from, const char* from_end, const char*& from_next, wchar_t* to,
    wchar_t* to_end, wchar_t*& to_next) {
  const std::wstring units = wide({from, from_end});
  const bool fits = std::ssize(units) <= to_end - to;
  from_next = fits ? from_end : from;
  to_next = fits ? std::ranges::copy(units, to).out : to;
  return fits ? std::codecvt_base::ok : std::codecvt_base::partial;
}

// These are MinGW's own.

extern "C" FILE* __wrap_fopen64(const char* path, const char* mode) {
  return open_stream(wide(path).c_str(), wide(mode).c_str());
}

extern "C" void* __wrap__wopendir(const wchar_t* path) {
  struct _stat64 status{};
  if (status_of(path, &status) != 0) return nullptr;
  if (!S_ISDIR(status.st_mode)) {
    errno = ENOTDIR;
    return nullptr;
  }
  std::wstring pattern = unlimited(path);
  pattern += pattern.ends_with(L'\\') ? L"*" : L"\\*";
  auto listing = std::make_unique<Listing>();
  listing->search = FindFirstFileW(pattern.c_str(), &listing->found);
  return listing->search == INVALID_HANDLE_VALUE ? failure(nullptr) : listing.release();
}

extern "C" _wdirent* __wrap__wreaddir(void* opened) {
  Listing& listing = *static_cast<Listing*>(opened);
  if (std::exchange(listing.begun, true) && FindNextFileW(listing.search, &listing.found) == 0)
    return GetLastError() == ERROR_NO_MORE_FILES ? nullptr : failure(nullptr);
  static_assert(sizeof listing.entry.d_name == sizeof listing.found.cFileName);
  std::ranges::copy(listing.found.cFileName, listing.entry.d_name);
  return &listing.entry;
}

extern "C" int __wrap__wclosedir(void* opened) {
  const std::unique_ptr<Listing> listing(static_cast<Listing*>(opened));
  return FindClose(listing->search) != 0 ? 0 : failure(-1);
}

}  // namespace neckline::win32

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
