#pragma once

#include "apps/cli/job.h"

namespace neckline::cli {

/// Names on standard error what was left out although it looks like a test. Returns whether there is any.
bool complain_of_missed(const forming::Campaign& campaign);

/// Makes `command` a job that needs an output folder, shows its progress and prints its tables.
void define_job(Command& command, void (*add_flags)(Command&, JobOptions&));

}  // namespace neckline::cli
