#pragma once

// The pictures that the supervised method sees (Affronti et al., 2018, sections 4.1 and 4.4).

#include <array>

#include "forming/specimen/specimen.h"
#include "stats/texture.h"

namespace neckline::stages {

/// The value of a point that was lost in the crack. No sheet has such a strain, so it makes a strong edge.
inline constexpr float kLostStrain = -1;

/// Where features are taken.
struct Area {
  const char* name;
  /// The side in pixels, around the neck. 0 means the largest rectangle around the specimen's centre of mass.
  int side;
  /// Whether it is cut into nine overlapping patches of two thirds of that side, each classified on its own.
  bool in_patches;

  [[nodiscard]] int patches() const { return in_patches ? 9 : 1; }
};

inline constexpr auto kAreas =
    std::to_array({Area{"patches-16", 24, true}, Area{"patches-24", 36, true}, Area{"patches-32", 48, true},
                   Area{"single-24", 24, false}, Area{"single-36", 36, false}, Area{"single-48", 48, false},
                   Area{"centred", 0, false}});

/// How a picture is augmented.
struct Turn {
  bool flip_x = false, flip_y = false;
  double angle_rad = 0;
};

/// Major strain, minor strain and thinning of an area, with a rim for the features to reach into.
struct Cutout {
  std::array<stats::Picture, 3> strains;
};

/// All stages of a test, those past the crack too, without gaps and at one pitch.
class ImageStack {
 public:
  static constexpr double kPitchMm = forming::kReferencePitchMm;

  ImageStack() = default;
  /// Throws `InputError`, before it copies any stage, if they would take more than `most_bytes`.
  ImageStack(const forming::Specimen& specimen, std::size_t most_bytes);

  [[nodiscard]] int stages() const { return static_cast<int>(major_.size()); }
  [[nodiscard]] Cutout cut(int stage, const Area& area, const Turn& turn = {}) const;
  /// Within its cutout, which is the same for all areas of one side.
  [[nodiscard]] std::vector<stats::Box> patches_of(const Area& area) const;

 private:
  /// Its width and height.
  [[nodiscard]] std::array<int, 2> size_of(const Area& area) const;

  std::vector<forming::Image> major_, minor_;
  stats::Box centred_;
  /// Between four pixels, so that a flip takes an area of even side onto itself.
  forming::Spot neck_;
};

/// Interpolates each pixel over the stages in which it is missing. One that stays missing from `first_crack_stage`
/// or a later one becomes `kLostStrain`. Any other is continued from its neighbours.
void close_gaps(std::vector<forming::Image>& stages, int first_crack_stage);

}  // namespace neckline::stages
