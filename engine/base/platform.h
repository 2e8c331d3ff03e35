#pragma once

// With terminal.h, all that is particular to the operating system. Each has its own folder of sources.
// Text is UTF-8 on both, and so is `path::string()`.

#include <filesystem>
#include <optional>
#include <string>

namespace neckline {

/// Cores that this process may run on.
int usable_cores();

/// The running program's own file.
std::filesystem::path executable_path();

/// Waits until the file's bytes are on the disk. Returns false if they could not be stored.
[[nodiscard]] bool sync_to_disk(const std::filesystem::path& file);

/// From the root, and without "." or "..". The standard library's `absolute` and `lexically_normal` would lose the
/// server of a Windows share.
std::filesystem::path full_path(const std::filesystem::path& path);

/// Renames in one step, over any file that is there. It waits a few seconds for a virus scanner to let go.
[[nodiscard]] std::error_code move_into_place(const std::filesystem::path& from, const std::filesystem::path& to);

/// Whether another program keeps the file from being replaced or removed, after the same wait. Never on Linux.
bool is_held_open(const std::filesystem::path& file);

/// Whether another program keeps the file from being read just now. Never on Linux.
bool is_locked(const std::filesystem::path& file);

/// Nothing if the encoding is unknown, or the bytes are not in it. A character that is cut off at the end is
/// dropped.
std::optional<std::string> to_utf8(std::string_view bytes, const std::string& encoding);

/// Asks for large pages, which spare the processor most of its address translation. It may be ignored.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// Has the allocator keep freed memory, since each stage asks for the same large blocks again. For a program to
/// call.
void keep_freed_memory();

/// Loads a shared library for good. Gives the loader's message if that fails, else nothing.
[[nodiscard]] std::string load_library(const std::filesystem::path& library);

/// Null unless `library` is loaded and has that symbol.
void* find_symbol(const std::filesystem::path& library, const char* name);

/// The file that a loaded library's symbol came from; empty for null.
std::filesystem::path library_holding(const void* symbol);

}  // namespace neckline
