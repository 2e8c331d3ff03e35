#pragma once

// Follows places whose strain is false, through a recording.
//
// A patch of points that slips stretches the sheet on one side and squeezes it on the other, from one stage to the
// next. No sheet thickens so suddenly, and none strains much for one stage and then stops. Such a place is false
// until it jumps back.

#include <functional>

#include "forming/field/field_sequence.h"

namespace neckline::forming {

/// A step is sudden if it is this many times the largest ones before it.
inline constexpr double kJumpFactor = 4;

class FalseStrains {
 public:
  /// The step from one stage to the next.
  struct Step {
    const StrainField &before, &after;
    double duration;
    /// The most that any place was expected to strain in it.
    double expected;
  };

  /// Learns from the stages up to `last` how far thinning falls in a usual step, by noise or wrinkles.
  FalseStrains(const FieldSequence& fields, int last);

  /// Lets go of the places that have jumped back. Call it first for each stage.
  void release(const StrainField& field);
  /// Takes on those that jump in `step`. `is_real(node, size)` may vouch for a sudden thinning.
  void take_on(const Step& step, const std::function<bool(int, double)>& is_real);
  /// The thinning in that step; NaN where a lost point may explain it, or strain is or just was false.
  [[nodiscard]] Image thinning_in(const Step& step) const;

  /// Where strain is false now.
  [[nodiscard]] Region nodes() const;
  /// Those, and where it was in the stage before.
  [[nodiscard]] const Region& recent_nodes() const { return recent_; }
  [[nodiscard]] int places_found() const { return places_found_; }

 private:
  /// Of a node's thinning: the false step, the true one then, and the value when it last had all its points.
  struct Jump {
    int node;
    float size, usual_step, thinning;
  };
  struct Place {
    Region nodes;
    std::vector<Jump> jumps;
  };

  /// The node that thins most, of those that do so suddenly; or -1.
  [[nodiscard]] int most_sudden(const Image& thinning, double duration) const;
  /// Where `thinning` leaves its earlier rate by more than `least_jump`. It becomes NaN there.
  void add_places(const Step& step, double least_jump, Image& thinning);

  double usual_fall_, last_fall_ = 0;
  std::vector<Place> places_;
  Region recent_;
  /// Of thinning, in the step before.
  Image rate_;
  int places_found_ = 0;
};

}  // namespace neckline::forming
