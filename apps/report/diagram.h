#pragma once

#include "apps/report/language.h"
#include "apps/report/report.h"
#include "forming/flc/curve_set.h"

namespace neckline::report {

/// The forming limit diagram as SVG: all of the `chosen` method's curves, beside the means of the `others`.
std::string limit_diagram(const Results& results, const forming::CurveSet& chosen,
                          const std::vector<std::string>& others, const io::Settings& settings, const Language& say,
                          const std::string& title = {});

}  // namespace neckline::report
