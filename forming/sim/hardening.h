#pragma once

#include <array>
#include <vector>

namespace neckline::forming {

/// Flow stress = (Swift's term + Voce's term) * (1 + rate / quiet rate)^m.
struct Hardening {
  /// Swift's, which rises without end: strength * (offset + strain)^n.
  float strength, offset, n;
  float m;
  /// Voce's, which saturates: ceiling - reserve * exp(-decay * strain).
  float ceiling, reserve, decay;
};

/// One value per node or cell of a solver. All are flat and padded, so every access is a plain vector load.
using Values = std::vector<float>;
using Vectors = std::array<Values, 3>;

}  // namespace neckline::forming
