#pragma once

#include "apps/api/neckline.h"
#include "io/part/part_source.h"

namespace neckline::api {

/// A part from the caller's arrays, which must outlive it. A second specimen holds the nodes of its mesh.
std::unique_ptr<io::PartSource> open_array_part(std::span<const neckline_specimen> specimens,
                                                const io::PartOptions& options, int threads);

}  // namespace neckline::api
