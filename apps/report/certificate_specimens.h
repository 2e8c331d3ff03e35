#pragma once

#include "apps/report/language.h"
#include "apps/report/report.h"

namespace neckline::report {

/// The certificate's table of all specimens, with their limits by `methods`, and what was left out or set by hand.
std::string specimens_table(const Results& results, const Context& context, const std::vector<std::string>& methods,
                            const Language& say);

}  // namespace neckline::report
