#include <algorithm>

#include "apps/report/json.h"
#include "apps/report/report.h"
#include "engine/base/text.h"
#include "forming/flc/notices.h"
#include "forming/methods/paper/paper.h"

namespace neckline::report {
namespace {

using forming::Curve;

constexpr double kPlotSide = 560, kLeft = 70, kTop = 56, kBottom = 60, kLegendWidth = 270;

/// Okabe and Ito's colours, and dashes, so that the curves differ in grey print too.
constexpr std::array kStyles{Style{"#0072b2", "none"},    Style{"#d55e00", "8 4"}, Style{"#009e73", "2 3"},
                             Style{"#56b4e9", "12 3"},    Style{"#222", "5 2"},    Style{"#cc79a7", "9 3 2 3"},
                             Style{"#e69f00", "4 4"},     Style{"#777", "1 4"},    Style{"#882255", "9 2 2 2 2 2"},
                             Style{"#999933", "14 3 4 3"}};

std::string escaped(const std::string& words) {
  std::string safe;
  // Through JSON and back, which leaves valid UTF-8.
  for (const char c : Json::parse(json_text(words)).get<std::string>()) {
    const bool special = c == '<' || c == '>' || c == '&' || c == '"' || c == '\'';
    safe += special ? text("&#{};", static_cast<int>(c))
                    : std::string(1, static_cast<unsigned char>(c) < ' ' ? ' ' : c);
  }
  return safe;
}

/// Minor against major strain, on equal scales.
class Diagram {
 public:
  explicit Diagram(const Results& results) {
    double left = -0.1, right = 0.1, top = 0.3;
    const auto cover = [&](const forming::Limit& limit) {
      left = std::min(left, limit.minor);
      right = std::max(right, limit.minor);
      top = std::max(top, limit.major);
    };
    for (const forming::SpecimenResult& result : results) {
      for (const auto& [method, onset] : result.methods) {
        if (onset.status != forming::Status::necked || !result.left_out.empty()) continue;
        cover(onset.limit);
        for (const auto& [name, limit] : onset.other_limits) cover(limit);
      }
      if (const auto limit = fracture_limit(result)) cover(*limit);
    }
    tick_ = std::max(right - left, top) > 1.1 ? 0.2 : 0.1;
    left_ = static_cast<int>(std::floor(left / tick_ - 0.3));
    right_ = static_cast<int>(std::ceil(right / tick_ + 0.3));
    top_ = static_cast<int>(std::ceil(top / tick_ + 0.3));
    scale_ = kPlotSide / (tick_ * std::max(right_ - left_, top_));
  }

  void draw_axes(const std::string& title) {
    for (int tick = left_; tick <= right_; ++tick) {
      line(x(tick * tick_), kTop, x(tick * tick_), y(0), tick == 0 ? "#555" : "#e2e2e2");
      label(x(tick * tick_), y(0) + 20, text("{:.1f}", tick * tick_), R"(text-anchor="middle")");
    }
    for (int tick = 0; tick <= top_; ++tick) {
      line(kLeft, y(tick * tick_), right_edge(), y(tick * tick_), tick == 0 ? "#555" : "#e2e2e2");
      label(kLeft - 8, y(tick * tick_) + 4, text("{:.1f}", tick * tick_), R"(text-anchor="end")");
    }
    label((kLeft + right_edge()) / 2, y(0) + 44, "Minor true strain", R"(text-anchor="middle")");
    label(-(kTop + y(0)) / 2, 24, "Major true strain", R"svg(text-anchor="middle" transform="rotate(-90)")svg");
    label(kLeft, 32, title, R"(font-size="17" font-weight="bold")");
  }

  void draw_band(const Curve& low, Curve high, const Style& style, const std::string& name) {
    if (low.empty() || high.empty()) return;
    std::ranges::reverse(high);
    const std::string paint = text(R"(fill="{}" fill-opacity="0.14")", style.colour);
    body_ += text("<polygon points=\"{}{}\" {}/>\n", points(low), points(high), paint);
    body_ += text("<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"30\" height=\"12\" {}/>\n", legend_x(),
                  next_legend(name) - 6, paint);
  }

  /// Within the axes: two specimens alone give a very wide one.
  void draw_confidence(const Curve& curve, const Style& style) {
    Curve low, high;
    for (forming::CurvePoint point : curve) {
      const double mean = point.major;
      if (std::isnan(point.confidence)) continue;
      point.major = std::max(mean - point.confidence, 0.0);
      low.push_back(point);
      point.major = std::min(mean + point.confidence, top_ * tick_);
      high.push_back(point);
    }
    draw_band(low, high, style, "95 % confidence of the mean");
  }

  void draw_keeler_brazier(const forming::SteelCheck& check) {
    Curve curve;
    for (int step = 10 * left_; step <= 10 * right_; ++step) {
      const double minor = step * tick_ / 10, major = forming::keeler_brazier(check.thickness_mm, check.n, minor);
      if (major <= top_ * tick_) curve.push_back({.major = major, .minor = minor});
    }
    draw_line(curve, "keeler_brazier", R"(fill="none" stroke="#aaa" stroke-width="3")", "Keeler and Brazier");
  }

  void draw_curve(const Results& results, const std::string& method) {
    const Curve curve = limit_curve(results, method);
    const Style& style = style_of(method);
    const bool is_default = method == default_method(results);
    if (curve.empty() && !is_default) return;
    draw_line(curve, method,
              text(R"(fill="none" stroke="{}" stroke-width="{}" stroke-dasharray="{}")", style.colour,
                   is_default ? 2.6 : 1.4, style.dashes),
              method + (is_default ? " (default)" : ""));
    for (const forming::SpecimenResult& result : results) {
      const forming::Onset& onset = result.methods.at(method);
      if (is_default && onset.status == forming::Status::necked && result.left_out.empty())
        dot(x(onset.limit.minor), y(onset.limit.major), style.colour, 2.2, false);
    }
    for (std::size_t i = 0; i < curve.size(); ++i) {
      dot(x(curve[i].minor), y(curve[i].major), style.colour, is_default ? 3.8 : 1.6, true);
      // To the right, on the side that the curve leaves free.
      if (is_default)
        name_point(curve[i], style.colour, i + 1 < curve.size() && curve[i + 1].major > curve[i].major);
    }
  }

  void draw_fractures(const Curve& fractures) {
    const auto cross = [&](double at_x, double at_y) {
      body_ += text("<path d=\"M{:.1f} {:.1f}l10 10m0 -10l-10 10\" stroke=\"#222\" stroke-width=\"2\"/>\n",
                    at_x - 5, at_y - 5);
    };
    for (const forming::CurvePoint& point : fractures) {
      cross(x(point.minor), y(point.major));
      name_point(point, "#222", true);
    }
    if (!fractures.empty()) cross(legend_x() + 15, next_legend("cracked without a neck"));
  }

  std::string finish() {
    dot(legend_x() + 15, next_legend("mean of a geometry"), "#555", 3.8, true);
    dot(legend_x() + 15, next_legend("one specimen"), "#555", 2.2, false);
    return text(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0:.0f}\" height=\"{1:.0f}\" viewBox=\"0 0 {0:.0f} "
        "{1:.0f}\" "
        "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"13\" fill=\"#222\">\n"
        "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{2}</svg>\n",
        right_edge() + kLegendWidth, y(0) + kBottom, body_);
  }

 private:
  [[nodiscard]] double x(double minor) const { return kLeft + (minor - left_ * tick_) * scale_; }
  [[nodiscard]] double y(double major) const { return kTop + (top_ * tick_ - major) * scale_; }
  [[nodiscard]] double right_edge() const { return x(right_ * tick_); }
  [[nodiscard]] double legend_x() const { return right_edge() + 18; }

  [[nodiscard]] std::string points(const Curve& curve) const {
    std::string list;
    for (const forming::CurvePoint& point : curve) list += text("{:.1f},{:.1f} ", x(point.minor), y(point.major));
    return list;
  }

  void draw_line(const Curve& curve, const std::string& name, const std::string& pen, const std::string& legend) {
    body_ += text("<polyline class=\"{}\" points=\"{}\" {}/>\n", name, points(curve), pen);
    body_ += text("<path d=\"M{:.1f} {:.1f}h30\" {}/>\n", legend_x(), next_legend(legend), pen);
  }
  void line(double x1, double y1, double x2, double y2, const char* colour) {
    body_ += text("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" stroke=\"{}\"/>\n", x1, y1, x2, y2, colour);
  }
  void dot(double at_x, double at_y, const char* colour, double radius, bool filled) {
    body_ += text("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{}\" stroke=\"{}\" fill=\"{}\"/>\n", at_x, at_y, radius,
                  colour, filled ? colour : "none");
  }
  void label(double at_x, double at_y, const std::string& words, std::string_view attributes) {
    body_ += text("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", at_x, at_y, attributes, escaped(words));
  }
  void name_point(const forming::CurvePoint& point, const char* colour, bool below) {
    label(x(point.minor) + 8, y(point.major) + (below ? 16 : -5), point.geometry,
          text(R"(font-size="11" fill="{}")", colour));
  }
  /// Writes a line of the legend and returns the height for its symbol.
  double next_legend(const std::string& words) {
    legend_y_ += 22;
    label(legend_x() + 38, legend_y_ + 4, words, "");
    return legend_y_;
  }

  double tick_, scale_;
  /// In ticks.
  int left_, right_, top_;
  double legend_y_ = kTop - 12;
  std::string body_;
};

std::string title_of(const Results& results) {
  std::string title = "Forming limit curve";
  const auto read =
      std::ranges::find_if(results, [](const forming::SpecimenResult& result) { return result.error.empty(); });
  if (read == results.end()) return title;
  if (!read->material.empty()) title += " of " + read->material;
  return read->simulated ? title + " (simulated)" : title;
}

}  // namespace

const Style& style_of(const std::string& method) {
  const std::vector<std::string> names = forming::method_names();
  return kStyles.at((std::ranges::find(names, method) - names.begin()) % kStyles.size());
}

std::string diagram_svg(const Results& results) {
  Diagram diagram(results);
  diagram.draw_axes(title_of(results));
  const double low = forming::kQuantiles.front(), high = forming::kQuantiles.back();
  diagram.draw_band(limit_curve(results, forming::kPaper, forming::quantile_name(low)),
                    limit_curve(results, forming::kPaper, forming::quantile_name(high)), style_of(forming::kPaper),
                    text("paper, quantiles {} to {}", low, high));
  const std::string main = default_method(results);
  diagram.draw_confidence(limit_curve(results, main), style_of(main));
  if (const auto check = steel_check(results)) diagram.draw_keeler_brazier(*check);
  for (const std::string& method : methods_in(results.front())) {
    if (method != main) diagram.draw_curve(results, method);
  }
  diagram.draw_curve(results, main);
  diagram.draw_fractures(fracture_points(results));
  return diagram.finish();
}

}  // namespace neckline::report
