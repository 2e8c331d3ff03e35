#pragma once

// The features of section 4.2, each taken on all three strains.

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "forming/stages/image_stack.h"

namespace neckline::stages {

/// One strain of a cutout, with what the features of one family share. Each is made on first use.
struct Texture {
  const stats::Picture& picture;
  std::optional<stats::Gradients> gradients;
  std::optional<stats::BinaryPatterns> patterns;
};

struct Feature {
  std::string name;
  /// Features of the same family can share a `Texture`.
  std::string family;
  /// Appends to each patch's row.
  std::function<void(Texture&, const std::vector<stats::Box>&, std::vector<std::vector<float>>& rows)> describe;
};

const std::vector<Feature>& all_features();

/// A feature on an area: what a forest is given.
struct Descriptor {
  const Feature* feature = nullptr;
  const Area* area = nullptr;

  /// The length of a row.
  [[nodiscard]] int columns() const;
};

struct AugmentedStage {
  int stage = 0;
  Turn turn;
};

/// For each descriptor, a row for each patch of each picture. They must be of one family and side, and so share
/// most of the work.
std::vector<std::vector<float>> describe(std::span<const Descriptor> kin, const ImageStack& images,
                                         std::span<const AugmentedStage> pictures);

/// Each of these features on each of these areas. An empty list means all. Throws `UsageError` for an unknown name.
std::vector<Descriptor> descriptors_of(const std::vector<std::string>& features,
                                       const std::vector<std::string>& areas);

}  // namespace neckline::stages
