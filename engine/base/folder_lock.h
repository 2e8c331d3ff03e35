#pragma once

#include <filesystem>
#include <memory>

namespace neckline {

/// Waits until no other process or thread holds the folder, and holds it as long as the result lives. The system
/// releases it if the process is killed. Null if the file system has no locks.
[[nodiscard]] std::shared_ptr<void> lock_folder(const std::filesystem::path& folder);

}  // namespace neckline
