#include <algorithm>

#include "apps/report/canvas.h"
#include "apps/report/language.h"
#include "apps/report/method_styles.h"
#include "apps/report/report.h"
#include "engine/base/text.h"

namespace neckline::report {
namespace {

using io::Colour;

constexpr int kPanel = 600, kMargin = 24, kHeading = 104, kCaption = 96, kBarWidth = 100;
/// When the picture is printed 17 cm wide, this type is about 8 points.
constexpr int kType = 30;
constexpr float kHighestRate = 1.2F;
constexpr Colour kWhite{255, 255, 255}, kInk{34, 34, 34}, kUnmeasured{228, 228, 228}, kOutline{255, 40, 90};

/// Dark blue through green to yellow, rising evenly in lightness.
Colour colour_of(float rate) {
  constexpr std::array<Colour, 5> kStops{
      {{35, 25, 80}, {50, 85, 140}, {35, 145, 140}, {110, 200, 95}, {250, 235, 60}}};
  if (std::isnan(rate)) return kUnmeasured;
  const float place = std::clamp(rate / kHighestRate, 0.0F, 1.0F) * (kStops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), kStops.size() - 2);
  Colour colour{};
  for (std::size_t i = 0; i < colour.size(); ++i) {
    colour[i] = static_cast<std::uint8_t>(std::lerp(static_cast<float>(kStops[below][i]),
                                                    static_cast<float>(kStops[below + 1][i]),
                                                    place - static_cast<float>(below)));
  }
  return colour;
}

/// One field, scaled to fit a panel, with y upwards.
class Panel {
 public:
  Panel(Canvas& canvas, int left, const forming::Image& field)
      : canvas_(canvas),
        field_(field),
        columns_(bands_of(field.width, left)),
        rows_(bands_of(field.height, kHeading)) {}

  void paint() const {
    for (const Band& row : rows_) {
      for (const Band& column : columns_)
        canvas_.fill(column.first, row.first, column.pixels, row.pixels, colour_of(field_[node_at(column, row)]));
    }
  }

  void outline(const forming::Region& region, Colour colour) const {
    if (region.empty()) return;
    std::vector<bool> inside(field_.size());
    for (const int node : region) inside[node] = true;
    for (const Band& row : rows_) {
      for (const Band& column : columns_) {
        const bool here = inside[node_at(column, row)];
        if (&column != &columns_.back() && here != inside[node_at((&column)[1], row)])
          canvas_.fill(column.first + column.pixels - 1, row.first, 2, row.pixels + 1, colour);
        if (&row != &rows_.back() && here != inside[node_at(column, (&row)[1])])
          canvas_.fill(column.first, row.first + row.pixels - 1, column.pixels + 1, 2, colour);
      }
    }
  }

 private:
  /// The pixels, along one axis, that show one line of nodes.
  struct Band {
    int line, first, pixels;
  };

  [[nodiscard]] std::vector<Band> bands_of(int lines, int start) const {
    const double scale = static_cast<double>(kPanel) / std::max(field_.width, field_.height);
    std::vector<Band> bands;
    for (int pixel = 0; pixel < lines * scale; ++pixel) {
      const int line = std::min(static_cast<int>(pixel / scale), lines - 1);
      if (bands.empty() || bands.back().line != line) bands.push_back({line, start + pixel, 0});
      ++bands.back().pixels;
    }
    return bands;
  }

  [[nodiscard]] int node_at(const Band& column, const Band& row) const {
    return (field_.height - 1 - row.line) * field_.width + column.line;
  }

  Canvas& canvas_;
  const forming::Image& field_;
  std::vector<Band> columns_, rows_;
};

void draw_colour_bar(Canvas& canvas, int left, int height) {
  for (int y = 0; y < height; ++y)
    canvas.fill(left, kHeading + y, 24, 1,
                colour_of(kHighestRate * (1 - static_cast<float>(y) / static_cast<float>(height))));
  for (const float rate : {0.0F, 0.5F, 1.0F}) {
    const int y = kHeading + static_cast<int>(static_cast<float>(height - 1) * (1 - rate / kHighestRate));
    canvas.fill(left + 24, y - 1, 7, 2, kInk);
    canvas.write(left + 37, y + 8, text("{:.1f}", rate), kType, kInk);
  }
}

struct Shown {
  const forming::Image& field;
  std::string caption;
  forming::Region outlined;
};

std::string panels_png(const forming::SpecimenResult& result, const std::vector<Shown>& panels,
                       const std::string& title, const std::string& foot) {
  const forming::Image& field = panels.front().field;
  const int height = std::max(kPanel * field.height / std::max(field.width, field.height), 160);
  const int bar_left = kMargin + std::max(2, static_cast<int>(panels.size())) * (kPanel + kMargin);
  Canvas canvas(bar_left + kBarWidth, kHeading + height + kCaption, kWhite);
  canvas.write(kMargin, 40, text("{}{}: {}", result.entry.name, result.simulated ? " (simulated)" : "", title),
               kType + 2, kInk);
  draw_colour_bar(canvas, bar_left, height);
  int left = kMargin;
  for (const Shown& shown : panels) {
    const Panel panel(canvas, left, shown.field);
    panel.paint();
    panel.outline(shown.outlined, kWhite);
    panel.outline(result.core, kOutline);
    canvas.write(left, kHeading - 14, shown.caption, kType, kInk);
    left += kPanel + kMargin;
  }
  const double span_mm = std::max(field.width, field.height) * result.pitch_mm;
  const int bar_mm = span_mm > 30 ? 10 : 2, length = static_cast<int>(kPanel * bar_mm / span_mm);
  canvas.fill(kMargin, kHeading + height + 22, length, 6, kInk);
  canvas.write(kMargin + length + 12, kHeading + height + 33, text("{} mm", bar_mm), kType, kInk);
  const Language say;
  canvas.write(kMargin, kHeading + height + 74,
               text("Red: the core, at ({}, {}) mm. {}", say.figure(result.neck_mm[0], 1),
                    say.figure(result.neck_mm[1], 1), foot),
               kType - 3, kInk);
  return canvas.png();
}

}  // namespace

std::string neck_png(const forming::SpecimenResult& result) {
  const forming::Onset& onset = result.answer();
  const forming::StageView &first = result.views.front(), &last = result.views.back();
  std::vector<Shown> panels;
  if (&first != &last)
    panels.push_back(
        {first.rate, text("Onset, stage {:.1f}: major strain {:.3f}", first.stage, onset.limit.major)});
  panels.push_back({last.rate, text("Last valid stage, {:.0f}", last.stage), onset.area});
  return panels_png(
      result, panels, "thinning rate as a share of the core's, on the undeformed sheet",
      text("{}{}{}.", onset.area.empty() ? "" : "White: the neck. ", style_of(result.default_method).english,
           onset.status == forming::Status::necked ? "" : text(": {}", name_of(onset.status))));
}

std::string grad_cam_png(const forming::SpecimenResult& result, const forming::StageView& view) {
  std::vector<Shown> panels{{view.rate, "Thinning rate as a share of the core's"}};
  for (const auto& [method, heat] : view.grad_cam) panels.push_back({heat, text("Grad-CAM of {}", method)});
  return panels_png(result, panels, text("stage {}, on the undeformed sheet", view.stage),
                    "Each Grad-CAM is scaled by its own peak.");
}

}  // namespace neckline::report
