#include "forming/part/judge.h"

#include <algorithm>
#include <utility>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/flc/notice.h"
#include "forming/part/layers.h"
#include "forming/part/mesh_changes.h"
#include "io/part/id_index.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

using State = io::PartRow::State;

/// Less than this is no strain.
constexpr float kLeastPartStrain = 1e-3F;

/// What is needed of a point only while its rows are read.
struct Track {
  /// The directions in the diagram of the straight paths that pass near all of its strains.
  float least_angle = -HUGE_VALF, most_angle = HUGE_VALF;
  float last_margin = NAN, initial_thickness = NAN;
  int rows = 0;
  /// The first step with a strain, and the last one with nothing but zeros.
  std::int16_t strained_from = INT16_MAX, zero_until = -1;

  void add_to_path(float major, float minor) {
    // The biaxial start of a Nakajima test, whose path the curve holds for, stays within this.
    constexpr float kFarFromStraight = 0.03F;
    const float length = std::sqrt(major * major + minor * minor);
    if (!(length > kFarFromStraight)) return;
    const float angle = std::atan2(minor, major), room = std::asin(kFarFromStraight / length);
    least_angle = std::max(least_angle, angle - room);
    most_angle = std::min(most_angle, angle + room);
  }
};

Zone zone_of(const Part::Point& point, double r_value) {
  constexpr float kSlight = 0.01F;
  const float thinning = point.last_major + point.last_minor, least_thinning = -std::log1p(-0.02F);
  if (thinning < -kSlight) return Zone::thickens;
  // To the left of uniaxial tension, one stress in the sheet is compressive.
  if (point.last_minor < -kSlight && point.last_major < -(1 + r_value) / r_value * point.last_minor)
    return Zone::tends_to_wrinkle;
  return thinning < least_thinning ? Zone::low_stretch : Zone::none;
}

class Judge final : public io::PartSink {
 public:
  Judge(const io::PartFacts& facts, const CheckLimits& limits, const io::PartOptions& options)
      : facts_(facts),
        limits_(limits),
        options_(options),
        marginal_below_(limits.marginal_below()),
        most_thinning_(-std::log1p(-limits.most_thinning.value_or(100) / 100)) {}

  void begin_mesh(const io::Mesh& mesh) override {
    end_mesh();
    before_ = std::exchange(mesh_, mesh);
    for (auto node = std::ssize(mesh_.node_ids); node < std::ssize(mesh_.nodes); ++node)
      mesh_.node_ids.push_back(node);
    seen_.assign(part_.points.size(), false);
  }

  void take(const io::PartRow& row) override {
    if (!is_chosen(row.sheet)) return;
    const int index = index_of(row);
    Part::Point& point = part_.points[index];
    Track& track = tracks_[index];
    const LayerReading reading = read_layers(row.layers, limits_.curve);
    const auto step = static_cast<std::int16_t>(row.step);

    point.flags.add(row.state == State::no_shell ? Flags() : reading.flags);
    constexpr std::array kStateFlags{Flag::deleted, Flag::lost, Flag::no_shell, Flag::without_step};
    if (row.state != State::sound) point.flags.add(kStateFlags.at(static_cast<std::size_t>(row.state) - 1));
    if (reading.margin < point.margin || std::isnan(point.margin))
      std::tie(point.major, point.minor, point.margin) = std::tie(reading.major, reading.minor, reading.margin);
    const float thinning = reading.thinning > 0 ? std::fmax(reading.thinning, row.thinning) : reading.thinning;
    point.thinning = std::fmax(point.thinning, thinning);
    if (thinning > most_thinning_) point.flags.add(Flag::too_thin);
    if ((reading.is_over || thinning > most_thinning_) && (point.over_from < 0 || step < point.over_from))
      point.over_from = step;

    if (step > point.last_step) track.last_margin = NAN;
    if (step >= point.last_step && !(reading.margin >= track.last_margin) && !std::isnan(reading.margin))
      std::tie(point.last_major, point.last_minor, track.last_margin) =
          std::tie(reading.major, reading.minor, reading.margin);
    if (step >= point.last_step || io::is_lost(point.position) || row.corners != io::kNoCorners) place(point, row);
    point.first_step = std::min(point.first_step, step);
    point.last_step = std::max(point.last_step, step);
    note(track, row, reading);
  }

  Part finish() {
    end_mesh();
    part_.facts = facts_;
    part_.nodes = std::move(mesh_.nodes);
    require_chosen();
    const int most_rows = std::ranges::max(tracks_, {}, &Track::rows).rows;
    for (std::size_t i = 0; i < part_.points.size(); ++i) {
      Part::Point& point = part_.points[i];
      if (!point.flags.has(Flag::earlier_mesh)) {
        const bool has_fewer_rows = facts_.rows_may_be_steps && tracks_[i].rows < most_rows;
        if (!point.flags.has(Flag::without_step) && (has_fewer_rows || lacks_a_step(point, tracks_[i])))
          point.flags.add(Flag::lost);
        classify(point, tracks_[i]);
      }
      ++part_.classes.at(static_cast<std::size_t>(point.safety));
      ++part_.zones.at(static_cast<std::size_t>(point.zone));
      for (std::size_t flag = 0; flag < kFlagNames.size() && point.flags.has_from(Flag{}); ++flag)
        part_.flagged[flag] += point.flags.has(static_cast<Flag>(flag)) ? 1 : 0;
      ++part_.sheets[point.sheet].points;
    }
    // A file with only positions, or only the undeformed stage, must not be reported as a safe part.
    if (std::ranges::none_of(part_.sheets, &Part::Sheet::is_strained) && part_.count(Flag::deleted) == 0 &&
        facts_.crack.empty())
      throw InputError(
          text("{}: shows no strain. Give a table of major and minor strain, or all stages of the recording",
               facts_.name));
    compare_thickness();
    return std::move(part_);
  }

 private:
  bool is_chosen(int sheet) {
    while (std::ssize(chosen_) <= sheet) {
      chosen_.push_back(options_.part_ids.empty() ||
                        std::ranges::count(options_.part_ids, facts_.sheets.all().at(chosen_.size())) > 0);
      part_.sheets.emplace_back();
    }
    return chosen_[sheet];
  }

  void require_chosen() const {
    const std::vector<std::string>& names = facts_.sheets.all();
    for (const std::string& name : options_.part_ids) {
      if (std::ranges::count(names, name) > 0) continue;
      throw UsageError(text("{}: has no part \"{}\". {}", facts_.name, name,
                            names.size() < 2 && (names.empty() || names[0].empty())
                                ? "It has no part ids"
                                : "Its parts are " + listed(names)));
    }
    if (part_.points.empty()) throw InputError(text("{}: has no points", facts_.name));
  }

  int index_of(const io::PartRow& row) {
    const std::uint64_t key = row.corners == io::kNoCorners ? key_of(row) : key_in_mesh(row, mesh_);
    if (const int known = index_.find(key); known >= 0) {
      if (known < std::ssize(seen_)) seen_[known] = true;
      return known;
    }
    // Memory that is reserved but never used costs nothing, whereas growing would copy all points.
    if (constexpr int kMany = 1 << 16; index_.size() == kMany) {
      part_.points.reserve(io::kMostElements);
      tracks_.reserve(io::kMostElements);
    }
    const auto step = static_cast<std::int16_t>(row.step);
    part_.points.push_back(
        {.id = row.id, .sheet = static_cast<std::uint16_t>(row.sheet), .first_step = step, .last_step = step});
    tracks_.emplace_back();
    // While a mesh is replaced, the elements of both are there.
    if (part_.points.size() - seen_.size() > io::kMostElements || seen_.size() > std::size_t{2} * io::kMostElements)
      throw InputError(text("{}: more than {} elements, which is the limit", facts_.name, io::kMostElements));
    return index_.add(key);
  }

  void place(Part::Point& point, const io::PartRow& row) const {
    point.corners = row.corners;
    if (row.corners == io::kNoCorners) {
      if (!io::is_lost(row.position)) point.position = row.position;
      return;
    }
    const int count = row.corners[3] == row.corners[2] ? 3 : 4;
    point.position = {};
    for (int corner = 0; corner < count; ++corner) {
      for (int axis = 0; axis < 3; ++axis)
        point.position[axis] += mesh_.nodes[row.corners[corner]][axis] / static_cast<float>(count);
    }
  }

  void note(Track& track, const io::PartRow& row, const LayerReading& reading) {
    const auto step = static_cast<std::int16_t>(row.step);
    ++track.rows;
    if (reading.largest > kLeastPartStrain) {
      track.strained_from = std::min(track.strained_from, step);
      part_.sheets[row.sheet].is_strained = true;
    }
    if (reading.largest == 0 && !std::isnan(reading.margin)) track.zero_until = std::max(track.zero_until, step);
    if (!std::isnan(reading.thinning)) track.add_to_path(reading.major, reading.minor);
    // The volume stays the same.
    if (row.initial_thickness > 0 || row.thickness > 0)
      track.initial_thickness =
          std::fmin(track.initial_thickness,
                    row.initial_thickness > 0 ? row.initial_thickness : row.thickness * std::exp(reading.thinning));
    part_.least_minor = std::min<double>(part_.least_minor, reading.least_minor);
    part_.most_minor = std::max<double>(part_.most_minor, reading.most_minor);
  }

  [[nodiscard]] bool lacks_a_step(const Part::Point& point, const Track& track) const {
    using enum io::PartFacts::Needs;
    const int steps = static_cast<int>(facts_.steps.size()),
              first = facts_.needs == every_step ? 0 : point.first_step;
    if (point.flags.has(Flag::deleted)) return false;
    return point.last_step + 1 < steps || point.first_step > first ||
           (facts_.needs != last_step && track.rows < steps - first);
  }

  void classify(Part::Point& point, const Track& track) const {
    // Some programs write zeros for an element that they have deleted.
    if (track.zero_until > track.strained_from ||
        (facts_.rows_may_be_steps && track.zero_until == track.strained_from))
      point.flags.add(Flag::deleted);
    if (track.least_angle > track.most_angle && (point.last_step > point.first_step || facts_.rows_may_be_steps))
      point.flags.add(Flag::bent_path);
    if (point.minor < limits_.measured_from || point.minor > limits_.measured_to)
      point.flags.add(Flag::beyond_curve);
    // The curve does not hold for a bent path or for a surface, so it cannot show that such a point is safe.
    const bool is_marginal = point.margin < marginal_below_ || point.flags.has_from(Flag::bent_path);
    const Safety below = is_marginal ? Safety::marginal : Safety::safe;
    point.safety = point.over_from >= 0 ? Safety::over
                                        : (point.flags.has_from(Flag::without_strain) ? Safety::unchecked : below);
    if (point.safety == Safety::over) point.flags.remove(Flag::surface_over);
    point.zone = zone_of(point, limits_.r_value);
    if (point.zone == Zone::thickens && point.safety != Safety::over)
      point.thinning = point.last_major + point.last_minor;
  }

  /// Deals with the elements that the mesh before had, and this one lacks.
  void end_mesh() {
    if (std::ranges::count(seen_, false) == 0) return;
    const std::vector<bool> replaced = replaced_elements(part_.points, seen_, before_, mesh_);
    // Of the replaced elements, only those are kept that the verdict or the user needs.
    int worst_marginal = -1;
    for (int i = 0; i < std::ssize(seen_); ++i) {
      Part::Point& point = part_.points[i];
      if (seen_[i] || point.flags.has(Flag::earlier_mesh)) continue;
      point.flags.add(replaced[i] ? Flag::earlier_mesh : Flag::deleted);
      if (!replaced[i]) continue;
      part_.is_remeshed = true;
      classify(point, tracks_[i]);
      if (point.safety == Safety::marginal &&
          (worst_marginal < 0 || point.margin < part_.points[worst_marginal].margin))
        worst_marginal = i;
    }
    NodeCarrier carrier(before_, mesh_);
    io::IdIndex index;
    for (int i = 0; i < std::ssize(part_.points); ++i) {
      Part::Point& point = part_.points[i];
      const bool is_old = i < std::ssize(seen_) && !seen_[i], is_earlier = point.flags.has(Flag::earlier_mesh);
      if (is_old && replaced[i] && point.safety <= Safety::marginal && i != worst_marginal) continue;
      if (is_old) carrier.carry(point.corners, !is_earlier);
      // No later row may find an element of an earlier mesh.
      const int kept = index.add(is_earlier ? static_cast<std::uint64_t>(index.size()) : index_[i]);
      part_.points[kept] = point;
      tracks_[kept] = tracks_[i];
    }
    part_.points.resize(index.size());
    tracks_.resize(index.size());
    index_ = std::move(index);
    seen_.clear();
  }

  void compare_thickness() {
    constexpr double kLeastShare = 0.9, kLowPercent = 5, kHardlyThinned = 0.05;
    // A column of thickness may hold the initial one. Where the sheet has hardly thinned, that makes no difference.
    std::vector<std::array<std::vector<float>, 2>> values(part_.sheets.size());
    for (std::size_t i = 0; i < part_.points.size(); ++i) {
      const Part::Point& point = part_.points[i];
      if (!(tracks_[i].initial_thickness > 0)) continue;
      values[point.sheet][std::abs(point.last_major + point.last_minor) < kHardlyThinned ? 0 : 1].push_back(
          tracks_[i].initial_thickness);
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      Part::Sheet& sheet = part_.sheets[i];
      if (!sheet.is_strained) continue;
      const std::vector<float>& known = values[i][values[i][0].empty() ? 1 : 0];
      sheet.initial_thickness_mm = std::fmin(options_.settings.thickness_mm.value_or(NAN),
                                             known.empty() ? NAN : stats::percentile(known, kLowPercent));
      sheet.too_thin_for_curve = sheet.initial_thickness_mm + 1e-6 < kLeastShare * limits_.thickness_mm;
    }
  }

  const io::PartFacts& facts_;
  const CheckLimits& limits_;
  const io::PartOptions& options_;
  double marginal_below_, most_thinning_;
  Part part_;
  std::vector<Track> tracks_;
  io::IdIndex index_;
  std::vector<bool> chosen_;
  io::Mesh mesh_, before_;
  /// For each point of the meshes before: whether this one has it too.
  std::vector<bool> seen_;
};

}  // namespace

Part judged_part(io::PartSource& source, const CheckLimits& limits, const io::PartOptions& options) {
  Judge judge(source.facts, limits, options);
  source.read(judge);
  return judge.finish();
}

}  // namespace neckline::forming
