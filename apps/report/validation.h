#pragma once

#include "apps/report/json.h"
#include "apps/report/report.h"
#include "forming/study/validation.h"

namespace neckline::report {

Json json_of(const forming::TruthScore& score);

/// In Markdown.
std::string validation_tables(const std::vector<forming::Trial>& trials, const std::vector<std::string>& methods);
std::string validation_json(const std::vector<forming::Trial>& trials, const std::vector<std::string>& methods,
                            const Provenance& provenance);

}  // namespace neckline::report
