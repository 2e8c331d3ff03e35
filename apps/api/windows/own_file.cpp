#include "apps/cli/common_options.h"
#include "engine/base/platform.h"

std::filesystem::path neckline::cli::own_file() {
  return library_holding(reinterpret_cast<const void*>(&own_file));
}
