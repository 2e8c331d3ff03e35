#include "stats/forest.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "engine/base/error.h"
#include "stats/forest_kernels.h"

namespace neckline::stats {
namespace {

/// Rows that suffice to place the bins.
constexpr int kRowsForEdges = 1024;

struct BinnedFeature {
  /// Bin i holds the values up to `edges[i]`, and the last one the rest. A constant feature has none.
  std::vector<float> edges;
  /// Per row.
  std::vector<Cell> cells;
};

/// A radix sort. It compares nothing, and so is several times as fast as `std::sort` on a thousand floats.
void sort_by_bytes(std::span<float> values) {
  // As unsigned numbers, these are in the floats' order.
  const auto key_of = [](float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    return bits ^ (-(bits >> 31U) | 1U << 31U);
  };
  std::vector<float> sorted(values.size());
  for (unsigned shift = 0; shift < 32; shift += 8) {
    std::array<int, 256> places{};
    for (const float value : values) ++places[key_of(value) >> shift & 255U];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0);
    for (const float value : values) sorted[places[key_of(value) >> shift & 255U]++] = value;
    std::ranges::copy(sorted, values.begin());
  }
}

/// A value that fills many bins, such as the zero of a histogram, takes one and leaves the rest to the others.
std::vector<float> bin_edges(std::vector<float> values) {
  // That value is mostly the least, and then needs no sorting.
  const float least = std::ranges::min(values);
  const auto others = std::remove(values.rbegin(), values.rend(), least).base();
  std::fill(values.begin(), others, least);
  sort_by_bytes({others, values.end()});
  std::vector<float> edges;
  auto first = values.begin();
  for (int bin = 0; bin + 1 < kBins; ++bin) {
    first += (values.end() - first - 1) / (kBins - bin);
    first = std::find_if(first, values.end(), [last = *first](float value) { return value > last; });
    if (first == values.end()) break;
    edges.push_back(std::min(std::midpoint(first[-1], *first), std::nextafter(*first, -INFINITY)));
  }
  return edges;
}

std::vector<BinnedFeature> binned(const Examples& examples, const ForestKernels& kernels, Random random,
                                  ThreadPool& pool) {
  // As many features at a time as share a cache line.
  constexpr int kTogether = 16;
  const std::size_t rows = examples.classes.size(), columns = examples.columns;
  const std::size_t padded_rows = (rows + kSideBySide - 1) / kSideBySide * kSideBySide;
  std::vector<std::size_t> drawn(std::min<std::size_t>(rows, kRowsForEdges));
  for (std::size_t i = 0; i < drawn.size(); ++i) drawn[i] = rows == drawn.size() ? i : random.below(rows);
  std::vector<BinnedFeature> features(columns);
  pool.for_each((examples.columns + kTogether - 1) / kTogether, [&](int group, int) {
    const std::size_t first = group * kTogether, count = std::min<std::size_t>(kTogether, columns - first);
    std::vector<float> by_column(count * padded_rows);
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t i = 0; i < count; ++i)
        by_column[i * padded_rows + row] = examples.values[row * columns + first + i];
    }
    std::vector<int> bins(padded_rows);
    for (std::size_t i = 0; i < count; ++i) {
      const std::span<const float> column = std::span(by_column).subspan(i * padded_rows, padded_rows);
      std::vector<float> sample(drawn.size());
      std::ranges::transform(drawn, sample.begin(), [&](std::size_t row) { return column[row]; });
      BinnedFeature& feature = features[first + i] = {bin_edges(std::move(sample)), std::vector<Cell>(rows)};
      kernels.find_bins(feature.edges, column, bins.data());
      std::transform(examples.classes.begin(), examples.classes.end(), bins.begin(), feature.cells.begin(),
                     [](int kind, int bin) { return static_cast<Cell>(bin * kClasses + kind); });
    }
  });
  return features;
}

class TreeGrower {
 public:
  TreeGrower(const std::vector<BinnedFeature>& features, const ForestOptions& options, const ForestKernels& kernels,
             Random random)
      : features_(features), options_(options), kernels_(kernels), random_(random), order_(features.size()) {
    std::iota(order_.begin(), order_.end(), 0);
  }

  Forest::Tree grow(const std::vector<std::uint8_t>& classes) {
    std::vector<int> times(classes.size());
    for (std::size_t i = 0; i < classes.size(); ++i) ++times[random_.below(classes.size())];
    std::vector<Draw> draws(classes.size());
    std::size_t distinct = 0;
    Counts counts{};
    for (int row = 0; row < std::ssize(times); ++row) {
      draws[distinct] = {row, times[row]};
      distinct += times[row] > 0 ? 1 : 0;
      // To all classes at once, so that the counts stay in a register.
      static constexpr std::array<Counts, kClasses> kOneOf{
          {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
      for (int i = 0; i < kClasses; ++i) counts[i] += kOneOf[classes[row]][i] * static_cast<float>(times[row]);
    }
    spare_.resize(distinct);
    tree_.resize(1);
    grow(0, std::span(draws).first(distinct), counts, 0);
    return std::move(tree_);
  }

 private:
  /// Whole numbers, by class.
  using Counts = Shares;

  void grow(int node, std::span<Draw> draws, const Counts& counts, int depth) {
    const float size = std::reduce(counts.begin(), counts.end());
    for (int i = 0; i < kClasses; ++i) tree_[node].shares[i] = counts[i] / size;
    if (depth == options_.depth || size < 2 * static_cast<float>(options_.leaf) || std::ranges::max(counts) == size)
      return;
    const Cut cut = best_cut(draws, counts);
    if (cut.feature < 0) return;

    // Without branches, which would be mispredicted half of the time. The rows stay in order.
    const BinnedFeature& feature = features_[cut.feature];
    std::size_t left = 0, right = 0;
    // A bin on the left wraps round to a huge gap.
    unsigned empty_bins = kBins;
    for (const Draw draw : draws) {
      const int beyond = feature.cells[draw.row] / kClasses - cut.last_left_bin - 1;
      const auto goes_left = static_cast<std::size_t>(beyond < 0);
      draws[left] = spare_[right] = draw;
      left += goes_left;
      right += 1 - goes_left;
      empty_bins = std::min(empty_bins, static_cast<unsigned>(beyond));
    }
    std::ranges::copy(std::span(spare_).first(right), draws.subspan(left).begin());

    const int child = static_cast<int>(tree_.size());
    // Midway through the bins that no draw lies in.
    tree_[node] = {cut.feature, feature.edges[cut.last_left_bin + empty_bins / 2], child, tree_[node].shares};
    tree_.resize(child + 2);
    Counts rest{};
    std::ranges::transform(counts, cut.left, rest.begin(), std::minus<>());
    grow(child, draws.first(left), cut.left, depth + 1);
    grow(child + 1, draws.subspan(left), rest, depth + 1);
  }

  /// Tries more features than the usual number only until it has met one that varies here.
  Cut best_cut(std::span<const Draw> draws, const Counts& counts) {
    const int columns = static_cast<int>(order_.size()), tries = static_cast<int>(std::sqrt(columns));
    varying_.clear();
    cells_.clear();
    const auto draw_feature = [&](int tried) {
      std::swap(order_[tried], order_[tried + random_.below(columns - tried)]);
      // Else each check below would wait for memory in turn.
      for (const Draw& draw : {draws.front(), draws.back()})
        __builtin_prefetch(&features_[order_[tried]].cells[draw.row]);
    };
    for (int tried = 0; tried < tries; ++tried) draw_feature(tried);
    for (int tried = 0; tried < columns && (tried < tries || varying_.empty()); ++tried) {
      if (tried >= tries) draw_feature(tried);
      if (!varies(features_[order_[tried]], draws)) continue;
      varying_.push_back(order_[tried]);
      cells_.push_back(features_[order_[tried]].cells.data());
    }
    Cut best;
    for (std::size_t first = 0; first < cells_.size(); first += kSideBySide) {
      const auto some = std::span(cells_).subspan(first, std::min<std::size_t>(kSideBySide, cells_.size() - first));
      if (const Cut cut = kernels_.best_cut(some, draws, counts, options_.leaf, table_); cut.purity > best.purity)
        best = {cut.purity, varying_[first + cut.feature], cut.last_left_bin, cut.left};
    }
    return best;
  }

  static bool varies(const BinnedFeature& feature, std::span<const Draw> draws) {
    const auto bin_of = [&](const Draw& draw) { return feature.cells[draw.row] / kClasses; };
    return !feature.edges.empty() && std::ranges::any_of(draws, [&, last = bin_of(draws.back())](const Draw& draw) {
      return bin_of(draw) != last;
    });
  }

  const std::vector<BinnedFeature>& features_;
  const ForestOptions& options_;
  const ForestKernels& kernels_;
  Random random_;
  std::vector<int> order_, varying_;
  std::vector<const Cell*> cells_;
  std::vector<Draw> spare_;
  alignas(64) CountTable table_{};
  Forest::Tree tree_;
};

constexpr std::size_t kRowsInStep = 8;

/// Takes a row for each of `sums` down the tree, in step and without branches, which would be mispredicted at each
/// node.
void add_shares(const Forest::Tree& tree, int depth, const float* rows, std::size_t columns,
                std::span<Shares> sums) {
  std::array<int, kRowsInStep> at{};
  for (int level = 0, moved = 1; level < depth && moved != 0; ++level) {
    moved = 0;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const Forest::Node& node = tree[at[i]];
      const int inner = node.feature >= 0 ? 1 : 0;
      const int next = node.child + (rows[i * columns + inner * node.feature] > node.threshold ? 1 : 0);
      at[i] += inner * (next - at[i]);
      moved |= inner;
    }
  }
  for (std::size_t i = 0; i < sums.size(); ++i)
    std::ranges::transform(sums[i], Shares(tree[at[i]].shares), sums[i].begin(), std::plus<>());
}

}  // namespace

std::vector<Shares> Forest::predict(std::span<const float> values, int depth) const {
  if (columns < 1 || values.size() % columns != 0) throw ShapeError("forest: the rows are not of its length");
  std::vector<Shares> means(values.size() / columns);
  // A block of rows stays in the cache while all trees see it.
  constexpr std::size_t kBlock = 8 * kRowsInStep;
  for (std::size_t block = 0; block < means.size(); block += kBlock) {
    for (const Tree& tree : trees) {
      for (std::size_t row = block; row < std::min(block + kBlock, means.size()); row += kRowsInStep)
        add_shares(tree, depth, &values[row * columns], columns,
                   std::span(means).subspan(row, std::min(kRowsInStep, means.size() - row)));
    }
  }
  for (Shares& shares : means) {
    for (float& share : shares) share /= static_cast<float>(trees.size());
  }
  return means;
}

Forest fit_forest(const Examples& examples, const ForestOptions& options, Random random, ThreadPool& pool) {
  // Counts are held in floats.
  constexpr std::size_t kMostRows = 1U << 24U;
  const std::size_t rows = examples.classes.size();
  if (rows == 0 || rows > kMostRows || examples.columns < 1 || examples.values.size() != rows * examples.columns ||
      std::ranges::max(examples.classes) >= kClasses)
    throw ShapeError("forest: it needs 1 to 2^24 rows of one length, each with a class from 0 to 3");
  if (options.trees < 1 || options.depth < 1 || options.leaf < 1)
    throw UsageError("forest: trees, depth and leaf size must be 1 or more");
  if (std::ranges::count_if(examples.values, [](float value) { return !std::isfinite(value); }) > 0)
    throw NumericError("forest: a feature is not a number");
  const ForestKernels kernels = forest_kernels(best_instruction_set());
  const std::vector<BinnedFeature> features = binned(examples, kernels, random.fork(0), pool);
  Forest forest{examples.columns, std::vector<Forest::Tree>(options.trees)};
  pool.for_each(options.trees, [&](int tree, int) {
    forest.trees[tree] = TreeGrower(features, options, kernels, random.fork(1 + tree)).grow(examples.classes);
  });
  return forest;
}

}  // namespace neckline::stats
