#pragma once

// What a test in progress can still be seen of. Nothing later is known, so each stage is held against the ones
// before.

#include "forming/neck/neck.h"

namespace neckline::forming {

/// Finds the holes in each stage: patches that are lost, or whose strain has jumped as no sheet's does.
class Sight {
 public:
  Sight(const StrainField& undeformed, double pitch_mm);

  /// Takes each stage in turn, and erases from it the strains that are false.
  void screen(StrainField& field);
  /// Whether much of the core lies in a hole, or a hole within the sheet lies so near that it may hold the true
  /// core.
  [[nodiscard]] bool hides(const NeckCore& core) const;
  /// Whether a hole has just opened or grown where `thinning` is over `least`.
  [[nodiscard]] bool opens_where_thin(const Image& thinning, double least) const;
  /// Without what lies near a hole, since the tips of a crack go on straining as it runs.
  [[nodiscard]] Image clear_of_holes(Image image) const;

 private:
  void find_jumps(const Image& major);
  void find_holes(const StrainField& field);

  double pitch_mm_;
  /// NaN off the specimen; and on its rim too.
  Image on_sheet_, inside_;
  /// The major strain that each node was last believed to have, and what that may grow by in a stage unseen.
  Image believed_, allowance_;
  Image last_measured_;
  std::array<float, 2> peak_steps_{};
  bool strained_ = false;
  Region jumped_, in_holes_, in_inner_holes_, newly_in_holes_;
};

/// Once a hole has opened, tells a crack from glare or flaked paint: a cracked sheet carries no load, so
/// the sheet around it stops straining.
class CrackVigil {
 public:
  /// From the last stage in which the core was seen. `pace` is the major strain that it gained a stage; NaN if
  /// unknown.
  CrackVigil(Image major, double pace) : before_(std::move(major)), pace_(pace) {}

  /// Takes each further stage in turn.
  void observe(const Image& major, const Neck& neck, double pitch_mm);
  /// How many spans in a row, each long enough to tell, the sheet has rested for.
  [[nodiscard]] int rests() const { return rests_; }
  [[nodiscard]] bool has_seen_it_strain() const { return spans_ > 1 && rests_ == 0; }
  /// The major strain that it has gained since the first span, which may have held the crack.
  [[nodiscard]] double strained_on() const { return strained_on_; }

 private:
  Image before_;
  double pace_;
  int stages_ = 0, spans_ = 0, rests_ = 0;
  double strained_on_ = 0;
};

}  // namespace neckline::forming
