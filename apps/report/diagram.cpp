#include "apps/report/diagram.h"

#include <algorithm>

#include "apps/report/markup.h"
#include "engine/base/text.h"
#include "forming/flc/gaps.h"
#include "io/own_files.h"

namespace neckline::report {
namespace {

using forming::Curve;
using forming::CurvePoint;

constexpr double kMostWidth = 600, kMostHeight = 420, kLeft = 62, kRight = 18, kAxisHeight = 52, kLegendRow = 19,
                 kLegendColumn = 355;

std::string label(double x, double y, const std::string& words, std::string_view attributes) {
  return element(text(R"(text x="{:.1f}" y="{:.1f}" {})", x, y, attributes), escaped(words));
}

std::string moved(double x, double y, const std::string& markup) {
  return element(text(R"svg(g transform="translate({:.1f} {:.1f})")svg", x, y), markup);
}

}  // namespace

std::string pen(std::string_view colour, double width, std::string_view dashes) {
  return text(R"(fill="none" stroke="{}" stroke-width="{}" stroke-dasharray="{}" stroke-linejoin="round")", colour,
              width, dashes);
}

Diagram::Diagram(const Curve& points, const Language& say, bool engineering)
    : say_(say), engineering_(engineering) {
  double left = -0.05, right = 0.05, low = 0.2, high = 0.3;
  for (const CurvePoint& point : points) {
    left = std::fmin(left, shown(point.minor));
    right = std::fmax(right, shown(point.minor));
    low = std::fmin(low, shown(point.major));
    high = std::fmax(high, shown(point.major));
  }
  const double span = std::max(right - left, high - low);
  tick_ = span > 0.6 ? 0.1 * std::ceil(span) : 0.05;
  left_ = tick_ * std::floor(left / tick_ - 0.3);
  top_ = tick_ * std::ceil(high / tick_ + 0.4);
  const double width = tick_ * std::ceil(right / tick_ + 0.8) - left_,
               height = top_ - tick_ * std::floor(std::max(low / tick_ - 0.5, std::min(low / tick_, 0.0)));
  scale_ = std::min(kMostWidth / width, kMostHeight / height);
  width_ = scale_ * width;
  height_ = scale_ * height;
}

void Diagram::add(Layer layer) {
  if (!layer.markup.empty()) layers_.push_back(std::move(layer));
}

void Diagram::add_line(const std::string& name, const std::string& words, const Curve& curve,
                       const std::string& stroke, const forming::Notices& gaps, const std::string& more) {
  add({name, words, text(R"(<path d="M-13 0h26" {}/>)", stroke), line(curve, stroke, gaps) + more});
}

void Diagram::add_marks(const std::string& name, const std::string& words, const Curve& points,
                        const std::string& symbol) {
  add({name, words, symbol, marks(points, symbol)});
}

void Diagram::add_cloud(const std::string& words, const Curve& points, std::string_view colour) {
  // A few small dots are easily missed.
  constexpr std::size_t kFewDots = 30;
  const auto dots = [&](const std::string& path, double size) {
    return text(R"(<path d="{}" {} stroke-linecap="round"/>)", path, pen(colour, size));
  };
  std::string path;
  for (const CurvePoint& point : points) path += text("M{:.1f} {:.1f}h0", x(point), y(point));
  add({"cloud", words, dots("M-5 0h0M0 0h0M5 0h0", 3.5),
       path.empty() ? "" : dots(path, points.size() < kFewDots ? 7 : 3.5)});
}

std::string Diagram::line(const Curve& curve, const std::string& stroke, const forming::Notices& gaps) const {
  std::string path;
  for (const CurvePoint& point : curve)
    path += text("{}{:.1f} {:.1f}", path.empty() || has_gap_between(gaps, (&point)[-1], point) ? 'M' : 'L',
                 x(point), y(point));
  return path.empty() ? "" : text("<path d=\"{}\" {}/>\n", path, stroke);
}

std::string Diagram::marks(const Curve& points, const std::string& symbol) const {
  std::string markup;
  for (const CurvePoint& point : points)
    markup += moved(x(point), y(point), element("title", escaped(point.geometry)) + symbol);
  return markup;
}

/// Each name goes to the right of its point, on the side that the curve leaves free. It moves further away if
/// another name is there.
std::string Diagram::names(const Curve& curve, std::string_view colour) const {
  constexpr double kLine = 12, kNameWidth = 34;
  std::vector<std::array<double, 2>> taken;
  std::string markup;
  for (const CurvePoint& point : curve) {
    const bool below = &point != &curve.back() && (&point)[1].major > point.major;
    std::array at{x(point) + 5, y(point) + (below ? 16 : -7)};
    while (std::ranges::any_of(taken, [&](const auto& name) {
      return std::abs(name[0] - at[0]) < kNameWidth && std::abs(name[1] - at[1]) < kLine;
    }))
      at[1] += (below ? kLine : -kLine) / 2;
    taken.push_back(at);
    markup +=
        label(at[0], at[1], point.geometry,
              text(R"(font-size="11" fill="{}" stroke="white" stroke-width="3" paint-order="stroke")", colour));
  }
  return markup;
}

std::string Diagram::axes() const {
  const auto figure = [&](double value) {
    return engineering_ ? say_.figure(100 * value, 0) : say_.figure(value, tick_ < 0.1 ? 2 : 1);
  };
  constexpr double kLeastLabelGap = 44;
  const double step = tick_ * scale_;
  std::string markup;
  for (int tick = 0; tick * step < width_ + 1; ++tick) {
    const double minor = left_ + tick * tick_;
    markup += text("<path d=\"M{:.1f} 0v{:.1f}\" {}/>\n", tick * step, height_,
                   pen(std::abs(minor) < tick_ / 2 ? "#777" : "#e6e6e6", 0.8)) +
              label(tick * step, height_ + 17,
                    step < kLeastLabelGap && std::lround(minor / tick_) % 2 != 0 ? "" : figure(minor),
                    R"(text-anchor="middle" font-size="11.5")");
  }
  for (int tick = 0; tick * step < height_ + 1; ++tick)
    markup += text("<path d=\"M0 {:.1f}h{:.1f}\" {}/>\n", tick * step, width_, pen("#e6e6e6", 0.8)) +
              label(-7, tick * step + 4, figure(top_ - tick * tick_), R"(text-anchor="end" font-size="11.5")");
  return markup + text("<path d=\"M0 0h{:.1f}v{:.1f}H0z\" {}/>\n", width_, height_, pen("#222", 1)) +
         label(width_ / 2, height_ + 38,
               engineering_ ? "Minor engineering strain, %" : say_("Minor true strain", "Nebenumformgrad φ2"),
               R"(text-anchor="middle")") +
         label(-height_ / 2, -44,
               engineering_ ? "Major engineering strain, %" : say_("Major true strain", "Hauptumformgrad φ1"),
               R"svg(text-anchor="middle" transform="rotate(-90)")svg");
}

std::string Diagram::svg(bool with_legend, const std::string& title) const {
  const double above = title.empty() ? 10 : 38, below = above + height_ + kAxisHeight,
               room = with_legend ? kMostWidth : width_;
  std::string drawn, legend;
  int entry = 0;
  for (const Layer& layer : layers_) {
    drawn.insert(0, element(text(R"(g class="{}")", layer.name), layer.markup));
    if (!with_legend) continue;
    const int row = entry / 2, column = entry++ % 2;
    legend += moved(20 + column * kLegendColumn, below + kLegendRow * row + 6,
                    layer.symbol + label(19, 4, layer.words, R"(font-size="11.5")"));
  }
  // The inner element clips the plot to the axes. Its data attributes give scripts the zero line and the scale.
  const std::string plot =
      axes() + element(text(R"(svg width="{:.1f}" height="{:.1f}" data-zero="{:.2f}" data-scale="{:.2f}")", width_,
                            height_, top_ * scale_, scale_),
                       drawn);
  return element(
      text(
          R"(svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" )"
          R"(font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#222")",
          kLeft + room + kRight, below + kLegendRow * std::ceil(entry / 2.0)),
      text("<!-- {} -->\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n",
           io::marker_of(io::Output::diagram)) +
          label(kLeft, 24, title, R"(font-size="15" font-weight="bold")") +
          moved(kLeft + (room - width_) / 2, above, plot) + legend);
}

}  // namespace neckline::report
