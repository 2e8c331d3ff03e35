#pragma once

// What `check` writes.

#include "apps/report/design.h"
#include "forming/part/check.h"

namespace neckline::report {

inline constexpr const char *kCheckFile = "check.json", *kCheckTable = "check.csv", *kCheckPage = "check.html";

struct CheckedPart {
  std::string name;
  std::vector<Design> designs;
  forming::Part part;
  forming::CheckLimits limits;
  forming::PartCheck check;
};

/// The verdict, followed by the reasons to treat it with care.
std::vector<std::string> findings_of(const CheckedPart& checked);
Table worst_table(const CheckedPart& checked, std::size_t rows);
std::string check_json(const CheckedPart& checked);
std::string check_csv(const CheckedPart& checked);
std::string check_html(const CheckedPart& checked);

}  // namespace neckline::report
