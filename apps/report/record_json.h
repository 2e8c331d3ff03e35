#pragma once

// The one mapping between records and result.json. The file holds more, for its readers.

#include "apps/report/json.h"
#include "forming/flc/comparison.h"

namespace neckline::report {

/// The keys of a result, and of each of its specimens, that hold the record.
Json record_json(const forming::CampaignRecord& campaign);
/// Reads the results of every release. Throws `Json::exception`, or `InputError` without the name of the file.
forming::CampaignRecord record_in(const Json& result);

Json comparison_json(const forming::Comparison& comparison);
forming::Comparison comparison_in(const Json& json);

/// The other way round from `curve_json`.
forming::Curve curve_in(const Json& points);

}  // namespace neckline::report
