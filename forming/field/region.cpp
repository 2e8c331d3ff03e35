#include "forming/field/region.h"

#include <algorithm>
#include <queue>
#include <unordered_set>

namespace neckline::forming {
namespace {

/// Spreads `value` by one pixel.
Image spread(const Image& mask, float value) {
  Image result = mask;
  for (int pixel = 0; pixel < mask.size(); ++pixel) {
    if (mask[pixel] == value) mask.for_neighbours(pixel, [&](int other) { result[other] = value; });
  }
  return result;
}

}  // namespace

double mean_over(const Image& image, const Region& region) {
  double sum = 0;
  int count = 0;
  for (const int pixel : region) {
    if (std::isnan(image[pixel])) continue;
    sum += image[pixel];
    ++count;
  }
  return count > 0 ? sum / count : NAN;
}

double highest_over(const Image& image, const Region& region) {
  float highest = NAN;
  for (const int pixel : region) highest = std::fmax(highest, image[pixel]);
  return highest;
}

Spot centroid(const Image& image, const Region& region) {
  Spot sum;
  for (const int pixel : region) {
    sum.x += image.spot(pixel).x;
    sum.y += image.spot(pixel).y;
  }
  const auto count = static_cast<double>(region.size());
  return {sum.x / count, sum.y / count};
}

Region disc(const Image& image, Spot centre, double radius_px) {
  Region region;
  for (int y = static_cast<int>(centre.y - radius_px); y <= centre.y + radius_px; ++y) {
    for (int x = static_cast<int>(centre.x - radius_px); x <= centre.x + radius_px; ++x) {
      if (!std::isnan(image.at(x, y)) && std::hypot(x - centre.x, y - centre.y) <= radius_px)
        region.push_back(y * image.width + x);
    }
  }
  return region;
}

int highest_pixel(const Image& image) {
  int highest = -1;
  for (int pixel = 0; pixel < image.size(); ++pixel) {
    if (!std::isnan(image[pixel]) && (highest < 0 || image[pixel] > image[highest])) highest = pixel;
  }
  return highest;
}

Region grow_region(const Image& image, int seed, int count) {
  std::priority_queue<std::pair<float, int>> frontier;
  std::unordered_set<int> seen{seed};
  frontier.emplace(image[seed], seed);
  Region region;
  while (!frontier.empty() && std::ssize(region) < count) {
    region.push_back(frontier.top().second);
    frontier.pop();
    image.for_neighbours(region.back(), [&](int other) {
      if (!std::isnan(image[other]) && seen.insert(other).second) frontier.emplace(image[other], other);
    });
  }
  return region;
}

std::vector<Region> parts_above(const Image& image, float level) {
  std::vector<bool> taken(image.size());
  std::vector<Region> parts;
  for (int seed = 0; seed < image.size(); ++seed) {
    Region part;
    const auto take = [&](int pixel) {
      if (image[pixel] >= level && !taken[pixel]) {
        taken[pixel] = true;
        part.push_back(pixel);
      }
    };
    take(seed);
    for (std::size_t next = 0; next < part.size();) image.for_neighbours(part[next++], take);
    if (!part.empty()) parts.push_back(std::move(part));
  }
  std::ranges::stable_sort(parts, std::greater<>(), &Region::size);
  return parts;
}

std::vector<Region> parts_of(const Region& region, const Image& like, std::size_t least) {
  if (region.size() < least) return {};
  Image marked(like.width, like.height, 0);
  for (const int pixel : region) marked[pixel] = 1;
  std::vector<Region> parts = parts_above(marked, 1);
  std::erase_if(parts, [&](const Region& part) { return part.size() < least; });
  return parts;
}

Region part_overlapping(const std::vector<Region>& parts, const Region& other) {
  const std::unordered_set<int> wanted(other.begin(), other.end());
  Region best;
  std::ptrdiff_t most = 0;
  for (const Region& part : parts) {
    const auto shared = std::ranges::count_if(part, [&](int pixel) { return wanted.contains(pixel); });
    if (shared > most) {
      most = shared;
      best = part;
    }
  }
  return best;
}

Region with_surroundings(const Image& like, Region region, int rings) {
  std::unordered_set<int> seen(region.begin(), region.end());
  std::size_t next = 0;
  for (int ring = 0; ring < rings; ++ring) {
    for (const std::size_t end = region.size(); next < end; ++next) {
      like.for_neighbours(region[next], [&](int other) {
        if (seen.insert(other).second) region.push_back(other);
      });
    }
  }
  std::ranges::sort(region);
  return region;
}

Image close_mask(const Image& mask) { return spread(spread(mask, 1), 0); }

}  // namespace neckline::forming
