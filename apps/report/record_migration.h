#pragma once

// Results up to release 0.2.0 hold sentences where a record has codes. All that is particular to them is here.

#include "apps/report/json.h"
#include "forming/flc/comparison.h"

namespace neckline::report {

/// `campaign` holds what today's keys of `result` give, with its specimens in the same order.
void complete_from_words(const Json& result, forming::CampaignRecord& campaign);

/// Those releases took several points of one test for repeats, and could accept a batch on too little evidence.
void revise_earlier_verdict(const forming::CampaignRecord& campaign, forming::Comparison& comparison);

}  // namespace neckline::report
