#include "forming/specimen/specimen.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/field/specimen_points.h"
#include "forming/neck/hiding_holes.h"
#include "forming/specimen/reference.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

void check_scale(const FieldSequence& fields) {
  if (fields.recording().in_pixels) throw InputError("its lengths are in pixels; give the scale with --mm-per-px");
  // Beyond this, no point lies on a flank.
  constexpr double kCoarsestSpacingMm = OnsetRule().far_mm;
  if (const double spacing = fields.grid().point_spacing(); spacing > kCoarsestSpacingMm) {
    throw InputError(
        text("its points are {:.3g} mm apart, too far to show a neck (the limit is {} mm). If its lengths "
             "are pixels, give --mm-per-px",
             spacing, kCoarsestSpacingMm));
  }
}

double known_thickness(const io::Recording& recording, const io::Settings& settings) {
  if (settings.thickness_mm) return *settings.thickness_mm;
  if (!recording.thickness_mm && !recording.simulation.contains("thickness_mm"))
    throw InputError(
        text("the sheet's thickness is not known; give --thickness, or `thickness` in {}", io::kSettingsFile));
  const double mm = recording.thickness_mm ? *recording.thickness_mm : recording.simulation.at("thickness_mm");
  io::check({.thickness_mm = mm});
  return mm;
}

}  // namespace

Specimen::Specimen(std::shared_ptr<const io::StageSource> source, const io::Settings& settings,
                   const FieldSequence::Resources& resources)
    : fields(specimen_points(std::move(source)), resources),
      sections_by_hand(settings.sections),
      kept_by_hand(settings.keep),
      cut_by_hand(settings.last_stage.has_value()) {
  const io::Recording& recording = fields.recording();
  check_scale(fields);
  check_reference(fields.grid(), recording.reference, *fields.measured(0));
  thickness_mm = known_thickness(recording, settings);
  material = settings.material.value_or(recording.material);
  assumptions = recording.assumptions;
  ending = find_crack(fields, settings.last_stage);
  io::Settings known = settings;
  known.thickness_mm = thickness_mm;
  quality = quality_of(fields, last(), known);
  find_neck();
  note_flaws();
  orientation = orientation_at(fields, core.centre, last());
  std::vector<double> dome_height_mm;
  for (int stage = 0; stage <= last(); ++stage) dome_height_mm.push_back(fields.summary(stage).dome_height);
  set_clocks(recording, settings, core_path.major, dome_height_mm, assumptions);
  flanks = FlankHistory(fields, *this, rule_for(thickness_mm));
  depths = DepthHistory(fields, *this, thickness_mm);
}

void Specimen::find_neck() {
  for (;;) {
    require_stages(ending);
    fields.cut_after(last());
    static_cast<Neck&>(*this) = Neck(fields, ending.site);
    require_found();
    const std::vector<Region> holes = holes_hiding(*this, fields, rule_for(thickness_mm));
    if (holes.empty()) return;
    // The recording is of no use from the stage in which such a hole opened.
    int opened = last();
    for (const Region& hole : holes) {
      std::vector<float> since;
      for (const int node : hole) since.push_back(static_cast<float>(fields.disturbed_from(node)));
      opened = std::min(opened, static_cast<int>(stats::median(std::move(since))));
    }
    ending = {.last_valid_stage = opened - 1,
              .sign = "points are lost where the sheet thins fastest",
              .blind = true,
              .false_places = ending.false_places,
              .cracks_later = end() == TestEnd::cracked,
              .site = ending.site};
  }
}

void Specimen::note_flaws() {
  if (!ending.cracked && !ending.blind) assumptions.emplace(assumptions.begin(), kNoCrack);
  long outliers = 0;
  for (int stage = 0; stage <= last(); ++stage) outliers += fields.summary(stage).outliers;
  if (outliers > 0)
    assumptions.push_back(
        text("points that disagreed with their neighbours were dropped: {} over all stages", outliers));
  if (ending.false_places > 0)
    assumptions.push_back(
        text("places where strain jumped without a crack were left out: {}", ending.false_places));
  if (ending.blind) assumptions.push_back(text("the stages after {} were left out, since {}", last(), ending.sign));
  for (const std::string& warning : quality.warnings) assumptions.push_back("the recording is " + warning);
}

const std::vector<Profile>& Specimen::profiles() const {
  constexpr int kProfiles = 48;
  if (!profiles_) profiles_ = neck_profiles(fields, core, final_span(2 * kWindowMm).first, kProfiles);
  return *profiles_;
}

}  // namespace neckline::forming
