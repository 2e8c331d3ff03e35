#pragma once

// The features of section 4.2, each taken on all three strains.

#include <functional>
#include <string>

#include "forming/stages/image_stack.h"

namespace neckline::stages {

struct Feature {
  std::string name;
  /// Appends to each patch's row.
  std::function<void(const stats::Picture&, const std::vector<stats::Box>&, std::vector<std::vector<float>>& rows)>
      describe;
};

const std::vector<Feature>& all_features();

/// A feature on an area: what a forest is given.
struct Descriptor {
  const Feature* feature = nullptr;
  const Area* area = nullptr;

  /// Appends one row for each patch.
  void describe(const ImageStack& images, int stage, const Turn& turn, std::vector<float>& values) const;
  /// The length of a row.
  [[nodiscard]] int columns() const;
};

/// Each of these features on each of these areas; none stands for all. Throws `UsageError` for an unknown name.
std::vector<Descriptor> descriptors_of(const std::vector<std::string>& features,
                                       const std::vector<std::string>& areas);

}  // namespace neckline::stages
