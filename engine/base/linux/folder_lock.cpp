#include "engine/base/folder_lock.h"

#include <dirent.h>
#include <sys/file.h>

#include <cerrno>

namespace neckline {

std::shared_ptr<void> lock_folder(const std::filesystem::path& folder) {
  DIR* opened = opendir(folder.c_str());
  if (opened == nullptr) return nullptr;
  std::shared_ptr<DIR> lock(opened, closedir);
  while (flock(dirfd(opened), LOCK_EX) != 0) {
    if (errno != EINTR) return nullptr;
  }
  return lock;
}

}  // namespace neckline
