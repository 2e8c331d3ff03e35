#include "forming/sim/virtual_dic.h"

#include <algorithm>

#include "forming/field/image.h"
#include "forming/sim/range.h"
#include "forming/sim/true_onset.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// The Gaussian that correlates the noise, in sides of a facet.
constexpr double kNoiseCorrelation = 0.39;
constexpr double kOutlierMm = 0.03;

/// The nodes of a surface: x depends on the column alone, and y rises with the row.
class NodeGrid {
 public:
  explicit NodeGrid(const io::Recording& surface) {
    const double columns = surface.simulation.at(kSurfaceColumns),
                 nodes = static_cast<double>(surface.reference.size());
    if (!(columns >= 2 && nodes >= 2 * columns) || std::fmod(nodes, std::floor(columns)) != 0)
      throw InputError("its simulated surface is not a grid");
    y_.resize(static_cast<std::size_t>(columns));
    for (std::size_t node = 0; node < surface.reference.size(); ++node) {
      if (node < y_.size()) x_.push_back(surface.reference[node][0]);
      y_[node % y_.size()].push_back(surface.reference[node][1]);
    }
  }

  /// Adds the bilinear shares of `place`, or returns false if it is off the sheet.
  bool add_shares(Place place, double weight, std::vector<VirtualDic::Share>& shares) const {
    if (!(place[0] >= x_.front() && place[0] <= x_.back())) return false;
    const int columns = static_cast<int>(x_.size());
    const double across = stats::index_reaching(x_, place[0]);
    const int left = std::min(static_cast<int>(across), columns - 2);
    for (const int column : {left, left + 1}) {
      const std::vector<double>& y = y_[column];
      if (!(place[1] >= y.front() && place[1] <= y.back())) return false;
      const double along = stats::index_reaching(y, place[1]);
      const int low = std::min(static_cast<int>(along), static_cast<int>(y.size()) - 2);
      for (const int row : {low, low + 1}) {
        auto share = std::ranges::find(shares, row * columns + column, &VirtualDic::Share::node);
        if (share == shares.end()) share = shares.insert(share, {row * columns + column, 0});
        share->weight += static_cast<float>(weight * (1 - std::abs(across - column)) * (1 - std::abs(along - row)));
      }
    }
    return true;
  }

 private:
  std::vector<double> x_;
  std::vector<std::vector<double>> y_;
};

/// What `blur` leaves of white noise of unit variance.
double blurred_deviation(double sigma_px) {
  const int side = 4 * static_cast<int>(3 * sigma_px) + 1;
  Image spike(side, side, 0);
  spike[spike.size() / 2] = 1;
  double sum = 0;
  for (const float value : blur(spike, sigma_px).values) sum += value * value;
  return std::sqrt(sum);
}

io::Point mean_position(const std::vector<VirtualDic::Share>& shares, const std::vector<io::Point>& nodes) {
  // Offsets from one node avoid losing digits when the weights are rounded.
  const io::Point& base = nodes[shares.front().node];
  io::Point sum{};
  for (const auto [node, weight] : shares) {
    for (int axis = 0; axis < 3; ++axis) sum[axis] += weight * (nodes[node][axis] - base[axis]);
  }
  return {base[0] + sum[0], base[1] + sum[1], base[2] + sum[2]};
}

}  // namespace

void check(const Camera& camera) {
  require_range("the frame rate in Hz", camera.frame_rate_hz, 0.1, 1000);
  require_range("the number of stages", camera.stages, 10, 5000);
  require_range("the number of cracked stages", camera.cracked_stages, 1, camera.stages - 9);
  if (camera.early_step_mm != 0) require_range("the early step in mm", camera.early_step_mm, 0.1, 10);
  require_range("the point spacing in mm", camera.spacing_mm, 0.1, 3);
  require_range("the facet size in spacings", camera.facet, 0.5, 8);
  require_range("the noise in mm", camera.noise_mm, 0, 0.05);
  require_range("the share of lost points", camera.dropout, 0, 0.2);
  require_range("the share of outliers", camera.outliers, 0, 0.2);
  require_range("the travel at which to stop, in mm", camera.stop_mm, 1, HUGE_VAL);
}

VirtualDic::VirtualDic(std::shared_ptr<const io::StageSource> surface, const Camera& camera, Random random)
    : surface_(std::move(surface)), camera_(camera), random_(random) {
  check(camera);
  const io::Recording& solved = surface_->recording();
  if (!is_surface(solved) || solved.stages < 2 || solved.travel_mm.empty() || !solved.punch_speed_mm_s)
    throw InputError("it is not the surface of a virtual test; `neckline simulate --random` writes those");
  recording_ = {
      .format = "virtual test", .material = solved.material, .simulated = true, .simulation = solved.simulation};
  recording_.simulation.erase(kSurfaceColumns);
  recording_.simulation["noise_mm"] = camera.noise_mm;
  place_facets();
  plan_stages();
}

void VirtualDic::place_facets() {
  constexpr int kSamples = 4;
  const NodeGrid grid(surface_->recording());
  const double cosine = std::cos(camera_.angle_rad), sine = std::sin(camera_.angle_rad);
  const auto place_at = [&](double column, double row) {
    return Place{camera_.origin[0] + camera_.spacing_mm * (cosine * column - sine * row),
                 camera_.origin[1] + camera_.spacing_mm * (sine * column + cosine * row)};
  };
  const auto offset = [&](int i) { return camera_.facet * ((i + 0.5) / kSamples - 0.5); };
  const int reach = static_cast<int>(2 * kFieldHalfWidth / camera_.spacing_mm);
  std::vector<std::array<int, 2>> lattice;
  std::array<int, 2> first{reach, reach};
  for (int row = -reach; row <= reach; ++row) {
    for (int column = -reach; column <= reach; ++column) {
      const auto [x, y] = place_at(column, row);
      bool seen =
          x >= camera_.lowest[0] && x <= camera_.highest[0] && y >= camera_.lowest[1] && y <= camera_.highest[1];
      std::vector<Share> shares;
      for (int i = 0; seen && i < kSamples * kSamples; ++i)
        seen = grid.add_shares(place_at(column + offset(i % kSamples), row + offset(i / kSamples)),
                               1.0 / (kSamples * kSamples), shares);
      if (!seen) continue;
      recording_.reference.push_back(mean_position(shares, surface_->recording().reference));
      facets_.push_back({0, std::move(shares)});
      lattice.push_back({column, row});
      first = {std::min(first[0], column), std::min(first[1], row)};
    }
  }
  for (const auto [column, row] : lattice) {
    columns_ = std::max(columns_, column - first[0] + 1);
    rows_ = std::max(rows_, row - first[1] + 1);
  }
  for (std::size_t i = 0; i < lattice.size(); ++i)
    facets_[i].pixel = (lattice[i][1] - first[1]) * columns_ + lattice[i][0] - first[0];
}

void VirtualDic::plan_stages() {
  const io::Recording& solved = surface_->recording();
  const double speed = solved.punch_speed_mm_s.value_or(1), step = speed / camera_.frame_rate_hz;
  require_range("the punch travel per stage in mm", step, 0.002, 1);
  const int cracked = camera_.stop_mm > solved.travel_mm.back() ? camera_.cracked_stages : 0;
  // A stored travel has only a float's digits.
  constexpr double kSlackMm = 1e-4;
  const double last = std::floor((std::min(camera_.stop_mm, solved.travel_mm.back()) + kSlackMm) / step);
  const double first =
      std::max(last + cracked + 2 - camera_.stages, std::ceil((solved.travel_mm[1] - kSlackMm) / step));
  recording_.travel_mm = {0};
  for (int i = 1; camera_.early_step_mm > 0 && (i + 0.5) * camera_.early_step_mm < first * step; ++i)
    recording_.travel_mm.push_back(i * camera_.early_step_mm);
  for (int i = 0; first + i <= last + cracked; ++i) recording_.travel_mm.push_back((first + i) * step);
  for (const double travel : recording_.travel_mm) recording_.time_s.push_back(travel / speed);
  recording_.stages = static_cast<int>(recording_.travel_mm.size());
  valid_stages_ = recording_.stages - cracked;
  if (std::optional<TrueOnset> truth = stored_truth(solved)) {
    truth->end_at(last * step, cracked > 0 ? TestEnd::cracked : TestEnd::stopped);
    store_truth(*truth, recording_.simulation);
  }
}

io::Stage VirtualDic::read(int index) const {
  // The first stage is what the others are correlated against, so it has no error of its own.
  if (index == 0) return {.position = recording_.reference};
  const bool cracked = index >= valid_stages_;
  const double moment = stats::index_reaching(surface_->recording().travel_mm,
                                              recording_.travel_mm.at(cracked ? valid_stages_ - 1 : index));
  std::vector<io::Point> nodes = surface_->read(static_cast<int>(moment)).position;
  if (const auto share = static_cast<float>(moment - std::floor(moment)); share > 0) {
    const std::vector<io::Point> next = surface_->read(static_cast<int>(moment) + 1).position;
    for (std::size_t node = 0; node < nodes.size(); ++node) {
      for (int axis = 0; axis < 3; ++axis) nodes[node][axis] += share * (next[node][axis] - nodes[node][axis]);
    }
  }
  io::Stage stage;
  for (const Facet& facet : facets_) stage.position.push_back(mean_position(facet.shares, nodes));
  add_faults(stage, random_.fork(index));
  const TrueOnset truth = cracked ? stored_truth(recording_).value_or(TrueOnset()) : TrueOnset();
  for (std::size_t point = 0; cracked && point < facets_.size(); ++point) {
    const io::Point& place = recording_.reference[point];
    const double beyond_tip =
        std::max(std::abs(place[1] - truth.y_mm) - camera_.crack_reach_mm * (index - valid_stages_), 0.0);
    if (std::hypot(place[0] - truth.x_mm, beyond_tip) < camera_.crack_reach_mm)
      stage.position[point] = io::kLostPoint;
  }
  return stage;
}

void VirtualDic::add_noise(io::Stage& stage, Random& random) const {
  const double sigma_px = kNoiseCorrelation * camera_.facet;
  // Uniform noise is far cheaper to draw than normal, and the blur makes it much the same.
  const double reach = std::numbers::sqrt3 * camera_.noise_mm / blurred_deviation(sigma_px);
  for (int axis = 0; axis < 3 && reach > 0; ++axis) {
    Image noise(columns_, rows_);
    for (float& value : noise.values)
      value = static_cast<float>((axis == 2 ? 2 : 1) * random.uniform(-reach, reach));
    noise = blur(noise, sigma_px);
    for (std::size_t point = 0; point < facets_.size(); ++point)
      stage.position[point][axis] += noise[facets_[point].pixel];
  }
}

void VirtualDic::smooth(io::Stage& stage) const {
  for (int axis = 0; axis < 3; ++axis) {
    Image way(columns_, rows_);
    for (std::size_t point = 0; point < facets_.size(); ++point)
      way[facets_[point].pixel] = stage.position[point][axis] - recording_.reference[point][axis];
    way = blur(way, camera_.smoothing_mm / camera_.spacing_mm);
    for (std::size_t point = 0; point < facets_.size(); ++point)
      stage.position[point][axis] = recording_.reference[point][axis] + way[facets_[point].pixel];
  }
}

void VirtualDic::add_faults(io::Stage& stage, Random random) const {
  add_noise(stage, random);
  if (camera_.smoothing_mm > 0) smooth(stage);
  for (io::Point& position : stage.position) {
    const double draw = random.uniform();
    if (draw < camera_.dropout) {
      position = io::kLostPoint;
    } else if (draw < camera_.dropout + camera_.outliers) {
      for (float& coordinate : position) coordinate += static_cast<float>(random.uniform(-kOutlierMm, kOutlierMm));
    }
  }
}

}  // namespace neckline::forming
