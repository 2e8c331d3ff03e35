#pragma once

#include "forming/field/image.h"

namespace neckline::forming {

/// Over the pixels that have a value; NaN if none has.
double mean_over(const Image& image, const Region& region);
double highest_over(const Image& image, const Region& region);
Spot centroid(const Image& image, const Region& region);

/// The pixels that have a value within `radius_px` of `centre`.
Region disc(const Image& image, Spot centre, double radius_px);

/// The pixel of highest value, or -1 if none has a value.
int highest_pixel(const Image& image);

/// Grows from `seed` to `count` pixels, always by the highest pixel that touches the region.
Region grow_region(const Image& image, int seed, int count);

/// The connected parts (diagonals count) of the pixels at or above `level`, largest first.
std::vector<Region> parts_above(const Image& image, float level);

/// The connected parts of `region` that have at least `least` pixels, largest first.
std::vector<Region> parts_of(const Region& region, const Image& like, std::size_t least);

/// Of `parts`, the one that shares most pixels with `other`; empty if none shares any.
Region part_overlapping(const std::vector<Region>& parts, const Region& other);

/// `region` and all pixels within `rings` steps of it, in rising order.
Region with_surroundings(const Image& like, Region region, int rings);

/// Morphological closing of a mask of 0 and 1 by a 3 x 3 square.
Image close_mask(const Image& mask);

}  // namespace neckline::forming
