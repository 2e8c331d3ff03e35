#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "forming/field/crack.h"
#include "forming/neck/neck.h"
#include "forming/neck/surface.h"
#include "forming/specimen/timeline.h"
#include "io/settings.h"

namespace neckline::forming {

/// Stands in for a thickness that was not given: the geometric middle of 0.5 to 3 mm. Every result says so.
inline constexpr double kNominalThicknessMm = 1.2;

/// A test made ready for the onset methods: cut at the crack, with the place that fails found.
/// Every list has one value for each stage up to `ending.last_valid_stage`.
struct Specimen : Timeline, Neck {
  /// Throws `InputError` if no method could use the recording.
  Specimen(std::shared_ptr<const io::StageSource> source, const io::Settings& settings,
           const FieldSequence::Resources& resources = {});

  FieldSequence fields;
  Ending ending;
  std::string material;
  double thickness_mm = kNominalThicknessMm;
  bool thickness_known = true;
  std::vector<std::string> assumptions;

  /// At the core, at the end.
  Attitude attitude;

  [[nodiscard]] int last() const { return ending.last_valid_stage; }
  [[nodiscard]] double pitch_mm() const { return fields.grid().pitch(); }
  /// Over twice the methods' usual window. Made on first use.
  [[nodiscard]] const std::vector<Profile>& profiles() const;

 private:
  mutable std::optional<std::vector<Profile>> profiles_;
};

}  // namespace neckline::forming
