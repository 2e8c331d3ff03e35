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
  /// Why there is no limit. Empty if the specimen necked.
  std::string reason;
  Limit limit;
  /// The uncertainty of the limit's major strain, from the spacing of the stages and the choice of the window.
  double uncertainty = NAN;
  bool set_by_hand = false;
  /// Only for the methods that follow the onset's rule.
  std::optional<Criterion> decided_by;
  /// What a person should look at before the limit is trusted.
  std::vector<std::string> doubts;
  /// Which stages the method looked at, and how it chose them.
  std::string window;
  /// Other readings by the same method, by name.
  std::map<std::string, Limit> other_limits;
  /// The values behind the answer: lists of equal length, among them "stage".
  std::map<std::string, std::vector<double>> series;
  /// The grid nodes that the method takes for the neck.
  Region area;

  static Onset no_neck(std::string reason) { return {.status = Status::no_neck, .reason = std::move(reason)}; }
  static Onset invalid(std::string reason) { return {.status = Status::invalid, .reason = std::move(reason)}; }

  /// Sets the onset to `stage`, unless the recording has so wide a gap there that the strain would be a guess.
  void settle(const StrainPath& path, double stage);
  /// The same at the intersection of two lines that are fitted to the series `name` over `x`.
  void settle_at_knee(const StrainPath& path, std::span<const double> x, const std::string& name);
  /// Adds the distance to the farthest of the `variants` to the uncertainty. A variant is this answer with one
  /// thing changed. A variant without a limit counts as far away.
  void widen_for(std::initializer_list<Onset> variants);
};

/// Returns `method(1)`. The larger change from `method(0.5)` and `method(2)` is added to its uncertainty.
Onset with_window_uncertainty(const std::function<Onset(double window_scale)>& method);

/// Where the final unbroken run of `values` at or above `level` begins, as a fractional index.
/// NaN if the last value is below it; 0 if none is.
double final_run_start(std::span<const double> values, double level);

}  // namespace neckline::forming
