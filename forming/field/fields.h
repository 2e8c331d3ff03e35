#pragma once

#include <functional>
#include <memory>

#include "forming/field/material_grid.h"

namespace neckline::forming {

/// Denser exports are averaged: a neck is far wider than this, and noise grows as the pitch shrinks.
inline constexpr double kFinestPitchMm = 0.25;
/// The point spacing at which the onset is defined.
inline constexpr double kReferencePitchMm = 0.55;

/// The strain fields of a test from stage 0 to `last()`, with their gaps filled.
class Fields {
 public:
  using Field = std::shared_ptr<const StrainField>;

  virtual ~Fields() = default;
  [[nodiscard]] virtual const MaterialGrid& grid() const = 0;
  [[nodiscard]] virtual int last() const = 0;
  [[nodiscard]] virtual Field filled(int stage) const = 0;

  /// Linear between stages.
  [[nodiscard]] Image thinning_at(double stage) const;

  /// The list of `make(item)` for `count` items. They may be made at the same time, and may read the fields.
  template <class Make>
  [[nodiscard]] auto in_parallel(int count, const Make& make) const {
    std::vector<decltype(make(0))> made(count);
    for_each(count, [&](int item) { made[item] = make(item); });
    return made;
  }

 protected:
  virtual void for_each(int count, const std::function<void(int)>& work) const {
    for (int item = 0; item < count; ++item) work(item);
  }
};

/// This much thinning is far above the noise, but takes only the last stages before the crack.
inline constexpr double kFinalThinning = 0.04;

/// The thinning over the last stages. The span is long enough to reach `peak_thinning` and exceed the noise.
Image last_increment(const Fields& fields, double peak_thinning = kFinalThinning);

/// A test as it stood at an earlier stage.
class FieldsUntil final : public Fields {
 public:
  FieldsUntil(const Fields& whole, int last) : whole_(whole), last_(last) {}

  [[nodiscard]] const MaterialGrid& grid() const override { return whole_.grid(); }
  [[nodiscard]] int last() const override { return last_; }
  [[nodiscard]] Field filled(int stage) const override { return whole_.filled(stage); }

 private:
  const Fields& whole_;
  int last_;
};

}  // namespace neckline::forming
