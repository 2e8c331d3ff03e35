#pragma once

// From stored results, tables or cards to the curve that a card holds or a part is checked against, with its words.

#include "apps/report/diagram.h"
#include "apps/report/markup.h"
#include "apps/report/stored_result.h"
#include "forming/flc/design_curve.h"
#include "io/curve_table.h"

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
  io::CurveReading reading;
};

/// One campaign's curve, ready to design with.
struct Design {
  /// `source` is the method or its quantile, or else the kind of file. The last three may be empty.
  std::string name, material, source, sheet, batch, date, rolling_direction;
  /// NaN if it is not known.
  double thickness_mm = NAN;
  bool simulated = false;
  /// `points` is the lower envelope of `curves`.
  forming::Curve measured, points;
  forming::NamedCurves curves;
  /// Those that were accepted.
  forming::Notices gaps;
  /// `remarks` say what the curve is and what was done to it. `cautions` are the remarks that are warnings.
  std::vector<std::string> remarks, cautions;
};

/// Of a result, a table or a card. Throws `Error` if the curve is not fit for design, with all the reasons at once.
Design design_of(const io::Path& path, const CurveChoice& choice);
/// The safest curve that it supports: the minimum of its measured and its flat-sheet lower curve.
Design safest_design(const io::Path& path, CurveChoice choice);

/// Throws `Error` for different materials, unless they may be mixed.
forming::Curve envelope_of(const std::vector<Design>& designs, bool mix_materials);

Table designs_table(const std::vector<Design>& designs);
const char* campaign_colour(std::size_t index);
/// Each one's measured curve, under their `envelope`. The axes also fit `more`.
Diagram designs_diagram(const std::vector<Design>& designs, const forming::Curve& envelope,
                        forming::Curve more = {});
/// Their remarks, as HTML.
std::string designs_remarks(const std::vector<Design>& designs);

}  // namespace neckline::report
