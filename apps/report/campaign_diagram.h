#pragma once

#include "apps/report/diagram.h"
#include "forming/flc/summary.h"

namespace neckline::report {

/// All of the `chosen` method's curves, beside those of the `others`. The axes fit the main ones among them.
Diagram campaign_diagram(const forming::CampaignSummary& summary, const forming::CurveSet& chosen,
                         const std::vector<const forming::CurveSet*>& others, const Language& say,
                         bool engineering = false);

}  // namespace neckline::report
