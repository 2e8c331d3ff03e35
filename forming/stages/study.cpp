#include "forming/stages/study.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/methods/classical/line_fit.h"
#include "forming/methods/neck_verdict.h"
#include "io/open_source.h"

namespace neckline::stages {
namespace {

using forming::Onset;
using forming::SpecimenResult;

/// The shorter of a stage's two steps, since a recording may leap from the undeformed sheet to the end of the test.
/// Stages past the crack are like the last before it.
std::vector<double> steps_of(const std::vector<double>& travel_mm, int stages) {
  std::vector<double> steps;
  for (int stage = 0; stage < stages && !travel_mm.empty(); ++stage) {
    const int at = std::clamp(stage, 1, static_cast<int>(travel_mm.size()) - 2);
    steps.push_back(std::min(travel_mm[at] - travel_mm[at - 1], travel_mm[at + 1] - travel_mm[at]));
  }
  return steps;
}

void read_limits(Sequence& sequence, const StageMarks& marks, const std::string& prefix) {
  for (int mark = 0; mark < std::ssize(io::kMarkNames); ++mark)
    sequence.result.methods[prefix + io::kMarkNames[mark]] = limit_of(marks, mark, sequence.zone);
}

std::vector<Geometry> geometries_of(std::vector<Sequence>& sequences) {
  std::vector<Geometry> geometries;
  for (Sequence& sequence : sequences) {
    if (!sequence.result.error.empty()) continue;
    auto own = std::ranges::find(geometries, sequence.result.entry.geometry, &Geometry::name);
    if (own == geometries.end()) own = geometries.insert(own, {.name = sequence.result.entry.geometry});
    own->all.push_back(&sequence);
    if (!sequence.ratings.empty()) own->labelled.push_back(&sequence);
  }
  for (Geometry& geometry : geometries) {
    // The strains are taken halfway through the stages, before a neck turns the path towards plane strain.
    double excess = 0;
    for (const Sequence* sequence : geometry.all) {
      const std::size_t half = sequence->zone.major.size() / 2;
      excess += sequence->zone.minor[half] - sequence->zone.major[half] / 2;
    }
    geometry.biaxial = excess > 0;
  }
  return geometries;
}

}  // namespace

void Sequence::take_answer(std::vector<stats::Shares> shares) {
  probabilities = std::move(shares);
  read_limits(*this, connected_runs(probabilities), "");
}

Study::Study(const forming::Campaign& campaign, Raters given, int threads, const Progress& progress)
    : raters(std::move(given)), sequences(campaign.specimens.size()) {
  forming::EvaluationOptions options{.methods = {forming::kLineFit, "iso"}, .judges_onset = false};
  options.also = [&](const forming::Specimen& specimen, const SpecimenResult& result) {
    const auto entry = std::ranges::find(campaign.specimens, result.entry.name, &forming::SpecimenEntry::name);
    Sequence& sequence = sequences[entry - campaign.specimens.begin()];
    sequence.images = ImageStack(specimen, kMostBytes / sequences.size());
    // Without a neck that zone spreads over most of the sheet, and its mean would understate the strain that
    // cracks.
    const forming::Region zone = refuse_without_neck(specimen) ? forming::Region() : necking_zone(specimen);
    sequence.zone = zone.empty() ? specimen.core_path : strain_path(specimen.fields, zone);
    sequence.step_mm = steps_of(specimen.travel.mm, sequence.stages());
  };
  options.digest = [](const forming::SpecimenEntry& entry, const io::Settings& settings) {
    return io::digest_of_specimen(entry.path, settings);
  };
  // An onset that is set by hand is meant for `flc`. Here it would be shown as the onset of `line_fit`.
  forming::Campaign plain = campaign;
  for (auto& [name, own] : plain.settings.specimens) own.onset_stage.reset();
  constexpr int kMostWorkers = 8;
  std::vector<SpecimenResult> read =
      evaluate(plain, std::vector<forming::Models>(std::min(threads, kMostWorkers)), options, progress);
  for (std::size_t i = 0; i < read.size(); ++i) {
    Sequence& sequence = sequences[i];
    SpecimenResult& result = sequence.result = std::move(read[i]);
    if (result.error.empty() && !result.has_field)
      result.error = "it needs a strain field, and a history has only one point";
    // A copy would score a forest on its training data, and a misnamed specimen would teach it another geometry.
    if (result.no_repeat()) result.error = result.left_out;
    if (!result.error.empty()) continue;
    sequence.ratings = raters.ratings_of(result.entry.name, sequence.stages());
    if (!sequence.ratings.empty()) read_limits(sequence, majority_of(sequence.ratings), kByRaters);
  }
  geometries = geometries_of(sequences);
}

std::vector<SpecimenResult> Study::results() const {
  std::vector<SpecimenResult> all;
  for (const Sequence& sequence : sequences) {
    if (sequence.result.error.empty()) all.push_back(sequence.result);
  }
  return all;
}

int class_of(const stats::Shares& shares) {
  return static_cast<int>(std::ranges::max_element(shares) - shares.begin());
}

StageMarks connected_runs(const std::vector<stats::Shares>& probabilities) {
  StageMarks marks;
  int lowest = stats::kClasses - 1;
  for (int stage = static_cast<int>(probabilities.size()) - 1; stage >= 0; --stage) {
    lowest = std::min(lowest, class_of(probabilities[stage]));
    std::fill_n(marks.first.begin(), lowest, stage);
  }
  return marks;
}

Onset limit_of(const StageMarks& marks, int mark, const forming::StrainPath& zone) {
  if (!marks.has(mark)) return Onset::no_neck("no stage is in this class");
  const int first = marks.first[mark], last = static_cast<int>(zone.major.size()) - 1;
  const bool crack = mark + 1 == std::ssize(marks.first);
  if (first == 0) return Onset::invalid("the recording begins in this class");
  if (first > last && !crack)
    return Onset::invalid(text("it begins after stage {}, the last before the crack", last));
  // A cracked sheet strains no further.
  const int stage = crack ? std::min(first - 1, last) : first;
  Onset onset;
  onset.settle(zone, crack ? stage : stage - 0.5);
  if (onset.status == forming::Status::necked) onset.limit = limit_at(zone, stage);
  return onset;
}

}  // namespace neckline::stages
