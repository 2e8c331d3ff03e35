#include "apps/report/diagram.h"

#include <algorithm>
#include <iterator>

#include "apps/report/method_styles.h"
#include "apps/report/parts.h"
#include "engine/base/text.h"
#include "forming/flc/notices.h"

namespace neckline::report {
namespace {

using forming::Curve;
using forming::CurvePoint;

constexpr double kPlotWidth = 600, kMostPlotHeight = 400, kLeft = 62, kRight = 18, kAxisHeight = 58,
                 kLegendRow = 19;

std::string pen(const char* colour, double width, const char* dashes = "none") {
  return text(R"(fill="none" stroke="{}" stroke-width="{}" stroke-dasharray="{}" stroke-linejoin="round")", colour,
              width, dashes);
}

/// Minor against major strain, on equal scales, with its legend below.
class Diagram {
 public:
  /// Its axes hold all of `points`.
  Diagram(const Curve& points, const Language& say, const std::string& title)
      : say_(say), top_(title.empty() ? 10 : 38) {
    double left = -0.1, right = 0.1, highest = 0.3;
    for (const CurvePoint& point : points) {
      left = std::min(left, point.minor);
      right = std::max(right, point.minor);
      highest = std::max(highest, point.major);
    }
    tick_ = std::max(right - left, highest) > 1 ? 0.2 : 0.1;
    highest_ = tick_ * std::ceil(highest / tick_ + 0.3);
    scale_ = std::min(kMostPlotHeight / highest_, kPlotWidth / (right - left + 1.5 * tick_));
    middle_ = (left + right) / 2;
    if (!title.empty()) label(kLeft, 24, title, R"(font-size="15" font-weight="bold")");
    draw_axes();
  }

  void draw_line(const Curve& curve, const std::string& name, const std::string& stroke,
                 const std::string& legend) {
    if (curve.empty()) return;
    body_ += text("<polyline class=\"{}\" points=\"{}\" {}/>\n", name, points(curve), stroke);
    const auto [at_x, at_y] = next_legend(legend);
    body_ += text("<path d=\"M{:.1f} {:.1f}h26\" {}/>\n", at_x - 13, at_y, stroke);
  }

  void draw_means(const Curve& curve, const MethodStyle& style, bool chosen) {
    draw_line(curve, style.method, pen(style.colour, chosen ? 2.4 : 1.3, chosen ? "none" : style.dashes),
              style.title(say_));
    for (const CurvePoint& point : curve) dot(x(point.minor), y(point.major), style.colour, chosen ? 3.6 : 2, true);
  }

  void draw_confidence(const Curve& curve, const char* colour) {
    if (curve.empty() || std::isnan(curve.front().confidence)) return;
    Curve outline;
    for (const CurvePoint& point : curve) {
      outline.push_back({.major = std::max(point.major - point.confidence, 0.0), .minor = point.minor});
      outline.insert(outline.begin(),
                     {.major = std::min(point.major + point.confidence, highest_), .minor = point.minor});
    }
    const std::string paint = text(R"(fill="{}" fill-opacity="0.14")", colour);
    body_ += text("<polygon points=\"{}\" {}/>\n", points(outline), paint);
    const auto [at_x, at_y] =
        next_legend(say_("95 % confidence of the mean", "95-%-Vertrauensbereich des Mittelwerts"));
    body_ += text("<path d=\"M{:.1f} {:.1f}h26v10h-26z\" {}/>\n", at_x - 13, at_y - 5, paint);
  }

  void draw_keeler_brazier(const forming::SteelCheck& check) {
    constexpr int kSteps = 200;
    Curve curve;
    for (int step = 0; step <= kSteps; ++step) {
      const double minor = middle_ + (1.0 * step / kSteps - 0.5) * kPlotWidth / scale_;
      const double major = forming::keeler_brazier(check.thickness_mm, check.n, minor);
      if (major <= highest_) curve.push_back({.major = major, .minor = minor});
    }
    draw_line(curve, "keeler_brazier", pen("#bbb", 1.6),
              say_("Estimate after Keeler and Brazier", "Abschätzung nach Keeler und Brazier"));
  }

  void draw_specimens(const Curve& limits, const char* colour) {
    if (limits.empty()) return;
    for (const CurvePoint& limit : limits) dot(x(limit.minor), y(limit.major), colour, 2.2, false);
    const auto [at_x, at_y] = next_legend(say_("One specimen", "Einzelne Probe"));
    dot(at_x, at_y, colour, 2.2, false);
  }

  void draw_fractures(const Curve& fractures) {
    if (fractures.empty()) return;
    const auto cross = [&](double at_x, double at_y) {
      body_ += text("<path d=\"M{:.1f} {:.1f}l8 8m0 -8l-8 8\" {}/>\n", at_x - 4, at_y - 4, pen("#222", 1.6));
    };
    for (const CurvePoint& point : fractures) cross(x(point.minor), y(point.major));
    name_points(fractures, "#222");
    const auto [at_x, at_y] = next_legend(say_("Crack without a neck", "Riss ohne Einschnürung"));
    cross(at_x, at_y);
  }

  /// To the right, on the side that the curve leaves free, and further off where a name is in the way.
  void name_points(const Curve& curve, const char* colour) {
    constexpr double kLine = 12, kNameWidth = 34;
    for (const CurvePoint& point : curve) {
      const double at_x = x(point.minor) + 5;
      const bool below = &point != &curve.back() && (&point)[1].major > point.major;
      double at_y = y(point.major) + (below ? 16 : -7);
      const auto in_the_way = [&](const Place& name) {
        return std::abs(name.x - at_x) < kNameWidth && std::abs(name.y - at_y) < kLine;
      };
      while (std::ranges::any_of(names_, in_the_way)) at_y += (below ? kLine : -kLine) / 2;
      names_.push_back({at_x, at_y});
      label(at_x, at_y, point.geometry,
            text(R"(font-size="11" fill="{}" stroke="white" stroke-width="3" paint-order="stroke")", colour));
    }
  }

  [[nodiscard]] std::string svg() const {
    return text(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0:.0f}\" height=\"{1:.0f}\" viewBox=\"0 0 {0:.0f} "
        "{1:.0f}\" "
        "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"13\" fill=\"#222\">\n"
        "<!-- {3} -->\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{2}</svg>\n",
        kLeft + kPlotWidth + kRight, y(0) + kAxisHeight + kLegendRow * std::ceil(legends_ / 2.0), body_,
        io::marker_of(io::Output::diagram));
  }

 private:
  struct Place {
    double x, y;
  };

  [[nodiscard]] double x(double minor) const { return kLeft + kPlotWidth / 2 + (minor - middle_) * scale_; }
  [[nodiscard]] double y(double major) const { return top_ + (highest_ - major) * scale_; }

  void draw_axes() {
    const double reach = kPlotWidth / 2 / scale_;
    for (auto tick = static_cast<int>(std::ceil((middle_ - reach) / tick_)); tick * tick_ <= middle_ + reach;
         ++tick) {
      body_ += text("<path d=\"M{:.1f} {:.1f}V{:.1f}\" {}/>\n", x(tick * tick_), top_, y(0),
                    pen(tick == 0 ? "#777" : "#e6e6e6", 0.8));
      label(x(tick * tick_), y(0) + 17, say_.figure(tick * tick_, 1), R"(text-anchor="middle")");
    }
    for (int tick = 0; tick <= std::lround(highest_ / tick_); ++tick) {
      body_ += text("<path d=\"M{} {:.1f}h{}\" {}/>\n", kLeft, y(tick * tick_), kPlotWidth, pen("#e6e6e6", 0.8));
      label(kLeft - 7, y(tick * tick_) + 4, say_.figure(tick * tick_, 1), R"(text-anchor="end")");
    }
    body_ += text("<path d=\"M{0} {1}h{2}V{3:.1f}H{0}z\" {4}/>\n", kLeft, top_, kPlotWidth, y(0), pen("#222", 1));
    label(kLeft + kPlotWidth / 2, y(0) + 38, say_("Minor true strain", "Nebenumformgrad"),
          R"(text-anchor="middle")");
    label(-(top_ + y(0)) / 2, 20, say_("Major true strain", "Hauptumformgrad"),
          R"svg(text-anchor="middle" transform="rotate(-90)")svg");
  }

  [[nodiscard]] std::string points(const Curve& curve) const {
    std::string list;
    for (const CurvePoint& point : curve) list += text("{:.1f},{:.1f} ", x(point.minor), y(point.major));
    return list;
  }

  void dot(double at_x, double at_y, const char* colour, double radius, bool filled) {
    body_ += text("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{}\" stroke=\"{}\" fill=\"{}\"/>\n", at_x, at_y, radius,
                  colour, filled ? colour : "none");
  }
  void label(double at_x, double at_y, const std::string& words, std::string_view attributes) {
    body_ += text("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", at_x, at_y, attributes, escaped(words));
  }
  /// Writes an entry of the legend and returns the place for its symbol.
  Place next_legend(const std::string& words) {
    const int row = legends_ / 2, column = legends_++ % 2;
    const Place place{kLeft + 13 + column * kPlotWidth / 2, y(0) + kAxisHeight + kLegendRow * row + 4};
    label(place.x + 19, place.y + 4, words, R"(font-size="11.5")");
    return place;
  }

  Language say_;
  double top_, tick_, highest_, scale_, middle_;
  int legends_ = 0;
  std::vector<Place> names_;
  std::string body_;
};

Curve single_limits(const Results& results, const std::string& method) {
  Curve limits;
  for (const forming::SpecimenResult& result : results) {
    const forming::Onset& onset = result.methods.at(method);
    if (onset.status == forming::Status::necked && result.left_out.empty())
      limits.push_back({.major = onset.limit.major, .minor = onset.limit.minor});
  }
  return limits;
}

}  // namespace

std::string limit_diagram(const Results& results, const forming::CurveSet& chosen,
                          const std::vector<std::string>& others, const io::Settings& settings, const Language& say,
                          const std::string& title) {
  const Curve specimens = single_limits(results, chosen.method);
  Curve everything = specimens;
  everything.insert(everything.end(), chosen.fractures.begin(), chosen.fractures.end());
  std::vector<Curve> rivals;
  for (const std::string& method : others)
    std::ranges::copy(rivals.emplace_back(limit_curve(results, method)), std::back_inserter(everything));

  Diagram diagram(everything, say, title);
  const MethodStyle& style = style_of(chosen.method);
  diagram.draw_means(chosen.means, style, true);
  for (std::size_t i = 0; i < others.size(); ++i) diagram.draw_means(rivals[i], style_of(others[i]), false);
  diagram.draw_confidence(chosen.means, style.colour);
  const auto [share, confidence] = forming::Assurance().changed_by(settings);
  diagram.draw_line(chosen.lower, "lower", pen(style.colour, 1.3, "7 3 1 3"),
                    text("{} ({} %, {} {} %)", say("Lower curve", "Untere Kurve"), say.shortest(100 * share),
                         say("confidence", "Vertrauensniveau"), say.shortest(100 * confidence)));
  diagram.draw_line(chosen.mid_surface, "mid_surface", pen("#6a3d9a", 1.3, "3 2"),
                    say("Mid-surface", "Mittelfläche"));
  diagram.draw_line(chosen.smooth, "smooth", pen("#6a3d9a", 1.8),
                    chosen.mid_surface.empty() ? say("Smooth curve", "Ausgleichskurve")
                                               : say("Smooth curve, mid-surface", "Ausgleichskurve, Mittelfläche"));
  if (const auto check = steel_check(results)) diagram.draw_keeler_brazier(*check);
  diagram.draw_specimens(specimens, style.colour);
  diagram.name_points(chosen.means, style.colour);
  diagram.draw_fractures(chosen.fractures);
  return diagram.svg();
}

std::string diagram_svg(const Results& results, const Context& context) {
  const forming::CurveSet& chosen = context.summary.of(default_method(results));
  std::vector<std::string> others = methods_in(results.front());
  // Methods that were picked by name are all wanted.
  const bool all = others.size() == forming::all_methods().size();
  std::erase_if(others, [&](const std::string& name) {
    return name == chosen.method || (all && !forming::method_named(name).main);
  });
  std::string title = "Forming limit curve";
  if (const forming::SpecimenResult* any = first_evaluated(results)) {
    if (!any->material.empty()) title += " of " + any->material;
    if (!std::isnan(any->thickness_mm)) title += text(", {:g} mm", any->thickness_mm);
    if (any->simulated) title += " (simulated)";
  }
  return limit_diagram(results, chosen, others, context.settings, {}, title);
}

}  // namespace neckline::report
