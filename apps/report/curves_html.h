#pragma once

// The page of several campaigns.

#include "apps/report/design.h"

namespace neckline::report {

std::string curves_html(const std::vector<Design>& given, const forming::Curve& envelope);

}  // namespace neckline::report
