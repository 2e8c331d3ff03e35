#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "engine/base/thread_pool.h"
#include "forming/field/fields.h"
#include "io/stage_source.h"

namespace neckline::forming {

/// The strain fields of a test, computed on demand, with a bounded window of them kept in memory.
/// For one thread at a time, except within `in_parallel`.
class FieldSequence final : public Fields {
 public:
  /// A node that lacks a point for up to this many stages is interpolated in time. In a longer gap, it is
  /// interpolated only if it has no value at all.
  static constexpr int kLongestGap = 5;
  static constexpr std::size_t kWindowBytes = std::size_t{1} << 30U;

  /// These settings change no result.
  struct Resources {
    /// The threads that read stages ahead, and that `in_parallel` uses.
    int threads = 1;
    std::size_t window_bytes = kWindowBytes;
    /// Memory for the points of the latest stages. It helps if many of their `positions` will be needed.
    std::size_t point_bytes = 0;
  };

  FieldSequence(std::shared_ptr<const io::StageSource> source, const Resources& resources);
  explicit FieldSequence(std::shared_ptr<const io::StageSource> source)
      : FieldSequence(std::move(source), Resources()) {}

  [[nodiscard]] const io::Recording& recording() const { return source_->recording(); }
  [[nodiscard]] const MaterialGrid& grid() const override { return grid_; }
  /// The last stage that counts.
  [[nodiscard]] int last() const override { return last_; }
  /// From now on, stages after `stage` are not used to fill gaps, and a filled stage is kept filled.
  void cut_after(int stage);
  /// From now on these nodes of that stage count as lost.
  void distrust(int stage, const Region& nodes);
  /// After `cut_after`: the stage from which a node lacks a point until the end. Past the end if there is none.
  [[nodiscard]] int disturbed_from(int node) const { return disturbed_from_[node]; }

  /// Remembered for every stage that was read, also after it has left the window.
  struct Summary {
    int valid_points, outliers, disturbed_nodes;
    double dome_height;
  };
  [[nodiscard]] Summary summary(int stage) const;

  /// The stage as it was measured. It has its gaps until `cut_after` is called.
  [[nodiscard]] Field measured(int stage) const;
  /// The stage with its gaps interpolated in time. Small holes that remain are filled from the neighbours.
  /// `disturbed` still lists the filled nodes.
  [[nodiscard]] Field filled(int stage) const override;
  /// x, y and z of each node. Reads the stage again, unless it is among the latest.
  [[nodiscard]] std::array<Image, 3> positions(int stage) const;

 protected:
  void for_each(int count, const std::function<void(int)>& work) const override;

 private:
  struct Slot {
    Field field;
    std::list<int>::iterator in_window;
    std::optional<Summary> summary;
    Region distrusted;
    bool filled = false;
  };
  /// The valid stages on either side of a node's gap.
  struct Gap {
    int before, after;
  };

  void load(int stage) const;
  /// Takes the slot's distrusted nodes out of `field`, and puts it into the window.
  void keep(int stage, StrainField field) const;
  void forget(int stage) const;
  [[nodiscard]] std::optional<Gap> gap_around(int stage, int node, bool has_value) const;

  std::shared_ptr<const io::StageSource> source_;
  mutable ThreadPool pool_;
  mutable bool pool_is_busy_ = false;
  MaterialGrid grid_;
  int last_;
  /// Both are empty until the cut.
  std::vector<int> disturbed_from_;
  std::unordered_map<int, std::vector<Gap>> long_gaps_;
  std::size_t window_bytes_, point_bytes_;
  /// Guards all that follows.
  mutable std::recursive_mutex mutex_;
  mutable std::vector<Slot> slots_;
  /// The stages that are kept, most recently used first, and their size.
  mutable std::list<int> window_;
  mutable std::size_t bytes_ = 0;
  /// The points of the latest stages that were read.
  mutable std::map<int, io::Stage> latest_;
};

}  // namespace neckline::forming
