#pragma once

// Follows the places whose strain is false because their points were matched wrongly.
//
// A patch of points that slips stretches the sheet on one side and squeezes it on the other, from one stage to the
// next. No sheet thickens so suddenly, and none strains much for one stage and then stops. Such a place is false
// until it jumps back.

#include <functional>

#include "forming/field/material_grid.h"

namespace neckline::forming {

/// From one stage to the next.
struct Step {
  const StrainField &before, &after;
  double duration;
  /// The most that any place was expected to strain in it. Infinite for a step that is not to be judged.
  double expected;
};

class MismatchTracker {
 public:
  explicit MismatchTracker(double pitch_mm) : pitch_mm_(pitch_mm) {}

  /// Forgets the places that have jumped back, or that have turned out to be real. Call it first for each step.
  void release(const Step& step);
  /// Adds those that jump in `step`. `is_neck(node, size)` may say that a sudden thinning is real.
  /// Returns whether points have slipped; a place that only thins may still turn out to be real.
  bool find_new(const Step& step, const std::function<bool(int, double)>& is_neck);
  /// The thinning in that step. NaN where a lost point may explain it, and at `recent_nodes`.
  [[nodiscard]] Image thinning_in(const Step& step) const;

  /// Where strain is false now, in rising order.
  [[nodiscard]] Region nodes() const;
  /// Where it was false in the stage before.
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
    /// For one step, if nothing thickened beside it. A neck or a moving band would go on at about this rate.
    double sudden_rate;
  };

  /// The node that thins most, of those that do so suddenly; or -1.
  [[nodiscard]] int most_sudden(const Image& thinning, double duration) const;
  /// Wherever `thinning` leaves its earlier rate. It becomes NaN there.
  void add_places(const Step& step, double sudden_rate, Image& thinning);

  double pitch_mm_;
  /// The greatest thickening in the recent steps, by noise or wrinkles.
  double noise_ = 0;
  std::vector<Place> places_;
  Region recent_;
  /// Of thinning, in the step before.
  Image rate_;
  int places_found_ = 0;
};

}  // namespace neckline::forming
