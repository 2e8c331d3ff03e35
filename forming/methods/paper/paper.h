#pragma once

// The method of Jaremenko et al. It has two steps, because its clusters are fitted to all specimens
// of a geometry together.

#include <array>
#include <span>

#include "forming/methods/loaded_model.h"
#include "forming/methods/onset.h"
#include "forming/methods/paper/phases.h"

namespace neckline::forming {

/// Levels of the necking membership, not shares of parts that fail. The method's own answer is that at 0.5.
inline constexpr auto kQuantiles = std::to_array({0.05, 0.25, 0.5, 0.75, 0.95});

/// The key in `Onset::other_limits`.
std::string quantile_name(double quantile);
inline constexpr const char* kPixelLimit = "pixel";
inline constexpr const char* kSegmentedLimit = "segmented_neck";

/// What is kept of a specimen until its geometry is clustered.
struct PaperTrack {
  /// Final already if no frame is embedded.
  Onset onset;
  EmbeddedTest embedded;
  PaperVariant variant = PaperVariant::any_camera;
  /// The path on which the limit is read: the core's, which does not depend on the spacing of the points. As
  /// published, it is that of the segmented neck.
  StrainPath path;
  /// May be empty.
  StrainPath segmented_path;
};

/// Embeds and segments the specimen's difference frames.
PaperTrack track_paper(const Specimen& specimen, const LoadedModel& model, Random random);

/// PCA and three Student-t clusters (homogeneous, transition, necking) over the tracks of one geometry, which
/// are of one variant. Completes each track's onset.
void cluster_paper(std::span<PaperTrack> tracks);

}  // namespace neckline::forming
