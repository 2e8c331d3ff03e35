#include "engine/base/platform.h"

#include <bit>
#include <cerrno>

#include "engine/base/windows/win32.h"

namespace neckline {
namespace {

/// Virus scanners and indexers open each new file for a moment. Gives the last error of `attempt`, or 0.
template <class Attempt>
DWORD patiently(const Attempt& attempt) {
  constexpr int kTries = 60, kPauseMs = 50;
  for (int tries = 1; !attempt(); ++tries) {
    const DWORD error = GetLastError();
    // Renaming over an open file is called a lack of access.
    if (tries == kTries || (error != ERROR_SHARING_VIOLATION && error != ERROR_ACCESS_DENIED)) return error;
    Sleep(kPauseMs);
  }
  return 0;
}

bool is_refused_for_sharing(const std::filesystem::path& file, DWORD access, DWORD sharing) {
  const win32::File opened(file.c_str(), access, sharing);
  return !opened && GetLastError() == ERROR_SHARING_VIOLATION;
}

bool is_read_only(const std::filesystem::path& file) {
  const win32::File opened(file.c_str(), FILE_READ_ATTRIBUTES);
  BY_HANDLE_FILE_INFORMATION about{};
  return opened && GetFileInformationByHandle(opened.handle(), &about) != 0 &&
         (about.dwFileAttributes & FILE_ATTRIBUTE_READONLY) != 0;
}

std::filesystem::path file_of(HMODULE module) {
  std::wstring name(UNICODE_STRING_MAX_CHARS, L'\0');
  name.resize(GetModuleFileNameW(module, name.data(), name.size()));
  return name;
}

}  // namespace

int usable_cores() {
  DWORD_PTR own = 0, all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
  // The mask is empty where the process spans several groups of 64.
  return own != 0 ? std::popcount(own) : static_cast<int>(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
}

std::filesystem::path executable_path() { return file_of(nullptr); }

bool sync_to_disk(const std::filesystem::path& file) {
  const auto flush = [&] {
    const win32::File opened(file.c_str(), GENERIC_WRITE);
    return opened && FlushFileBuffers(opened.handle()) != 0;
  };
  if (patiently(flush) == 0) return true;
  errno = win32::last_errno();
  return false;
}

std::filesystem::path full_path(const std::filesystem::path& path) { return win32::full_name(path.c_str()); }

std::error_code move_into_place(const std::filesystem::path& from, const std::filesystem::path& to) {
  const auto move = [&] { return MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) != 0; };
  return patiently(move) == 0 ? std::error_code() : std::error_code(win32::last_errno(), std::generic_category());
}

bool is_held_open(const std::filesystem::path& file) {
  std::error_code absent;
  // A folder is open wherever Explorer shows it.
  return std::filesystem::is_regular_file(file, absent) &&
         (is_read_only(file) || patiently([&] { return !is_refused_for_sharing(file, DELETE, 0); }) != 0);
}

bool is_locked(const std::filesystem::path& file) {
  return is_refused_for_sharing(file, GENERIC_READ, win32::kShareAll);
}

// Large pages need a privilege that only an administrator can grant.
void prefer_huge_pages(void*, std::size_t) {}

void keep_freed_memory() {}

std::string load_library(const std::filesystem::path& library) {
  if (LoadLibraryW(full_path(library).c_str()) != nullptr) return "";
  return std::generic_category().message(win32::last_errno());
}

void* find_symbol(const std::filesystem::path& library, const char* name) {
  HMODULE module = GetModuleHandleW(library.c_str());
  return module != nullptr ? reinterpret_cast<void*>(GetProcAddress(module, name)) : nullptr;
}

std::filesystem::path library_holding(const void* symbol) {
  constexpr DWORD kByAddress =
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
  HMODULE module = nullptr;
  const bool found =
      symbol != nullptr && GetModuleHandleExW(kByAddress, static_cast<LPCWSTR>(symbol), &module) != 0;
  return found ? file_of(module) : "";
}

}  // namespace neckline
