#include "engine/base/folder_lock.h"

#include "engine/base/windows/win32.h"

namespace neckline {

std::shared_ptr<void> lock_folder(const std::filesystem::path& folder) {
  constexpr int kPauseMs = 50, kMostDenials = 20;
  const std::filesystem::path file = folder / ".neckline.lock";
  for (int denials = 0; denials < kMostDenials; Sleep(kPauseMs)) {
    HANDLE lock =
        CreateFileW(file.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, nullptr);
    if (lock != INVALID_HANDLE_VALUE) return {lock, CloseHandle};
    // While the last holder's file is being deleted, that is called a lack of access.
    if (GetLastError() != ERROR_SHARING_VIOLATION) ++denials;
  }
  return nullptr;
}

}  // namespace neckline
