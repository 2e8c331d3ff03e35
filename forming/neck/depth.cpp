#include "forming/neck/depth.h"

#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// The thinning at `reach_mm` of deformed sheet to one side of the centre line. A line across a neck stretches by
/// the major strain.
double thinning_beside(const StrainField& field, const NeckCore& core, double along, double reach_mm,
                       double pitch_mm) {
  constexpr int kSteps = 15;
  const double step = reach_mm / pitch_mm / kSteps;
  double across = 0;
  for (int i = 0; i < kSteps; ++i) {
    const double stretch = std::exp(sample(field.major, core.beside(along, across + step / 2)));
    if (!(stretch > 0.5)) return NAN;
    across += step / stretch;
  }
  return sample(field.major, core.beside(along, across)) + sample(field.minor, core.beside(along, across));
}

}  // namespace

DepthHistory::DepthHistory(const Fields& fields, const Neck& neck, double thickness_mm)
    : monotone_major_(stats::isotonic(neck.core_path.major)) {
  constexpr std::size_t kMostLines = 8;
  const double reach_mm = rule_for(thickness_mm).far_mm;
  const Region& nodes = neck.core.nodes;
  for (int stage = 0; stage <= fields.last(); ++stage) {
    const Fields::Field field = fields.filled(stage);
    std::vector<double> beside;
    for (std::size_t i = 0; i < nodes.size(); i += 1 + (nodes.size() - 1) / kMostLines) {
      const double along = neck.core.along(field->major.spot(nodes[i]));
      for (const int side : {-1, 1})
        beside.push_back(thinning_beside(*field, neck.core, along, side * reach_mm, fields.grid().pitch()));
    }
    core_mm_.push_back(thickness_mm * std::exp(-neck.core_path.thinning(stage)));
    percent_.push_back(-100 * std::expm1(stats::mean(beside) - neck.core_path.thinning(stage)));
  }
  bridge_gaps(percent_);
  percent_ = std::isnan(percent_.front()) ? std::vector<double>() : stats::isotonic(percent_);
}

NeckDepth DepthHistory::at(double major) const {
  if (percent_.empty() || std::isnan(major)) return {};
  const double stage = stats::index_reaching(monotone_major_, major), percent = stats::interpolate(percent_, stage);
  return {.percent = percent,
          .micrometres = 1000 * stats::interpolate(core_mm_, stage) * percent / (100 - percent)};
}

double DepthHistory::deeper_from(double percent) const {
  if (percent_.empty() || !(percent_.back() > percent)) return NAN;
  return stats::interpolate(monotone_major_, stats::index_reaching(percent_, percent));
}

}  // namespace neckline::forming
