#include "forming/neck/window.h"

namespace neckline::forming {

Window::Window(int side, Spot centre, Steps steps, double angle_rad)
    : side_(side), centre_(centre), steps_(steps), cosine_(std::cos(angle_rad)), sine_(std::sin(angle_rad)) {}

Image Window::crop(const Image& field) const {
  const Spots pixels(side_, side_, [*this](int column, int row) {
    const double u = steps_.x * (column - side_ / 2.0), v = steps_.y * (row - side_ / 2.0);
    return Spot{centre_.x + cosine_ * u - sine_ * v, centre_.y + sine_ * u + cosine_ * v};
  });
  // A coarser window averages the nodes that it would otherwise skip.
  return steps_.x > 1.2 ? pixels.sample(blur(field, 0.4 * steps_.x)) : pixels.sample(field);
}

Image Window::paste(const Image& window, const Image& field) const {
  const Spots nodes(field.width, field.height, [*this](int column, int row) {
    const double x = column - centre_.x, y = row - centre_.y;
    return Spot{side_ / 2.0 + (cosine_ * x + sine_ * y) / steps_.x,
                side_ / 2.0 + (cosine_ * y - sine_ * x) / steps_.y};
  });
  Image pasted = nodes.sample(window);
  for (int node = 0; node < field.size(); ++node) pasted[node] = std::isnan(field[node]) ? NAN : pasted[node];
  return pasted;
}

Region Window::nodes_in(const Region& pixels, const Image& field) const {
  Image mask(side_, side_, 0);
  for (const int pixel : pixels) mask[pixel] = 1;
  const Image pasted = paste(mask, field);
  Region nodes;
  for (int node = 0; node < field.size(); ++node) {
    if (pasted[node] >= 0.5F) nodes.push_back(node);
  }
  return nodes;
}

}  // namespace neckline::forming
