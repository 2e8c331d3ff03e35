#include "apps/job/common_options.h"
#include "engine/base/platform.h"

namespace {

// Found as the library is loaded, since its path may be relative to a working folder that changes.
const std::filesystem::path library_file = [] {
  std::error_code unknown;
  return std::filesystem::canonical(
      neckline::library_holding(reinterpret_cast<const void*>(&neckline::job::own_file)), unknown);
}();

}  // namespace

std::filesystem::path neckline::job::own_file() { return library_file; }
