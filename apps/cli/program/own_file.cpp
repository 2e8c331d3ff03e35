#include "apps/job/common_options.h"
#include "engine/base/platform.h"

std::filesystem::path neckline::job::own_file() { return executable_path(); }
