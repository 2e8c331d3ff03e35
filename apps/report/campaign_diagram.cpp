#include "apps/report/campaign_diagram.h"

#include <algorithm>

#include "apps/report/method_styles.h"
#include "apps/report/report.h"
#include "engine/base/text.h"
#include "forming/flc/gaps.h"

namespace neckline::report {
namespace {

using forming::Curve;
using forming::CurvePoint;

std::string dot(const char* colour, double radius, bool filled) {
  return text(R"(<circle r="{}" stroke="{}" fill="{}"/>)", radius, colour, filled ? colour : "none");
}

void add_confidence(Diagram& diagram, const forming::CurveSet& set, const Language& say) {
  const std::string paint = text(R"(fill="{}" fill-opacity="0.14")", style_of(set.method).colour);
  const auto shifted = [](const CurvePoint& point, int side) {
    return CurvePoint{"", point.major + side * point.confidence, point.minor};
  };
  std::string band;
  for (std::size_t i = 1; i < set.points.size() && !std::isnan(set.points[i].confidence); ++i) {
    const CurvePoint &left = set.points[i - 1], &right = set.points[i];
    if (!has_gap_between(set.notices, left, right))
      band += diagram.line({shifted(left, -1), shifted(right, -1), shifted(right, 1), shifted(left, 1)}, paint);
  }
  diagram.add({"confidence", say("95 % confidence of the mean", "95-%-Vertrauensbereich des Mittelwerts"),
               text(R"(<path d="M-13 -5h26v10h-26z" {}/>)", paint), band});
}

}  // namespace

Diagram campaign_diagram(const forming::CampaignSummary& summary, const forming::CurveSet& chosen,
                         const std::vector<const forming::CurveSet*>& others, const Language& say,
                         bool engineering) {
  Curve fitted, necks, cracks;
  for (const Curve* curve : {&chosen.counted, &chosen.uncounted, &chosen.lower})
    std::ranges::copy(*curve, std::back_inserter(fitted));
  for (const forming::CurveSet* other : others) {
    if (forming::method_named(other->method).main) std::ranges::copy(other->points, std::back_inserter(fitted));
  }
  for (const CurvePoint& point : chosen.points) (point.cracked > 0 ? cracks : necks).push_back(point);

  Diagram diagram(fitted, say, engineering);
  const MethodStyle& style = style_of(chosen.method);
  const forming::Notices& gaps = chosen.notices;
  diagram.add_line("curve " + chosen.method, style.title(say), chosen.points, pen(style.colour, 2.4), gaps,
                   diagram.marks(necks, dot(style.colour, 3.6, true)) + diagram.names(chosen.points, style.colour));
  for (const forming::CurveSet* other : others) {
    const MethodStyle& own = style_of(other->method);
    diagram.add_line(other->method, own.title(say), other->points, pen(own.colour, 1.3, own.dashes), other->notices,
                     diagram.marks(other->points, dot(own.colour, 2, true)));
  }
  diagram.add_marks("fractures", say("Crack without a neck", "Riss ohne Einschnürung"), cracks,
                    text(R"(<path d="M-6 -6l12 12m0 -12l-12 12" {}/>)", pen("#222", 1.8)));
  diagram.add_marks("specimens", say("One specimen", "Einzelne Probe"), chosen.counted,
                    dot(style.colour, 2.2, false));
  diagram.add_marks("uncounted", say("A specimen that is not counted", "Nicht gewertete Probe"), chosen.uncounted,
                    text(R"(<path d="M0 -4l4 7h-8z" {}/>)", pen("#c00", 1.3)));
  diagram.add_line(
      "lower",
      text("{} ({} %, {} {} %)", say("Lower curve", "Untere Kurve"),
           say.shortest(100 * summary.record.tolerance_bound.share), say("confidence", "Vertrauensniveau"),
           say.shortest(100 * summary.record.tolerance_bound.confidence)),
      chosen.lower, pen(style.colour, 1.3, "7 3 1 3"), gaps);
  diagram.add_line("mid_surface", say("Mid-surface", "Mittelfläche"), chosen.mid_surface,
                   pen("#6a3d9a", 1.3, "3 2"), gaps);
  diagram.add_line("flat_sheet", say("Flat sheet", "Ebenes Blech"), chosen.flat_sheet, pen("#c2188b", 1.6, "9 3"),
                   gaps);
  diagram.add_line("smooth",
                   chosen.mid_surface.empty() ? say("Smooth curve", "Ausgleichskurve")
                                              : say("Smooth curve, mid-surface", "Ausgleichskurve, Mittelfläche"),
                   chosen.smooth, pen("#6a3d9a", 1.8), gaps);
  if (summary.comparison)
    diagram.add_line("comparison", say("Reference", "Referenz"), summary.comparison->reference,
                     pen("#b8860b", 2, "6 3"));
  diagram.add_line("keeler_brazier",
                   say("Estimate after Keeler and Brazier", "Abschätzung nach Keeler und Brazier"), summary.steel,
                   pen("#bbb", 1.6));
  add_confidence(diagram, chosen, say);
  return diagram;
}

std::string diagram_svg(const Results& results, const Context& context) {
  const forming::CampaignSummary& summary = context.summary;
  std::vector<const forming::CurveSet*> others;
  for (const forming::CurveSet& set : summary.sets) {
    // If the user has picked methods by name, all of them are shown.
    if (set.method != summary.method &&
        (summary.sets.size() < forming::all_methods().size() || forming::method_named(set.method).main))
      others.push_back(&set);
  }
  std::string title = "Forming limit curve";
  if (const forming::SpecimenResult* any = first_evaluated(results)) {
    if (!any->material.empty()) title += " of " + any->material;
    if (!std::isnan(any->thickness_mm)) title += text(", {:g} mm", any->thickness_mm);
    if (any->simulated) title += " (simulated)";
  }
  return campaign_diagram(summary, summary.certified(), others, {}).svg(true, title);
}

}  // namespace neckline::report
