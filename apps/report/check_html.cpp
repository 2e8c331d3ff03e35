#include <algorithm>

#include "apps/report/check_report.h"
#include "apps/report/page.h"
#include "apps/report/parts.h"
#include "engine/base/text.h"
#include "io/base64.h"
#include "io/png.h"

namespace neckline::report {
namespace {

using forming::Part;
using forming::Safety;

constexpr std::array kClassColours{"#009e73", "#e69f00", "#d5001c"};

/// One dot for each small cell of the diagram that holds a point, so that the page does not grow with the part.
Diagram cloud_diagram(const CheckedPart& checked) {
  constexpr int kCells = 256;
  const std::vector<Part::Point>& points = checked.part.points;
  const auto [left, right] = std::ranges::minmax(points, {}, &Part::Point::minor);
  const auto [low, high] = std::ranges::minmax(points, {}, &Part::Point::major);
  const double cell = std::max({right.minor - left.minor, high.major - low.major, 0.5F}) / (kCells - 1);
  std::array<forming::Curve, kClassColours.size()> clouds;
  std::vector<bool> taken(clouds.size() * kCells * kCells);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto kind = static_cast<std::size_t>(checked.check.points[i].safety);
    const std::size_t index = (kind * kCells + std::lround((points[i].major - low.major) / cell)) * kCells +
                              std::lround((points[i].minor - left.minor) / cell);
    if (!taken[index]) clouds[kind].push_back({"", points[i].major, points[i].minor});
    taken[index] = true;
  }
  Diagram diagram = designs_diagram(checked.designs, checked.limits.curve,
                                    {{"", low.major, left.minor}, {"", high.major, right.minor}});
  forming::Curve marginal = checked.limits.curve;
  for (forming::CurvePoint& point : marginal) point.major -= checked.limits.marginal_below();
  diagram.add_line("marginal", text("Marginal: within {:.3f} of the limit", checked.limits.marginal_below()),
                   marginal, pen("#111", 1, "2 3"));
  for (int kind = std::ssize(clouds) - 1; kind >= 0; --kind)
    diagram.add_cloud(text("Points that are {}", forming::kSafetyNames.at(kind)), clouds[kind],
                      kClassColours.at(kind));
  return diagram;
}

io::Colour margin_colour(const forming::PartCheck::Point& point) {
  if (point.safety != Safety::safe)
    return point.safety == Safety::over ? io::Colour{213, 0, 28} : io::Colour{230, 159, 0};
  constexpr float kPalestMargin = 0.3F;
  const auto paler = [&](float from, float to) {
    return static_cast<std::uint8_t>(std::lerp(from, to, std::min(point.margin / kPalestMargin, 1.0F)));
  };
  return {paler(0, 205), paler(130, 236), paler(95, 222)};
}

/// The part, seen along its thinnest extent. Each pixel shows its worst point. Empty without positions.
std::string margin_map(const CheckedPart& checked) {
  constexpr double kMostPixels = 500;
  const std::vector<Part::Point>& points = checked.part.points;
  std::array<double, 3> low{HUGE_VAL, HUGE_VAL, HUGE_VAL}, size{};
  for (const int pass : {0, 1}) {
    for (const Part::Point& point : points) {
      for (int axis = 0; axis < 3 && !io::is_lost(point.position); ++axis) {
        if (pass == 0) low[axis] = std::min<double>(low[axis], point.position[axis]);
        if (pass == 1) size[axis] = std::max(size[axis], point.position[axis] - low[axis]);
      }
    }
  }
  const auto depth = 2 - (std::ranges::min_element(size.rbegin(), size.rend()) - size.rbegin());
  const int across = depth == 0 ? 1 : 0, up = depth == 2 ? 1 : 2;
  if (!(size[across] * size[up] > 0)) return {};
  // About two points to a pixel, so that the sheet has no holes.
  const double pitch = std::max(std::sqrt(2 * size[across] * size[up] / static_cast<double>(points.size())),
                                std::max(size[across], size[up]) / kMostPixels);
  const int width = 1 + static_cast<int>(size[across] / pitch), height = 1 + static_cast<int>(size[up] / pitch);
  std::vector<const forming::PartCheck::Point*> worst(static_cast<std::size_t>(width) * height);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (io::is_lost(points[i].position)) continue;
    const auto pixel = [&](int axis) { return static_cast<int>((points[i].position[axis] - low[axis]) / pitch); };
    const forming::PartCheck::Point *&shown = worst[(height - 1 - pixel(up)) * width + pixel(across)],
                                    &own = checked.check.points[i];
    if (shown == nullptr || std::pair(own.safety, -own.margin) > std::pair(shown->safety, -shown->margin))
      shown = &own;
  }
  std::vector<io::Colour> pixels(worst.size());
  std::ranges::transform(worst, pixels.begin(), [](const auto* point) {
    return point != nullptr ? margin_colour(*point) : io::Colour{255, 255, 255};
  });
  return element(
      "figure",
      element("figcaption", "The margin on the part") +
          text(R"(<img alt="Map of the margin" src="data:image/png;base64,{}">)",
               io::base64(io::colour_png(width, pixels))) +
          element(
              R"(p class="soft")",
              text("{} runs from {:.4g} to {:.4g} to the right, and {} from {:.4g} to {:.4g} upwards. Red is over "
                   "the limit, and orange is marginal. Green is safe; a paler green means a larger margin.",
                   "xyz"[across], low[across], low[across] + size[across], "xyz"[up], low[up],
                   low[up] + size[up])));
}

}  // namespace

std::string check_html(const CheckedPart& checked) {
  std::string findings, assumptions;
  for (const std::string& line : findings_of(checked))
    findings += element(findings.empty() ? R"(p class="verdict")" : R"(p class="banner")", escaped(line));
  for (const std::string& line : checked.part.assumptions) assumptions += element("li", escaped(line));
  return page_with(
      check_page(),
      element("h1", "Check of " + escaped(checked.name)) + findings +
          element(R"(div class="columns")", element("figure", cloud_diagram(checked).svg()) + margin_map(checked)) +
          element("h2", "The worst points") + worst_table(checked, checked.check.worst.size()).html() +
          element("h2", "The limit") + designs_table(checked.designs).html() + designs_remarks(checked.designs) +
          element("h2", "How the part was read") + element("ul", assumptions));
}

}  // namespace neckline::report
