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
  /// The largest strain that was expected anywhere in this step. Infinite if the step should not be checked.
  double expected;
};

class MismatchTracker {
 public:
  explicit MismatchTracker(double pitch_mm) : pitch_mm_(pitch_mm) {}

  /// Forgets the places that have jumped back, or that have turned out to be real. Call it first for each step.
  void release(const Step& step);
  /// Adds the places that jump in `step`. `is_neck(node, size)` may say that a sudden thinning is real. Returns
  /// whether points have slipped. A place that only thins may still turn out to be real.
  bool find_new(const Step& step, const std::function<bool(int, double)>& is_neck);
  /// The thinning in that step. NaN where a lost point may explain it, and at `recent_nodes`.
  [[nodiscard]] Image thinning_in(const Step& step) const;

  /// Where strain is false now, in rising order.
  [[nodiscard]] Region nodes() const;
  /// The nodes whose strain was false in the previous stage.
  [[nodiscard]] const Region& recent_nodes() const { return recent_; }
  [[nodiscard]] int places_found() const { return places_found_; }

 private:
  /// A jump in a node's thinning: the false step, the true step, and the last value measured with all its points.
  struct Jump {
    int node;
    float size, usual_step, thinning;
  };
  struct Place {
    Region nodes;
    std::vector<Jump> jumps;
    /// Is set for one step, if nothing thickened nearby. A neck or a moving band would continue at about this rate.
    double sudden_rate;
  };

  /// Among the nodes that thin suddenly, the one that thins most; or -1.
  [[nodiscard]] int most_sudden(const Image& thinning, double duration) const;
  /// Adds the places where `thinning` jumps away from its earlier rate, and sets it to NaN there.
  void add_places(const Step& step, double sudden_rate, Image& thinning);

  double pitch_mm_;
  /// The greatest thickening in the recent steps, which comes from noise or wrinkles.
  double noise_ = 0;
  std::vector<Place> places_;
  Region recent_;
  /// The thinning rate in the previous step.
  Image rate_;
  int places_found_ = 0;
};

}  // namespace neckline::forming
