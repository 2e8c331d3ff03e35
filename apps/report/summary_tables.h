#pragma once

// A campaign's summary as tables, which the terminal, the report and the certificate all show.

#include "apps/report/language.h"
#include "apps/report/markup.h"
#include "forming/flc/summary.h"

namespace neckline::report {

/// One row: the method, the lowest point, FLC0 and the number of specimens.
Table headline_table(const forming::CurveSet& set, const Language& say);
/// With the points of `beside` in further columns.
Table curve_table(const forming::CurveSet& set, const Language& say, const forming::CurveSet* beside = nullptr);
Table comparison_table(const forming::Comparison& comparison, const Language& say);

}  // namespace neckline::report
