#pragma once

// Gives missing pixels the mean of their neighbours.

#include <span>

#include "forming/field/image.h"

namespace neckline::forming {

/// Only where at least `least_neighbours` of the eight have a value.
void fill_from_neighbours(Image& image, int least_neighbours);

/// Continues each image smoothly into its missing pixels, so that the specimen's edge leaves no step. The images
/// must have the same size. Up to three that lack the same pixels take hardly longer than one.
void extend_outward(std::span<Image> images);
inline void extend_outward(Image& image) { extend_outward({&image, 1}); }

}  // namespace neckline::forming
