#include "forming/part/layers.h"

#include <algorithm>

#include "io/part/tensor.h"

namespace neckline::forming {
namespace {

using io::Layer;

bool has_value(const Layer& layer) { return std::isfinite(layer.xx + layer.yy + layer.xy); }

bool is_middle(const Layer& layer) { return std::abs(layer.place) < 1e-3F; }

class SpotReader {
 public:
  SpotReader(const Curve& curve, LayerReading& reading) : curve_(curve), reading_(reading) {}

  void read(std::span<const Layer> layers) {
    const Layer *lowest = nullptr, *highest = nullptr;
    bool has_middle = false, has_unnamed = false, has_numbered = false;
    for (const Layer& layer : layers) {
      if (!has_value(layer)) {
        reading_.flags.add(Flag::without_strain);
        continue;
      }
      has_middle = has_middle || is_middle(layer);
      has_unnamed = has_unnamed || layer.place == io::kUnnamedLayer;
      has_numbered = has_numbered || layer.place == io::kNumberedLayer;
      if (layer.place >= io::kUnnamedLayer) continue;
      if (lowest == nullptr || layer.place < lowest->place) lowest = &layer;
      if (highest == nullptr || layer.place > highest->place) highest = &layer;
    }
    const bool has_sides = lowest != nullptr && lowest->place < 0 && highest->place > 0;
    // With a surface given twice, it is unknown which two rows belong together.
    const bool has_pair = has_sides && std::ranges::count(layers, lowest->place, &Layer::place) == 1 &&
                          std::ranges::count(layers, highest->place, &Layer::place) == 1;
    const bool knows_middle = has_middle || has_pair;
    const bool has_one_side = lowest != nullptr && !has_middle && !has_sides && !has_unnamed && !has_numbered;
    if (has_one_side) reading_.flags.add(Flag::one_surface);
    if (has_pair && !has_middle) {
      const float share = lowest->place / (lowest->place - highest->place);
      judge({0, std::lerp(lowest->xx, highest->xx, share), std::lerp(lowest->yy, highest->yy, share),
             std::lerp(lowest->xy, highest->xy, share)},
            Use::decides);
    }
    for (const Layer& layer : layers) {
      if (!has_value(layer)) continue;
      const bool decides = is_middle(layer) || layer.place == io::kUnnamedLayer ||
                           (!knows_middle && (has_sides || layer.place == io::kNumberedLayer));
      judge(layer, decides ? Use::decides : (has_one_side ? Use::is_shown : Use::is_surface));
    }
  }

 private:
  enum class Use : std::uint8_t { decides, is_shown, is_surface };

  void judge(const Layer& layer, Use use) {
    const io::Principal strain = io::principal_of(layer);
    const auto as_float = [](double value) { return static_cast<float>(std::clamp(value, -1e30, 1e30)); };
    const float major = as_float(strain.major), minor = as_float(strain.minor),
                margin = as_float(major_at_or_end(curve_, strain.minor) - strain.major);
    reading_.least_minor = std::min(reading_.least_minor, minor);
    reading_.most_minor = std::max(reading_.most_minor, minor);
    reading_.largest = std::max({reading_.largest, major, -minor});
    if (use == Use::decides) {
      reading_.is_over = reading_.is_over || !(margin > 0);
      reading_.thinning = std::fmax(reading_.thinning, major + minor);
    } else if (!(margin > 0)) {
      reading_.flags.add(Flag::surface_over);
    }
    if (use != Use::is_surface && !(margin >= reading_.margin))
      std::tie(reading_.major, reading_.minor, reading_.margin) = std::tie(major, minor, margin);
  }

  const Curve& curve_;
  LayerReading& reading_;
};

}  // namespace

LayerReading read_layers(std::span<const Layer> layers, const Curve& curve) {
  LayerReading reading;
  if (layers.empty()) reading.flags.add(Flag::without_strain);
  while (!layers.empty()) {
    std::size_t count = 1;
    while (count < layers.size() && layers[count].spot == layers.front().spot) ++count;
    SpotReader(curve, reading).read(layers.first(count));
    layers = layers.subspan(count);
  }
  return reading;
}

}  // namespace neckline::forming
