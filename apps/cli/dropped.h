#pragma once

#include "apps/cli/command.h"

namespace neckline::cli {

/// `neckline FOLDER [FLAGS]`, which is also how a dropped folder arrives: `flc` or `onset`, whichever fits. At a
/// terminal it first asks for what is missing, and in the end opens the report.
Exit evaluate_dropped(const std::vector<std::string>& arguments);

/// Explains how to use the program, in the window that a double click has opened.
Exit explain_dropping();

}  // namespace neckline::cli
