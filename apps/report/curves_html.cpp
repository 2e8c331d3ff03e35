#include "apps/report/curves_html.h"

#include <algorithm>
#include <regex>
#include <utility>

#include "apps/report/page.h"
#include "apps/report/parts.h"
#include "engine/base/text.h"

namespace neckline::report {
namespace {

/// As "2027-01-05", from that form or from "5.1.2027". Empty for any other, in which day and month may be swapped.
std::string sortable_date(const Design& design) {
  static const std::regex year_first(R"(\d{4}-\d\d-\d\d)"), day_first(R"((\d\d?)\. ?(\d\d?)\. ?(\d{4}))");
  std::smatch match;
  if (std::regex_match(design.date, match, day_first))
    return text("{}-{:0>2}-{:0>2}", match.str(3), match.str(2), match.str(1));
  return std::regex_match(design.date, year_first) ? design.date : "";
}

/// By date if all have one, and otherwise as they were given.
std::vector<Design> in_order_of_time(std::vector<Design> designs) {
  if (std::ranges::count(designs, "", sortable_date) == 0) std::ranges::stable_sort(designs, {}, sortable_date);
  return designs;
}

Table campaigns_table(const std::vector<Design>& designs) {
  const Language say;
  Table table{{{"Campaign", "Date", "Batch", "Material", "Thickness, mm", "Rolling direction", "Method",
                "Lowest point", "± (95 %)", "At minor strain", "Change", "Minimum of the limit"}}};
  double before = NAN;
  for (const Design& design : designs) {
    const forming::CurvePoint& lowest = lowest_point(design.measured);
    // With a gap, the lowest point may not be the minimum.
    const double change = design.gaps.empty() ? lowest.major - std::exchange(before, lowest.major) : NAN;
    table.rows.push_back(
        {design.name, design.date, design.batch, design.material + (design.simulated ? " (simulated)" : ""),
         std::isnan(design.thickness_mm) ? "" : say.shortest(design.thickness_mm), design.rolling_direction,
         design.source, say.figure(lowest.major) + (design.gaps.empty() ? "" : " (gap)"),
         say.figure(lowest.confidence), say.figure(lowest.minor),
         (change >= 0.0005 ? "+" : "") + say.figure(change), say.figure(lowest_point(design.points).major)});
  }
  return table;
}

/// A row for each campaign, so that long names and many coils fit.
std::string lowest_points_svg(const std::vector<Design>& designs) {
  constexpr double kNames = 210, kPlot = 340, kRow = 34, kTop = 8, kAxis = 46;
  constexpr std::size_t kLongestName = 32;
  double low = HUGE_VAL, high = 0;
  for (const Design& design : designs) {
    const forming::CurvePoint& lowest = lowest_point(design.measured);
    low = std::min(low, lowest.major - std::fmax(lowest.confidence, 0));
    high = std::max(high, lowest.major + std::fmax(lowest.confidence, 0));
  }
  const double tick = 0.01 * std::ceil((high - low) / 0.06 + 1e-6), left = tick * std::floor(low / tick - 0.2),
               right = tick * std::ceil(high / tick + 0.2),
               bottom = kTop + kRow * static_cast<double>(designs.size());
  const auto x = [&](double major) { return kNames + kPlot * (major - left) / (right - left); };
  const auto label = [](double at, double y, const char* attributes, const std::string& words) {
    return element(text(R"(text x="{:.1f}" y="{:.1f}" {})", at, y, attributes), escaped(words));
  };
  std::string markup, trend, marks;
  for (int step = 0; left + step * tick < right + tick / 2; ++step) {
    const double major = left + step * tick;
    markup += text(R"(<path d="M{:.1f} {}V{}" {}/>)", x(major), kTop, bottom, pen("#e6e6e6", 0.8)) +
              label(x(major), bottom + 16, R"(text-anchor="middle")", Language().figure(major, 2));
  }
  for (std::size_t i = 0; i < designs.size(); ++i) {
    const Design& design = designs[i];
    const forming::CurvePoint& lowest = lowest_point(design.measured);
    const double y = kTop + kRow * (static_cast<double>(i) + 0.5), reach = std::fmax(lowest.confidence, 0);
    const std::string& name = design.batch.empty() ? design.name : design.batch;
    markup += label(kNames - 8, y + (design.date.empty() ? 4 : -2), R"(text-anchor="end" font-size="13")",
                    name.substr(0, kLongestName)) +
              label(kNames - 8, y + 11, R"(text-anchor="end" fill="#666")", design.date.substr(0, kLongestName));
    if (design.gaps.empty()) trend += text("{}{:.1f} {:.1f}", trend.empty() ? 'M' : 'L', x(lowest.major), y);
    marks += text(
        R"(<path d="M{0:.1f} {2:.1f}H{1:.1f}" {3}/><circle cx="{4:.1f}" cy="{2:.1f}" r="4" stroke="{5}" fill="{6}"/>)",
        x(lowest.major - reach), x(lowest.major + reach), y, pen(campaign_colour(i), 2), x(lowest.major),
        campaign_colour(i), design.gaps.empty() ? campaign_colour(i) : "white");
  }
  return element(
      text(R"(svg width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-size="11.5" fill="#222")",
           kNames + kPlot + 20, bottom + kAxis),
      markup + text(R"(<path d="{}" {}/>)", trend, pen("#999", 1)) + marks +
          label(kNames + kPlot / 2, bottom + 36, R"(text-anchor="middle" font-size="13")", "Major true strain"));
}

}  // namespace

std::string curves_html(const std::vector<Design>& given, const forming::Curve& envelope) {
  const std::vector<Design> designs = in_order_of_time(given);
  std::string banners;
  for (const Design& design : designs) {
    for (const std::string& caution : design.cautions)
      banners += element(R"(p class="banner")", escaped(text("{}: {}", design.name, caution)));
  }
  std::string figures = element("figure", designs_diagram(designs, envelope).svg());
  if (designs.size() > 1)
    figures += element(
        "figure",
        element("figcaption", "The lowest point, from coil to coil") + lowest_points_svg(designs) +
            element(R"(p class="soft")",
                    "A bar is the 95 % confidence interval of the mean. A change "
                    "within the bars may be only the scatter of the tests. An open dot is a curve with a gap."));
  return page_with(curves_page(), element("h1", "Forming limit curves") + banners +
                                      element(R"(div class="columns")", figures) + campaigns_table(designs).html() +
                                      designs_remarks(designs));
}

}  // namespace neckline::report
