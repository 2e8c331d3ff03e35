#include "apps/report/summary_tables.h"

#include "apps/report/method_styles.h"
#include "engine/base/text.h"

namespace neckline::report {

using forming::CurvePoint;

Table headline_table(const forming::CurveSet& set, const Language& say) {
  const CurvePoint lowest = set.points.empty() ? CurvePoint{.major = NAN} : lowest_point(set.points);
  return {{{say("Method", "Methode"), say("Lowest point", "Tiefster Punkt"), say.plain ? "FLC0" : "FLC₀",
            say("Specimens in the curve", "Proben in der Kurve")},
           {style_of(set.method).title(say),
            say.figure(lowest.major) + (set.points.empty() ? "" : text(" ({})", lowest.geometry)),
            set.gaps().empty() ? say.figure(set.flc0()) : say("withheld", "entfällt"),
            std::to_string(specimens_in(set.points))}}};
}

Table curve_table(const forming::CurveSet& set, const Language& say, const forming::CurveSet* beside) {
  struct Column {
    std::string heading;
    forming::Curve curve;
    double CurvePoint::* value = &CurvePoint::major;
  };
  const forming::Curve other = beside != nullptr ? beside->points : forming::Curve();
  const char *major = say("Major", "φ1"), *minor = say("Minor", "φ2");
  const bool by_sections = beside != nullptr && beside->method == forming::kIso;
  std::vector<Column> columns{
      {major, set.points},
      {minor, set.points, &CurvePoint::minor},
      {say("Standard deviation", "Standardabw."), set.points, &CurvePoint::major_deviation},
      {say("Lower curve", "Untere Kurve"), set.lower},
      {say("Mid-surface, major", "Mittelfläche, φ1"), set.mid_surface},
      {say("Mid-surface, minor", "φ2"), set.mid_surface, &CurvePoint::minor},
      {say("Flat sheet, major", "Ebenes Blech, φ1"), set.flat_sheet},
      {say("Flat sheet, minor", "φ2"), set.flat_sheet, &CurvePoint::minor},
      {by_sections ? say("Cross-section method, major", "Schnittlinien, φ1")
                   : say("Other method, major", "Andere Methode, φ1"),
       other},
      {by_sections ? say("Cross-section method, minor", "Schnittlinien, φ2") : minor, other, &CurvePoint::minor}};
  std::erase_if(columns, [](const Column& column) { return column.curve.empty(); });
  Table table{{{say("Geometry", "Geometrie"), say("Specimens", "Proben")}}};
  for (const Column& column : columns) table.rows.front().push_back(column.heading);
  for (const CurvePoint& point : set.points) {
    std::vector<std::string> cells{point.geometry, std::to_string(point.specimens)};
    if (point.cracked > 0)
      cells.back() += text(" ({} {})", point.cracked, say("without a neck", "ohne Einschnürung"));
    for (const Column& column : columns) {
      const CurvePoint* same = point_of(column.curve, point.geometry);
      cells.push_back(say.figure(same != nullptr ? same->*column.value : NAN));
    }
    table.rows.push_back(std::move(cells));
  }
  return table;
}

Table comparison_table(const forming::Comparison& comparison, const Language& say) {
  const std::array verdicts{say("accepted", "angenommen"), say("undecided", "nicht entschieden"),
                            say("rejected", "abgelehnt")};
  Table table{
      {{say("Geometry", "Geometrie"), say("Major", "φ1"), say("Reference", "Referenz"),
        say("Difference", "Differenz"), "p", say("Verdict for this geometry", "Urteil für diese Geometrie")}}};
  for (const auto& [geometry, major, other, p_value, verdict] : comparison.differences)
    table.rows.push_back({geometry, say.figure(major), say.figure(other), say.figure(major - other),
                          say.figure(p_value), verdicts.at(static_cast<std::size_t>(verdict))});
  return table;
}

}  // namespace neckline::report
