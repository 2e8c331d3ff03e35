#include "engine/base/platform.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <iconv.h>
#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

namespace neckline {

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::filesystem::path executable_path() { return std::filesystem::read_symlink("/proc/self/exe"); }

bool sync_to_disk(const std::filesystem::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool stored = fsync(descriptor) == 0;
  return close(descriptor) == 0 && stored;
}

std::filesystem::path full_path(const std::filesystem::path& path) {
  return std::filesystem::absolute(path).lexically_normal();
}

std::error_code move_into_place(const std::filesystem::path& from, const std::filesystem::path& to) {
  std::error_code error;
  std::filesystem::rename(from, to, error);
  return error;
}

bool is_held_open(const std::filesystem::path&) { return false; }

bool is_locked(const std::filesystem::path&) { return false; }

std::optional<std::string> to_utf8(std::string_view bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string converted(3 * bytes.size(), '\0');
  char *from = const_cast<char*>(bytes.data()), *to = converted.data();
  std::size_t left = bytes.size(), room = converted.size();
  const bool done = iconv(converter, &from, &left, &to, &room) != static_cast<std::size_t>(-1) || errno == EINVAL;
  iconv_close(converter);
  converted.resize(converted.size() - room);
  return done ? std::optional(std::move(converted)) : std::nullopt;
}

void prefer_huge_pages(void* memory, std::size_t bytes) { madvise(memory, bytes, MADV_HUGEPAGE); }

void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

std::string load_library(const std::filesystem::path& library) {
  return dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL) != nullptr ? "" : dlerror();
}

void* find_symbol(const std::filesystem::path& library, const char* name) {
  void* const handle = dlopen(library.c_str(), RTLD_NOW | RTLD_NOLOAD);
  return handle != nullptr ? dlsym(handle, name) : nullptr;
}

std::filesystem::path library_holding(const void* symbol) {
  Dl_info found{};
  return dladdr(symbol, &found) != 0 ? found.dli_fname : "";
}

}  // namespace neckline
