#include "forming/sim/true_onset.h"

#include <algorithm>

#include "engine/base/error.h"
#include "forming/field/region.h"
#include "forming/sim/virtual_dic.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

constexpr double kLeastLeadMm = 0.05;
constexpr double kCoreSpanMm = 0.1;
/// A core may stand still for some stages, as between two moving bands. So a span is widened, by at most
/// so many stages, until the core thins by this much in it.
constexpr double kLeastThinning = 0.005;
constexpr int kMostWidening = 20;

constexpr std::array<std::pair<const char*, double TrueOnset::*>, 6> kNumbers{
    {{"onset_travel_mm", &TrueOnset::travel_mm},
     {"onset_major", &TrueOnset::major},
     {"onset_minor", &TrueOnset::minor},
     {"onset_lead_mm", &TrueOnset::lead_mm},
     {"neck_x_mm", &TrueOnset::x_mm},
     {"neck_y_mm", &TrueOnset::y_mm}}};

Camera flawless_camera(const io::Recording& surface) {
  return {.spacing_mm = kReferencePitchMm,
          .noise_mm = 0,
          .dropout = 0,
          .frame_rate_hz = surface.punch_speed_mm_s.value_or(1) / kTruthStepMm,
          .stages = io::kMostStages / 4};
}

/// Slack sheet wrinkles, and sheet bends as it meets the punch. For a moment either looks like faster thinning than
/// a neck's. So the core must start in the field's thinnest quarter, with at least half its greatest `thinning`.
NeckCore thinned_core(const Image& increment, const Image& thinning, double pitch_mm) {
  const float least = std::max(stats::percentile(thinning.values, 75), stats::percentile(thinning.values, 100) / 2);
  Image candidates = increment;
  for (int node = 0; node < candidates.size(); ++node) {
    if (thinning[node] < least) candidates[node] = 0;
  }
  const Region nodes = find_core(candidates, pitch_mm).nodes;
  return nodes.empty() ? NeckCore() : core_from(nodes.front(), increment, pitch_mm);
}

}  // namespace

void TrueOnset::end_at(double last_travel_mm) {
  lead_mm = last_travel_mm - travel_mm;
  necked = necked && lead_mm >= kLeastLeadMm;
}

TruthFinder::TruthFinder(const std::shared_ptr<const io::StageSource>& surface)
    : fields_(std::make_shared<VirtualDic>(surface, flawless_camera(surface->recording()), Random(0))),
      thickness_mm_(surface->recording().simulation.at("thickness_mm")) {
  fields_.cut_after(fields_.last() - 1);
  const Image thinning = fields_.thinning_at(last());
  for (int more = 0; more <= kMostWidening; ++more) {
    increment_ = thinning - fields_.thinning_at(last() - kCoreSpanMm / kTruthStepMm - more);
    core_ = thinned_core(increment_, thinning, fields_.grid().pitch());
    if (mean_over(increment_, core_.nodes) >= kLeastThinning) break;
  }
}

void TruthFinder::move_core_to(const std::array<double, 3>& place_mm) {
  Image nearness = without_rim(increment_);
  for (int node = 0; node < nearness.size(); ++node) {
    const auto [x, y, z] = fields_.grid().position_of(nearness.spot(node));
    if (!std::isnan(nearness[node]))
      nearness[node] = static_cast<float>(-std::hypot(x - place_mm[0], y - place_mm[1]));
  }
  core_ = core_from(std::max(highest_pixel(nearness), 0), increment_, fields_.grid().pitch());
}

double TruthFinder::ratio_at(int stage, const OnsetRule& rule) const {
  Image increment;
  for (int reach = 1; reach <= kMostWidening; ++reach) {
    increment = fields_.thinning_at(stage + reach) - fields_.thinning_at(stage - reach);
    if (mean_over(increment, core_.nodes) >= kLeastThinning) break;
  }
  return flank_ratio(increment, core_, fields_.grid().pitch(), rule.near * thickness_mm_, rule.far * thickness_mm_);
}

TrueOnset TruthFinder::find(const OnsetRule& rule) const {
  int first = last() + 1;
  while (first > 2 && ratio_at(first - 1, rule) < rule.ratio) --first;
  if (first == 2) throw NumericError("the virtual test necked before the stages that it keeps");
  double onset = last();
  if (first <= last()) {
    const double share = (rule.ratio - ratio_at(first, rule)) / (ratio_at(first - 1, rule) - ratio_at(first, rule));
    onset = first - (std::isnan(share) ? 0 : share);
  }
  const auto strain = [&](Image StrainField::* which) {
    const auto at = [&](double stage) {
      return mean_over((*fields_.filled(static_cast<int>(stage))).*which, core_.nodes);
    };
    return std::lerp(at(onset), at(std::ceil(onset)), onset - std::floor(onset));
  };
  const auto [x, y, z] = fields_.grid().position_of(core_.centre);
  TrueOnset truth{.necked = true,
                  .travel_mm = stats::interpolate(fields_.recording().travel_mm, onset),
                  .major = strain(&StrainField::major),
                  .minor = strain(&StrainField::minor),
                  .x_mm = x,
                  .y_mm = y};
  truth.end_at(fields_.recording().travel_mm[last()]);
  return truth;
}

void store_truth(const TrueOnset& truth, std::map<std::string, double>& simulation) {
  simulation["necked"] = truth.necked ? 1 : 0;
  for (const auto& [key, member] : kNumbers) simulation[key] = truth.*member;
}

std::optional<TrueOnset> stored_truth(const std::map<std::string, double>& simulation) {
  if (!simulation.contains("necked")) return std::nullopt;
  TrueOnset truth;
  truth.necked = simulation.at("necked") != 0;
  for (const auto& [key, member] : kNumbers) {
    if (!simulation.contains(key)) return std::nullopt;
    truth.*member = simulation.at(key);
  }
  return truth;
}

}  // namespace neckline::forming
