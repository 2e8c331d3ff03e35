#pragma once

#include <map>
#include <optional>

#include "engine/base/thread_pool.h"
#include "engine/cpu/plane_sets.h"
#include "engine/cpu/reference_backend.h"

namespace neckline::engine {

/// Layers with no more channels on one side have a path of their own.
inline constexpr int kThinChannels = 3;
inline bool is_thin(const Shape& filters) { return std::min(filters[2], filters[3]) <= kThinChannels; }

/// Into how many parts a long sum is cut, whatever the number of threads.
inline constexpr int kPartialSums = 16;

/// SIMD kernels on all threads of a pool, for all but the ops on small vectors, which stay the reference's.
///
/// Every sum is cut by shape alone, so the thread count changes no bit of a result.
class CpuBackend final : public ReferenceBackend {
 public:
  /// Throws `UsageError` for a set or a precision that this processor lacks.
  explicit CpuBackend(ThreadPool& pool, InstructionSet set = best_instruction_set(),
                      Precision precision = Precision::fp32);

  [[nodiscard]] std::string name() const override;
  [[nodiscard]] Precision precision() const override { return precision_; }

  Tensor posed(std::span<const PosedImage> images, const ImageKind& kind) override;
  Tensor combine(float a_factor, const Tensor& a, float b_factor, const Tensor& b) override;
  void accumulate(const Tensor& sum, const Tensor& addend) override;
  void freeze(const Tensor& weight) override;
  Tensor conv(const Tensor& x, const Tensor& weight, const Tensor& bias, Activation activation) override;
  Tensor conv_of_sum(const Tensor& coarse, const Tensor& skip, const Tensor& weight, const Tensor& bias,
                     Activation activation) override;
  MapAndPooled conv_and_pool(const Tensor& x, const Tensor& weight, const Tensor& bias,
                             Activation activation) override;
  LayerGradients conv_backward(const Tensor& x, const Tensor& weight, const Tensor& dy, bool want_input) override;
  Tensor dense(const Tensor& x, const Tensor& weight, const Tensor& bias, Activation activation) override;
  LayerGradients dense_backward(const Tensor& x, const Tensor& weight, const Tensor& dy, bool want_input) override;
  void relu_backward(const Tensor& y, const Tensor& dy) override;
  Tensor max_pool(const Tensor& x) override;
  Tensor max_pool_backward(const Tensor& x, const Tensor& dy) override;
  Tensor upsample_add(const Tensor& coarse, const Tensor& skip) override;
  Tensor upsample_backward(const Tensor& dy) override;
  Tensor softmax(const Tensor& x) override;
  void adam(const Tensor& weight, const Tensor& gradient, const Tensor& mean, const Tensor& variance,
            const AdamStep& step) override;

 private:
  /// Holds the weight, so that its address cannot come to mean another.
  struct Frozen {
    Tensor weight;
    std::optional<PackedFilters> for_large_tiles, for_small_tiles;
    std::optional<Tensor> transposed, paired;
  };

  /// Calls `work(first, count, thread)` for consecutive runs of at most `run` of `total` things.
  void for_runs(std::size_t total, int run,
                const std::function<void(std::size_t first, int count, int thread)>& work);
  /// Calls `work(row, coarse_offset, fine_offset)` for each row of a halved image of shape `coarse`.
  void for_coarse_rows(const Shape& coarse, const std::function<void(CoarseRow, std::size_t, std::size_t)>& work);
  void multiply_in_parallel(const Product& product, int rows_per_task, int columns_per_task);

  /// `sum` = the sum of `rows` rows that are `stride` apart, or += with `accumulate`.
  void sum_rows(const float* first, Stride stride, int rows, int columns, float* sum,
                bool accumulate = false) const;
  static void transpose(const float* from, Stride from_row, float* to, Stride to_row, Stride rows, Stride columns);

  /// What `make` gives, which is kept if the weight is frozen.
  template <class Value, class Make>
  Value derived(std::optional<Value> Frozen::* form, const Tensor& weight, const Make& make) {
    const auto frozen = frozen_.find(weight.data());
    if (frozen == frozen_.end()) return make();
    std::optional<Value>& kept = frozen->second.*form;
    return kept ? *kept : kept.emplace(make());
  }

  /// Whether a layer of these two sizes has its factors in 16-bit integers, which are paired along the first.
  [[nodiscard]] bool in_pairs(int paired, int other) const;
  PackedFilters packed(const Tensor& weight, int tile);
  /// With `units`, which takes 64 floats for each tile, the planes hold pairs. `scratch` then holds one tile.
  void transform_input(const TiledImages& x, std::size_t first, int count, const Planes& to, float* units,
                       float* scratch) const;
  void multiply_plane(const Planes& in, const float* units, int tiles, const PackedFilters& filters, int plane,
                      const Planes& out) const;
  /// These two fill `y`, and share out the tiles or the planes.
  void conv_by_tiles(const TiledImages& x, const Tensor& weight, const Tensor& bias, Activation activation,
                     const TiledImages& y);
  void conv_by_planes(const TiledImages& x, const Tensor& weight, const Tensor& bias, Activation activation,
                      const TiledImages& y);
  Tensor flipped_filters(const Tensor& weight);
  LayerGradients conv_parameter_gradients(const Tensor& x, const Tensor& dy);

  Tensor thin_conv(const Tensor& x, const Tensor& weight, const Tensor& bias, Activation activation);
  LayerGradients thin_parameter_gradients(const Tensor& x, const Tensor& dy);

  Tensor transposed(const Tensor& matrix);
  Tensor paired_rows(const Tensor& matrix);
  Tensor dense_of_one(const Tensor& x, const Tensor& weight);

  ThreadPool& pool_;
  InstructionSet set_;
  Precision precision_;
  MultiplyKernel* multiply_;
  PairKernels pairs_;
  PointwiseKernels pointwise_;
  std::map<const float*, Frozen> frozen_;
  /// Two, since a layer may need two areas at once.
  Scratch scratch_{*this, pool_.size()}, other_scratch_{*this, pool_.size()};
  /// For `dense_of_one`.
  std::vector<const float*> live_rows_;
  std::vector<float> live_factors_;
};

}  // namespace neckline::engine
