#include "apps/cli/common_options.h"
#include "engine/base/platform.h"

std::filesystem::path neckline::cli::own_file() { return executable_path(); }
