#include "forming/specimen/specimen.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::forming {
namespace {

constexpr double kCoarsestSpacingMm = 3;

void check_scale(const FieldSequence& fields) {
  if (fields.recording().in_pixels) throw InputError("its lengths are in pixels; give the scale with --mm-per-px");
  if (const double spacing = fields.grid().point_spacing(); spacing > kCoarsestSpacingMm) {
    throw InputError(
        text("its points are {:.3g} mm apart, too far to show a neck (the limit is {} mm). If its lengths "
             "are pixels, give --mm-per-px",
             spacing, kCoarsestSpacingMm));
  }
}

}  // namespace

Specimen::Specimen(std::shared_ptr<const io::StageSource> source, const io::Settings& settings,
                   const FieldSequence::Resources& resources)
    : fields(std::move(source), resources) {
  const io::Recording& recording = fields.recording();
  check_scale(fields);
  ending = settings.last_stage ? ending_at(*settings.last_stage, recording.stages) : find_crack(fields);
  require_stages(ending);
  fields.cut_after(last());

  material = settings.material.value_or(recording.material);
  assumptions = recording.assumptions;
  if (settings.thickness_mm) {
    thickness_mm = *settings.thickness_mm;
  } else if (recording.thickness_mm || recording.simulation.contains("thickness_mm")) {
    thickness_mm = recording.thickness_mm ? *recording.thickness_mm : recording.simulation.at("thickness_mm");
    io::check({.thickness_mm = thickness_mm});
  } else {
    thickness_known = false;
    assumptions.push_back(
        text("the thickness was not given and is taken as {} mm; it moves the limit of narrow "
             "specimens, so give --thickness",
             kNominalThicknessMm));
  }

  static_cast<Neck&>(*this) = Neck(fields);
  if (!found()) {
    throw InputError(
        text("its measured field is too small, or too broken, to hold a neck of {} mm². Check the unit of length",
             kCoreAreaMm2));
  }
  attitude = attitude_at(fields, core.centre, last());
  std::vector<double> dome_height_mm;
  for (int stage = 0; stage <= last(); ++stage) dome_height_mm.push_back(fields.summary(stage).dome_height);
  set_clocks(recording, settings, core_path.major, dome_height_mm, assumptions);
}

const std::vector<Profile>& Specimen::profiles() const {
  constexpr int kProfiles = 48;
  if (!profiles_) profiles_ = neck_profiles(fields, core, final_span(2 * kWindowMm).first, kProfiles);
  return *profiles_;
}

}  // namespace neckline::forming
