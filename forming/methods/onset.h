#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "forming/specimen/neck_history.h"
#include "forming/specimen/specimen.h"

namespace neckline::forming {

enum class Status : std::uint8_t { necked, no_neck, invalid };

std::string_view name_of(Status status);

/// A moment of a test, and the true strains of the neck then.
struct Limit {
  /// Fractional: between two stages.
  double stage = NAN;
  double major = NAN, minor = NAN;
};

Limit limit_at(const StrainPath& path, double stage);

/// One method's answer for one specimen.
struct Onset {
  Status status = Status::invalid;
  /// Why, unless it necked.
  std::string reason;
  Limit limit;
  /// Of the limit's major strain, from the spacing of the stages and the choice of the window.
  double uncertainty = NAN;
  bool set_by_hand = false;
  /// Which stages the method looked at, and how it chose them.
  std::string window;
  /// Other readings by the same method, by name.
  std::map<std::string, Limit> other_limits;
  /// What the answer rests on: lists of one length, among them "stage".
  std::map<std::string, std::vector<double>> series;
  /// The grid nodes that the method takes for the neck.
  Region area;

  static Onset no_neck(std::string reason) { return {.status = Status::no_neck, .reason = std::move(reason)}; }
  static Onset invalid(std::string reason) { return {.status = Status::invalid, .reason = std::move(reason)}; }

  /// Settles on `stage`, unless the recording has so wide a gap there that the strain would be a guess.
  void settle(const StrainPath& path, double stage);
  /// The same where two lines through the series `name` over `x` meet.
  void settle_at_knee(const StrainPath& path, std::span<const double> x, const std::string& name);
  /// Adds an independent part to the uncertainty, unless it is NaN.
  void widen_by(double part);
};

/// `method(1)`, with the larger change that `method(0.5)` and `method(2)` bring added to its uncertainty.
Onset with_window_uncertainty(const std::function<Onset(double window_scale)>& method);

/// Whether an onset at `stage` leads the crack by too little travel to be told from it.
bool too_late_for_a_neck(const Specimen& specimen, double stage);
inline constexpr const char* kTooLate = "it cracks as soon as the thinning draws together";

/// Where the final unbroken run of `values` at or above `level` begins, as a fractional index.
/// NaN if the last value is below it; 0 if none is.
double final_run_start(std::span<const double> values, double level);

/// How fast the sheet beside the core still thins at the end, as a share of the core's rate.
double final_flank_ratio(const Neck& neck, double thickness_mm, double pitch_mm);
double final_flank_ratio(const Specimen& specimen);
/// Where those flanks begin. A coarse grid blurs the neck over its neighbours, so they must lie beyond those.
inline double nearest_flank_mm(double thickness_mm, double pitch_mm) {
  return std::fmax(OnsetRule().near * thickness_mm, 3 * pitch_mm);
}

/// Decides, without any model, whether there is a neck to date. Returns the answer if there is not.
/// Three clusters, or two lines, can be fitted to any test, so those methods ask here first.
std::optional<Onset> refuse_without_neck(const Specimen& specimen);
std::optional<Onset> refuse_without_neck(const NeckHistory& history);

}  // namespace neckline::forming
