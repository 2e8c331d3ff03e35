#include "forming/field/field_sequence.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "engine/base/error.h"
#include "forming/field/filling.h"
#include "forming/field/region.h"

namespace neckline::forming {
namespace {

/// More than half of a pixel's neighbours, so that holes close but the outline does not grow.
constexpr int kNeighboursAroundHole = 6;

std::size_t bytes_of(const StrainField& field) {
  return 2 * sizeof(float) * field.major.size() + sizeof(int) * field.disturbed.capacity();
}

/// Real points drift off any square grid, and a neck looks slightly different from between them. So the grid is
/// aligned with the points where the sheet strains most. It then does not depend on where the field ends.
MaterialGrid grid_for(const io::StageSource& source, int threads) {
  const io::Recording& recording = source.recording();
  // A single stage has no neck to find, and may be a detail of a few millimetres. So it is not averaged.
  MaterialGrid grid(recording.reference, recording.in_pixels || recording.stages == 1 ? 0 : kFinestPitchMm,
                    threads);
  if (recording.stages == 1 || grid.fits_points()) return grid;
  try {
    const Image major = despeckled(grid.strains(source.read(recording.stages * 3 / 4)).major);
    if (const int peak = highest_pixel(major); peak >= 0) grid.align_at(major.spot(peak));
    return grid;
  } catch (const InputError&) {
    // That stage may lie after the crack. If it does not, the error is raised when the stage is read again.
    return grid;
  }
}

}  // namespace

FieldSequence::FieldSequence(std::shared_ptr<const io::StageSource> source, const Resources& resources)
    : source_(std::move(source)),
      pool_(resources.threads),
      grid_(grid_for(*source_, pool_.size())),
      last_(recording().stages - 1),
      window_bytes_(resources.window_bytes),
      point_bytes_(resources.point_bytes),
      slots_(recording().stages) {}

void FieldSequence::for_each(int count, const std::function<void(int)>& work) const {
  if (pool_is_busy_) return Fields::for_each(count, work);
  pool_is_busy_ = true;
  try {
    pool_.for_each(count, [&](int item, int) { work(item); });
  } catch (...) {
    pool_is_busy_ = false;
    throw;
  }
  pool_is_busy_ = false;
}

void FieldSequence::load(int stage) const {
  // If the previous stage is in memory, the caller is probably reading in order, so it pays to read ahead.
  const bool in_order = stage > 0 && slots_[stage - 1].field && pool_.size() > 1 && !pool_is_busy_;
  const int room =
      static_cast<int>(std::min<std::size_t>(window_bytes_ / (128 * recording().reference.size()), 64));
  std::vector<std::optional<StrainField>> read(
      in_order ? std::clamp(std::min(16 * pool_.size(), last_ + 1 - stage), 1, std::max(room, 1)) : 1);
  const std::size_t stage_bytes = sizeof(io::Point) * recording().reference.size();
  // If only a small share of the stages fits, the kept points would seldom be the ones that are needed.
  const bool keeps_points = stage_bytes * slots_.size() < 10 * point_bytes_;
  std::vector<io::Stage> points(read.size());
  for_each(static_cast<int>(read.size()), [&](int ahead) {
    try {
      if (!slots_[stage + ahead].field) read[ahead] = grid_.strains(points[ahead] = source_->read(stage + ahead));
      if (!keeps_points) points[ahead] = {};
    } catch (const InputError&) {
      // A stage that was only read ahead may lie past the crack, and never be asked for.
      if (ahead == 0) throw;
    }
  });
  for (int ahead = static_cast<int>(read.size()) - 1; ahead >= 0; --ahead) {
    const std::optional<StrainField>& field = read[ahead];
    if (!field) continue;
    // The field is copied, because the original lies among the reader's freed blocks. Keeping it there would add a
    // quarter to the memory.
    keep(stage + ahead, *field);
    if (keeps_points) latest_[stage + ahead] = {.position = std::move(points[ahead].position)};
  }
  while (latest_.size() * stage_bytes > point_bytes_) latest_.erase(latest_.begin());
  while (bytes_ > window_bytes_ && window_.size() > 2 * kLongestGap + 2) forget(window_.back());
}

void FieldSequence::keep(int stage, StrainField field) const {
  Slot& slot = slots_[stage];
  field.lose(slot.distrusted);
  slot.summary = {field.valid_points, field.outliers, static_cast<int>(field.disturbed.size()), field.dome_height};
  slot.field = std::make_shared<StrainField>(std::move(field));
  bytes_ += bytes_of(*slot.field);
  slot.in_window = window_.insert(window_.begin(), stage);
}

void FieldSequence::forget(int stage) const {
  Slot& slot = slots_[stage];
  bytes_ -= bytes_of(*std::exchange(slot.field, nullptr));
  window_.erase(slot.in_window);
  slot.filled = false;
}

void FieldSequence::distrust(int stage, const Region& nodes) {
  StrainField field = *measured(stage);
  forget(stage);
  Region& distrusted = slots_[stage].distrusted;
  std::ranges::copy_if(nodes, std::back_inserter(distrusted),
                       [&](int node) { return !std::isnan(field.major[node]); });
  std::ranges::sort(distrusted);
  distrusted.erase(std::unique(distrusted.begin(), distrusted.end()), distrusted.end());
  keep(stage, std::move(field));
}

void FieldSequence::cut_after(int stage) {
  // Stages that were filled before this call may have used stages beyond the new cut.
  for (int any = 0; any < std::ssize(slots_); ++any) {
    if (slots_[any].filled) forget(any);
  }
  last_ = stage;
  long_gaps_.clear();
  disturbed_from_.assign(grid_.width() * grid_.height(), last_ + 1);
  for (Region earlier; const int now : std::views::iota(0, last_ + 1)) {
    const Field field = measured(now);
    Region recovered;
    std::ranges::set_difference(earlier, field->disturbed, std::back_inserter(recovered));
    for (const int node : recovered) {
      const int from = std::exchange(disturbed_from_[node], last_ + 1);
      if (from > 0 && now - from > kLongestGap) long_gaps_[node].push_back({from - 1, now});
    }
    for (const int node : field->disturbed) disturbed_from_[node] = std::min(disturbed_from_[node], now);
    earlier = field->disturbed;
  }
}

FieldSequence::Field FieldSequence::measured(int stage) const {
  const std::scoped_lock lock(mutex_);
  if (!slots_.at(stage).field) load(stage);
  window_.splice(window_.begin(), window_, slots_[stage].in_window);
  return slots_[stage].field;
}

FieldSequence::Summary FieldSequence::summary(int stage) const {
  const std::scoped_lock lock(mutex_);
  if (!slots_.at(stage).summary) load(stage);
  return slots_[stage].summary.value_or(Summary{});
}

std::array<Image, 3> FieldSequence::positions(int stage) const {
  std::unique_lock lock(mutex_);
  const auto kept = latest_.find(stage);
  const io::Stage points = kept != latest_.end() ? kept->second : io::Stage();
  lock.unlock();
  return grid_.positions(points.position.empty() ? source_->read(stage) : points);
}

std::optional<FieldSequence::Gap> FieldSequence::gap_around(int stage, int node, bool has_value) const {
  if (!disturbed_from_.empty() && stage >= disturbed_from_[node]) return std::nullopt;
  if (const auto gaps = long_gaps_.find(node); gaps != long_gaps_.end()) {
    for (const Gap& gap : gaps->second) {
      if (gap.before < stage && stage < gap.after) return has_value ? std::nullopt : std::optional(gap);
    }
  }
  const auto sound_stage = [&](int step) {
    for (int other = stage + step; other >= 0 && other <= last_ && std::abs(other - stage) <= kLongestGap;
         other += step) {
      if (!std::ranges::binary_search(measured(other)->disturbed, node)) return other;
    }
    return -1;
  };
  const int before = sound_stage(-1), after = before < 0 ? -1 : sound_stage(1);
  return after < 0 || after - before - 1 > kLongestGap ? std::nullopt : std::optional(Gap{before, after});
}

FieldSequence::Field FieldSequence::filled(int stage) const {
  const std::scoped_lock lock(mutex_);
  Field field = measured(stage);
  if (field->disturbed.empty() || slots_[stage].filled) return field;

  const std::vector<double>& time = recording().time_s;
  const auto time_of = [&](int index) { return time.empty() ? index : time[index]; };

  // A node that lost a point is fitted to its other points. Where strain varies steeply that shifts its value,
  // which looks like a burst of strain rate. So interpolation in time is preferred.
  auto result = std::make_shared<StrainField>(*field);
  for (const int node : field->disturbed) {
    const std::optional<Gap> gap = gap_around(stage, node, !std::isnan(field->major[node]));
    if (!gap) continue;
    const auto [before, after] = *gap;
    const auto share = static_cast<float>((time_of(stage) - time_of(before)) / (time_of(after) - time_of(before)));
    const Field early = measured(before);
    const Field late = measured(after);
    result->major[node] = std::lerp(early->major[node], late->major[node], share);
    result->minor[node] = std::lerp(early->minor[node], late->minor[node], share);
  }
  fill_from_neighbours(result->major, kNeighboursAroundHole);
  fill_from_neighbours(result->minor, kNeighboursAroundHole);
  if (!disturbed_from_.empty() && slots_[stage].field) {
    bytes_ = bytes_ + bytes_of(*result) - bytes_of(*std::exchange(slots_[stage].field, result));
    slots_[stage].filled = true;
  }
  return result;
}

}  // namespace neckline::forming
