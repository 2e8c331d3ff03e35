#pragma once

// From stored results, or tables, to the curve that a card holds or a part is checked against.

#include "apps/report/diagram.h"
#include "apps/report/markup.h"
#include "apps/report/stored_result.h"
#include "forming/flc/design_curve.h"

namespace neckline::report {

struct CurveChoice {
  /// Empty for the one that a result certifies.
  std::string method;
  std::optional<double> quantile;
  forming::Surface surface = forming::Surface::outer;
  bool accept_gaps = false, mix_materials = false;
  /// "omit" leaves out the specimens that cracked without a neck; "include" is as without it.
  std::optional<std::string> fractures;
  /// The lower curve instead of the means; these settings may change the result's own share and confidence.
  std::optional<io::Settings> lower;
  forming::DesignOptions options;
};

/// One campaign's curve, ready to design with.
struct Design {
  /// `source` is the method, or its quantile.
  std::string name, material, source, sheet;
  bool simulated = false;
  forming::Curve measured, points;
  /// Sentences on what it is and what was done to it; and those of them that speak against it.
  std::vector<std::string> remarks, cautions;
};

/// Throws `Error`, which names all that is lacking at once, if the curve is not fit to design with.
Design design_of(const StoredResult& result, const CurveChoice& choice);
/// The safest that a result or a table supports: of its lower curves, measured and on a flat sheet, whichever is
/// lower. `strain` is as for `read_reference`.
Design safest_design(const io::Path& source, CurveChoice choice, const std::optional<std::string>& strain);

/// Throws `Error` for different materials, unless they may be mixed.
forming::Curve envelope_of(const std::vector<Design>& designs, bool mix_materials);

Table designs_table(const std::vector<Design>& designs);
/// Each one's measured curve, under their `envelope`. The axes also fit `more`.
Diagram designs_diagram(const std::vector<Design>& designs, const forming::Curve& envelope,
                        forming::Curve more = {});
/// Their remarks, as HTML.
std::string designs_remarks(const std::vector<Design>& designs);

}  // namespace neckline::report
