#pragma once

// Results up to release 0.2.0 hold sentences where a record has codes. All that is particular to them is here.

#include "apps/report/json.h"
#include "forming/flc/record.h"

namespace neckline::report {

/// `campaign` holds what today's keys of `result` give, with its specimens in the same order.
void complete_from_words(const Json& result, forming::CampaignRecord& campaign);

}  // namespace neckline::report
