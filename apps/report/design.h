#pragma once

// From stored results, or tables, to the curve that a card holds or a part is checked against.

#include "apps/report/diagram.h"
#include "apps/report/markup.h"
#include "apps/report/stored_result.h"
#include "forming/flc/design_curve.h"

namespace neckline::report {

struct CurveChoice {
  /// If this is empty, the certificate's method is used.
  std::string method;
  std::optional<double> quantile;
  forming::Surface surface = forming::Surface::outer;
  bool accept_gaps = false, mix_materials = false;
  /// "omit" leaves out the specimens that cracked without a neck. "include" is the default.
  std::optional<std::string> fractures;
  /// The lower curve instead of the means; these settings may change the result's own share and confidence.
  std::optional<io::Settings> lower;
  forming::DesignOptions options;
};

/// One campaign's curve, ready to design with.
struct Design {
  /// `source` is the method, or its quantile.
  std::string name, material, source, sheet;
  /// NaN if it is not known.
  double thickness_mm = NAN;
  bool simulated = false;
  forming::Curve measured, points;
  /// `remarks` say what the curve is and what was done to it. `cautions` are the remarks that are warnings.
  std::vector<std::string> remarks, cautions;
};

/// Throws `Error` if the curve is not fit for design. The message names all the reasons at once.
Design design_of(const StoredResult& result, const CurveChoice& choice);
/// The safest curve that a result or a table supports: the minimum of its measured and its flat-sheet lower curve.
/// `strain` is as for `read_reference`.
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
