#pragma once

#include "apps/cli/command.h"
#include "apps/job/job.h"

namespace neckline::cli {

/// Names on standard error what was left out although it looks like a test. Returns whether there is any.
bool complain_of_missed(const forming::Campaign& campaign);

}  // namespace neckline::cli
