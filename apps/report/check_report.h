#pragma once

// What `check` writes.

#include "apps/report/design.h"
#include "apps/report/json.h"
#include "forming/part/part.h"

namespace neckline::report {

inline constexpr const char *kCheckFile = "check.json", *kCheckTable = "check.csv", *kCheckPage = "check.html",
                            *kCheckMesh = "check.vtk";

struct CheckedPart {
  std::string name;
  std::vector<Design> designs;
  forming::CheckLimits limits;
  forming::Part part;
};

/// The verdict, followed by the reasons to treat it with care.
std::vector<std::string> findings_of(const CheckedPart& checked);
/// The first hot spots, or the worst points if there are none.
Table worst_table(const CheckedPart& checked, std::size_t rows);
/// For the terminal.
std::string summary_of(const CheckedPart& checked);

/// With blanks between them.
std::string flags_of(const forming::Part::Point& point);
/// In % of the initial thickness.
inline float thinning_percent(const forming::Part::Point& point) { return -100 * std::expm1(-point.thinning); }

std::string check_json(const CheckedPart& checked);
void write_check_csv(const forming::Part& part, std::ostream& file);
void write_check_vtk(const forming::Part& part, std::ostream& file);
std::string check_html(const CheckedPart& checked);
/// The part's shape and colours for the page, of a bounded size. Null without positions.
Json part_view(const forming::Part& part);

}  // namespace neckline::report
