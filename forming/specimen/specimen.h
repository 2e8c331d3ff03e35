#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "forming/field/crack.h"
#include "forming/neck/depth.h"
#include "forming/neck/flanks.h"
#include "forming/neck/surface.h"
#include "forming/specimen/quality.h"
#include "forming/specimen/timeline.h"
#include "io/settings.h"

namespace neckline::forming {

/// It is said before all else, since it may be the cause of any other complaint.
inline constexpr const char* kNoCrack = "the recording ends without a crack, so its export may be incomplete";

/// A test made ready for the onset methods: cut at the crack, with the place that fails found.
/// Every list has one value for each stage up to `ending.last_valid_stage`.
struct Specimen : Timeline, Neck {
  /// Throws `InputError` if no method could use the recording.
  Specimen(std::shared_ptr<const io::StageSource> source, const io::Settings& settings,
           const FieldSequence::Resources& resources = {});

  FieldSequence fields;
  Ending ending;
  Quality quality;
  std::string material;
  double thickness_mm;
  std::vector<std::string> assumptions;
  std::map<int, io::SectionSettings> sections_by_hand;
  /// Whether the user lets it count although it breaks a rule of validity.
  bool kept_by_hand;
  /// Whether the user has set the last valid stage.
  bool cut_by_hand;

  /// At the core, at the end.
  SurfaceOrientation orientation;
  FlankHistory flanks;
  DepthHistory depths;

  [[nodiscard]] int last() const { return ending.last_valid_stage; }
  [[nodiscard]] double pitch_mm() const { return fields.grid().pitch(); }
  [[nodiscard]] TestEnd end() const {
    return ending.cracked || ending.cracks_later ? TestEnd::cracked : TestEnd::stopped;
  }
  /// The profiles cover twice the methods' usual window. They are made on first use.
  [[nodiscard]] const std::vector<Profile>& profiles() const;

 private:
  /// Cuts the fields, sooner than `ending` says if the neck is lost from sight.
  void find_neck();
  void note_flaws();

  mutable std::optional<std::vector<Profile>> profiles_;
};

}  // namespace neckline::forming
