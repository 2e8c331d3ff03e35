#include "forming/neck/window.h"

namespace neckline::forming {

Window::Window(int side, Spot centre, Steps steps, double angle_rad)
    : side_(side), centre_(centre), steps_(steps), cosine_(std::cos(angle_rad)), sine_(std::sin(angle_rad)) {}

Image Window::crop(const Image& field) const {
  // A coarser window averages the nodes that it would otherwise skip.
  const Image source = steps_.x > 1.2 ? blur(field, 0.4 * steps_.x) : field;
  Image window(side_, side_);
  for (int row = 0; row < side_; ++row) {
    for (int column = 0; column < side_; ++column) {
      const double u = steps_.x * (column - side_ / 2.0), v = steps_.y * (row - side_ / 2.0);
      window[row * side_ + column] =
          sample(source, {centre_.x + cosine_ * u - sine_ * v, centre_.y + sine_ * u + cosine_ * v});
    }
  }
  return window;
}

Image Window::paste(const Image& window, const Image& field) const {
  Image pasted(field.width, field.height);
  for (int node = 0; node < field.size(); ++node) {
    const double x = field.spot(node).x - centre_.x, y = field.spot(node).y - centre_.y;
    if (!std::isnan(field[node]))
      pasted[node] = sample(window, {side_ / 2.0 + (cosine_ * x + sine_ * y) / steps_.x,
                                     side_ / 2.0 + (cosine_ * y - sine_ * x) / steps_.y});
  }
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
