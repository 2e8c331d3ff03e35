#include "forming/sim/true_onset.h"

#include <algorithm>

#include "engine/base/error.h"
#include "forming/field/region.h"
#include "forming/sim/virtual_dic.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

constexpr double kCoreSpanMm = 0.1;
/// A core may stand still for some stages, as between two moving bands. So its span is widened, by at most
/// so many stages, until the core thins by this much in it.
constexpr double kLeastThinning = 0.005;
constexpr int kMostWidening = 20;

constexpr std::array<std::pair<const char*, double TrueOnset::*>, 7> kNumbers{
    {{"onset_travel_mm", &TrueOnset::travel_mm},
     {"onset_major", &TrueOnset::major},
     {"onset_minor", &TrueOnset::minor},
     {"onset_lead_mm", &TrueOnset::lead_mm},
     {"onset_to_rest_mm", &TrueOnset::to_rest_mm},
     {"neck_x_mm", &TrueOnset::x_mm},
     {"neck_y_mm", &TrueOnset::y_mm}}};

Camera flawless_camera(const io::Recording& surface) {
  return {.spacing_mm = kReferencePitchMm,
          .noise_mm = 0,
          .dropout = 0,
          .frame_rate_hz = surface.punch_speed_mm_s.value_or(1) / kTruthStepMm,
          .stages = io::kMostStages / 4};
}

class DatedSurface final : public io::StageSource {
 public:
  explicit DatedSurface(std::shared_ptr<const io::StageSource> surface) : surface_(std::move(surface)) {
    recording_ = surface_->recording();
    store_truth(TruthFinder(surface_).find(), recording_.simulation);
  }

  [[nodiscard]] io::Stage read(int stage) const override { return surface_->read(stage); }

 private:
  std::shared_ptr<const io::StageSource> surface_;
};

}  // namespace

void TrueOnset::end_at(double last_travel_mm, TestEnd end) {
  lead_mm = last_travel_mm - travel_mm;
  necked = necked && lead_mm >= (end == TestEnd::cracked ? 0 : to_rest_mm);
}

TruthFinder::TruthFinder(const std::shared_ptr<const io::StageSource>& surface)
    : fields_(std::make_shared<VirtualDic>(surface, flawless_camera(surface->recording()), Random(0))),
      rule_(rule_for(surface->recording().simulation.at("thickness_mm"))) {
  fields_.cut_after(fields_.last() - 1);
  const Image thinning = fields_.thinning_at(fields_.last());
  Image increment;
  NeckCore core;
  for (int more = 0; more <= kMostWidening && !(mean_over(increment, core.nodes) >= kLeastThinning); ++more) {
    increment = thinning - fields_.thinning_at(fields_.last() - kCoreSpanMm / kTruthStepMm - more);
    core = find_thinned_core(increment, thinning, fields_.grid().pitch());
  }
  neck_ = Neck(fields_, std::move(increment), std::move(core));
  if (!neck_.found()) throw NumericError("the virtual test is too small to hold a neck");
}

void TruthFinder::move_core_to(const std::array<double, 3>& place_mm) {
  Image nearness = without_rim(neck_.final_increment);
  for (int node = 0; node < nearness.size(); ++node) {
    const auto [x, y, z] = fields_.grid().position_of(nearness.spot(node));
    if (!std::isnan(nearness[node]))
      nearness[node] = static_cast<float>(-std::hypot(x - place_mm[0], y - place_mm[1]));
  }
  if (Neck moved = neck_.moved_to(std::max(highest_pixel(nearness), 0), fields_); moved.found())
    neck_ = std::move(moved);
}

Crossing TruthFinder::crossing(const OnsetRule& rule) const {
  return FlankHistory(fields_, neck_, rule).crossing();
}

double TruthFinder::major_at(double travel_mm) const {
  return stats::interpolate(neck_.core_path.major, stats::index_reaching(fields_.recording().travel_mm, travel_mm));
}

TrueOnset TruthFinder::find(const OnsetRule& rule) const {
  const Crossing found = crossing(rule);
  const std::vector<double> monotone_major = stats::isotonic(neck_.core_path.major);
  const std::vector<double>& travel_mm = fields_.recording().travel_mm;
  const double deep_from = DepthHistory(fields_, neck_, fields_.recording().simulation.at("thickness_mm"))
                               .deeper_from(rule.depth_percent);
  const double onset = std::fmin(found.onset, deep_from);
  const double stage = std::isnan(onset) ? fields_.last() : stats::index_reaching(monotone_major, onset);
  if (stage < 2) throw NumericError("the virtual test necked before the stages that it keeps");
  const auto [x, y, z] = fields_.grid().position_of(neck_.core.centre);
  TrueOnset truth{.necked = !std::isnan(onset),
                  .decided_by = onset == deep_from ? Criterion::depth : Criterion::flanks,
                  .travel_mm = stats::interpolate(travel_mm, stage),
                  .major = stats::interpolate(neck_.core_path.major, stage),
                  .minor = stats::interpolate(neck_.core_path.minor, stage),
                  .x_mm = x,
                  .y_mm = y};
  if (!std::isnan(found.rest))
    truth.to_rest_mm =
        stats::interpolate(travel_mm, stats::index_reaching(monotone_major, found.rest)) - truth.travel_mm;
  truth.end_at(travel_mm[fields_.last()], TestEnd::cracked);
  return truth;
}

std::shared_ptr<const io::StageSource> with_true_onset(std::shared_ptr<const io::StageSource> source) {
  if (!is_surface(source->recording()) || stored_truth(source->recording())) return source;
  return std::make_shared<DatedSurface>(std::move(source));
}

void store_truth(const TrueOnset& truth, std::map<std::string, double>& simulation) {
  simulation["onset_rule"] = kRuleVersion;
  simulation["necked"] = truth.necked ? 1 : 0;
  simulation["onset_by_depth"] = truth.decided_by == Criterion::depth ? 1 : 0;
  for (const auto& [key, member] : kNumbers) simulation[key] = truth.*member;
}

std::optional<TrueOnset> stored_truth(const std::map<std::string, double>& simulation) {
  const auto rule = simulation.find("onset_rule");
  if (rule == simulation.end() || rule->second != kRuleVersion || !simulation.contains("necked") ||
      !simulation.contains("onset_by_depth"))
    return std::nullopt;
  TrueOnset truth;
  truth.necked = simulation.at("necked") != 0;
  if (simulation.at("onset_by_depth") != 0) truth.decided_by = Criterion::depth;
  for (const auto& [key, member] : kNumbers) {
    if (!simulation.contains(key)) return std::nullopt;
    truth.*member = simulation.at(key);
  }
  return truth;
}

}  // namespace neckline::forming
