#pragma once

// The forming limit diagram as SVG. Every output draws it here.

#include "apps/report/language.h"
#include "forming/flc/notices.h"

namespace neckline::report {

/// Attributes of a line.
std::string pen(std::string_view colour, double width, std::string_view dashes = "none");

/// Minor against major strain, on equal scales. It is drawn in layers, the first of which lies on top.
class Diagram {
 public:
  /// The axes fit `points`. Engineering strain is in %.
  Diagram(const forming::Curve& points, const Language& say, bool engineering = false);

  struct Layer {
    /// `name` is the layer's CSS class. The symbol is centred on the origin.
    std::string name, words, symbol, markup;
  };
  /// A layer without markup is ignored.
  void add(Layer layer);
  /// A layer of one line, which is broken at the gaps.
  void add_line(const std::string& name, const std::string& words, const forming::Curve& curve,
                const std::string& stroke, const forming::Notices& gaps = {}, const std::string& more = {});
  /// A layer with that symbol at each point.
  void add_marks(const std::string& name, const std::string& words, const forming::Curve& points,
                 const std::string& symbol);

  /// The same with plain dots, for very many points.
  void add_cloud(const std::string& words, const forming::Curve& points, std::string_view colour);

  [[nodiscard]] std::string line(const forming::Curve& curve, const std::string& stroke,
                                 const forming::Notices& gaps = {}) const;
  [[nodiscard]] std::string marks(const forming::Curve& points, const std::string& symbol) const;
  /// The points' geometries, beside them.
  [[nodiscard]] std::string names(const forming::Curve& curve, std::string_view colour) const;

  [[nodiscard]] const std::vector<Layer>& layers() const { return layers_; }
  [[nodiscard]] std::string svg(bool with_legend = true, const std::string& title = {}) const;

 private:
  [[nodiscard]] double shown(double strain) const { return engineering_ ? std::expm1(strain) : strain; }
  [[nodiscard]] double x(const forming::CurvePoint& point) const { return (shown(point.minor) - left_) * scale_; }
  [[nodiscard]] double y(const forming::CurvePoint& point) const { return (top_ - shown(point.major)) * scale_; }
  [[nodiscard]] std::string axes() const;

  Language say_;
  bool engineering_;
  /// In the measure that is shown.
  double left_, top_, tick_;
  /// In pixels.
  double scale_, width_, height_;
  std::vector<Layer> layers_;
};

}  // namespace neckline::report
