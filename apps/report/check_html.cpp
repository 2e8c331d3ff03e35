#include <algorithm>

#include "apps/report/check_report.h"
#include "apps/report/page.h"
#include "apps/report/parts.h"
#include "engine/base/text.h"

namespace neckline::report {
namespace {

using forming::Part;
using forming::Safety;

/// The classes, and then the zones of the safe points, for the diagram and the part alike.
struct Kind {
  const char *words, *colour;
};
constexpr auto kPointKinds = std::to_array<Kind>({{"Safe", "#2fae84"},
                                                  {"Marginal", "#f0b000"},
                                                  {"Over the limit", "#d5001c"},
                                                  {"Not checked", "#222222"},
                                                  {"Safe, but too little stretch", "#b9bec6"},
                                                  {"Safe, but tends to wrinkle", "#56b4e9"},
                                                  {"Safe, but thickens and may wrinkle", "#8f6bc8"}});

std::size_t kind_of(const Part::Point& point) {
  const bool by_zone = point.safety == Safety::safe && point.zone != forming::Zone::none;
  return by_zone ? forming::kSafetyNames.size() - 1 + static_cast<std::size_t>(point.zone)
                 : static_cast<std::size_t>(point.safety);
}

/// A safe point is drawn as it ends, since its least margin may be that of the flat blank.
std::array<float, 2> drawn_strain(const Part::Point& point) {
  // An element that a solver has torn apart must not shrink the diagram to nothing.
  constexpr float kMostDrawn = 2;
  const bool is_safe = point.safety == Safety::safe;
  return {std::clamp(is_safe ? point.last_major : point.major, -kMostDrawn, kMostDrawn),
          std::clamp(is_safe ? point.last_minor : point.minor, -kMostDrawn, kMostDrawn)};
}

/// One dot for each small cell of the diagram that holds a point, so that the page does not grow with the part.
std::array<forming::Curve, kPointKinds.size()> clouds_of(const Part& part) {
  constexpr int kCells = 256;
  std::array<float, 2> low{}, high{};
  for (const Part::Point& point : part.points) {
    const std::array strain = drawn_strain(point);
    for (const int i : {0, 1}) {
      low[i] = std::min(low[i], strain[i]);
      high[i] = std::max(high[i], strain[i]);
    }
  }
  const float per_strain = (kCells - 1) / std::max({high[0] - low[0], high[1] - low[1], 0.5F});
  std::array<forming::Curve, kPointKinds.size()> clouds;
  std::vector<bool> taken(clouds.size() * kCells * kCells);
  for (const Part::Point& point : part.points) {
    const auto [major, minor] = drawn_strain(point);
    if (std::isnan(major)) continue;
    const std::size_t kind = kind_of(point),
                      cell = (kind * kCells + static_cast<std::size_t>((major - low[0]) * per_strain)) * kCells +
                             static_cast<std::size_t>((minor - low[1]) * per_strain);
    if (!taken[cell]) clouds[kind].push_back({"", major, minor});
    taken[cell] = true;
  }
  return clouds;
}

Diagram cloud_diagram(const CheckedPart& checked) {
  const Part& part = checked.part;
  const std::array clouds = clouds_of(part);
  forming::Curve all{{}};
  for (const forming::Curve& cloud : clouds) all.insert(all.end(), cloud.begin(), cloud.end());
  const auto [left, right] = std::ranges::minmax(all, {}, &forming::CurvePoint::minor);
  forming::Curve limit = checked.limits.curve_between(left.minor, right.minor);
  Diagram diagram = designs_diagram(checked.designs, limit, all);

  std::string paths;
  for (const Part::HotSpot& spot :
       std::span(part.hot_spots).first(std::min(part.hot_spots.size(), forming::kShownHotSpots))) {
    const Part::Point& point = part.points[spot.worst];
    paths += element(
        "g", diagram.line(spot.path, pen("#0038a8", 2)) +
                 diagram.marks(spot.path, R"(<circle r="2.5" fill="#0038a8"/>)") +
                 (std::isnan(point.major) ? ""
                                          : diagram.marks({{"", point.major, point.minor}},
                                                          text(R"(<circle r="7" {}/>)", pen("#0038a8", 2)))));
  }
  diagram.add({"paths",
               part.facts.steps.size() > 1 ? "The selected hot spot, and its strain path" : "The selected hot spot",
               text(R"(<circle r="5" {}/>)", pen("#0038a8", 2)), paths});
  for (forming::CurvePoint& point : limit) point.major -= checked.limits.marginal_below();
  diagram.add_line("marginal", text("Marginal: within {:.3f} of the limit", checked.limits.marginal_below()), limit,
                   pen("#111", 1, "2 3"));
  for (const int kind : {2, 3, 1, 0, 4, 5, 6})
    diagram.add_cloud(kPointKinds.at(kind).words, clouds.at(kind), kPointKinds.at(kind).colour);
  return diagram;
}

std::string spots_section(const CheckedPart& checked) {
  constexpr std::size_t kShownPoints = 5;
  const std::size_t spots = checked.part.hot_spots.size();
  if (spots == 0) return element("h2", "The worst points") + worst_table(checked, kShownPoints).html();
  return element("h2", spots > forming::kShownHotSpots
                           ? text("The worst {} of {} hot spots", forming::kShownHotSpots, spots)
                           : "Hot spots") +
         element(R"(p class="soft")",
                 "A hot spot is a connected place that is not safe. The strains are true strains, and are those of "
                 "its worst point.") +
         element(R"(div id="spots")", worst_table(checked, forming::kShownHotSpots).html());
}

}  // namespace

std::string check_html(const CheckedPart& checked) {
  std::string findings, assumptions;
  for (const std::string& line : findings_of(checked))
    findings += element(findings.empty() ? R"(p class="verdict")" : R"(p class="banner")", escaped(line));
  for (const std::string& line : checked.part.facts.assumptions) assumptions += element("li", escaped(line));
  assumptions +=
      element("li", text("the zones are for the last step, and for an r-value of {:g}", checked.limits.r_value));
  Json data{{"view", part_view(checked.part)}, {"marginal_below", checked.limits.marginal_below()}};
  for (const auto& [words, colour] : kPointKinds) data["kinds"].push_back({{"words", words}, {"colour", colour}});
  return page_with(
      check_page(),
      element("h1", "Check of " + escaped(checked.name)) + findings +
          element(R"(div class="columns")",
                  element(R"(figure id="part" hidden)", "") + element("figure", cloud_diagram(checked).svg())) +
          spots_section(checked) + element("h2", "The limit") + designs_table(checked.designs).html() +
          designs_remarks(checked.designs) + element("h2", "How the part was read") + element("ul", assumptions) +
          element(R"(script type="application/json" id="data")", json_for_page(data)));
}

}  // namespace neckline::report
