// The network's two ends have only two or three channels on one side. Winograd's transforms would cost more there
// than they save, so they are convolved directly. For the gradient of their filters, the nine taps of the thin side
// are laid side by side, and one matrix product does the rest.

#include <algorithm>
#include <cstring>

#include "engine/cpu/cpu_backend.h"

namespace neckline::engine {
namespace {

/// Of pixels. Empty after the last.
std::span<const float> row_after(const Tensor& images, Stride row) {
  const Stride length = Stride{images.dim(2)} * images.dim(3);
  return std::span(images.data() + (row + 1) * length,
                   row + 1 < Stride{images.dim(0)} * images.dim(1) ? length : 0);
}

/// Nine taps of every channel, and a 1 for the bias.
int patch_length(const Tensor& thin) { return 9 * thin.dim(3) + 1; }

/// The patches of one row of pixels. Rows are numbered through the batch.
template <int Channels>
void write_patches_of(const Tensor& thin, int row, float* patches) {
  constexpr int kRun = 3 * Channels, kLength = 3 * kRun + 1;
  const int height = thin.dim(1), width = thin.dim(2);
  for (int down = -1; down <= 1; ++down) {
    float* to = patches + (down + 1) * kRun;
    const bool inside = row % height + down >= 0 && row % height + down < height;
    const float* line = thin.data() + Stride{inside ? row + down : row} * width * Channels;
    for (int column = 0; column < width; ++column, to += kLength) {
      if (inside && column > 0 && column + 1 < width) {
        std::memcpy(to, line + (column - 1) * Channels, kRun * sizeof(float));
        continue;
      }
      for (int i = 0, at = (column - 1) * Channels; i < kRun; ++i, ++at)
        to[i] = inside && at >= 0 && at < width * Channels ? line[at] : 0;
    }
  }
  for (int column = 1; column <= width; ++column) patches[column * kLength - 1] = 1;
}

void write_patches(const Tensor& thin, int row, float* patches) {
  constexpr std::array kByChannels{write_patches_of<1>, write_patches_of<2>, write_patches_of<3>};
  static_assert(kByChannels.size() == kThinChannels);
  kByChannels[thin.dim(3) - 1](thin, row, patches);
}

}  // namespace

Tensor CpuBackend::thin_conv(const Tensor& x, const Tensor& weight, const Tensor& bias, Activation activation) {
  constexpr int kBand = 18;
  const int height = x.dim(1), width = x.dim(2), inputs = x.dim(3), outputs = weight.dim(3);
  const bool from_thin = inputs <= kThinChannels;
  const int wide = whole_lines(from_thin ? outputs : inputs), thin = from_thin ? inputs : outputs;
  std::vector<float> filters(9 * thin * wide), offsets(whole_lines(outputs));
  for (int tap = 0, at = 0; tap < 9; ++tap) {
    for (int i = 0; i < inputs; ++i) {
      for (int o = 0; o < outputs; ++o)
        filters[from_thin ? (tap * thin + i) * wide + o : (o * 9 + tap) * wide + i] = weight.data()[at++];
    }
  }
  if (!bias.empty()) std::copy_n(bias.data(), outputs, offsets.data());

  // Each thread keeps three rows of the input, with their zeros around them.
  const int pixel = from_thin ? inputs : wide, line = whole_lines((width + 2 + kThinSlack) * pixel),
            bands = (height + kBand - 1) / kBand;
  const Tensor scratch = scratch_.rows(3 * line);
  const auto kernel = from_thin ? thin_kernels(set_).from_thin : thin_kernels(set_).to_thin;
  Tensor y = allocate({x.dim(0), height, width, outputs});
  pool_.for_each_by_stretch(x.dim(0) * bands, [&](int task, int thread) {
    const Stride first_row = Stride{task / bands} * height;
    const int top = task % bands * kBand;
    const auto kept = [&](int row) { return scratch.data() + thread * scratch.dim(1) + (row + 3) % 3 * line; };
    std::fill_n(kept(0), 3 * line, 0.0F);
    for (int next = std::max(top - 1, 0); next <= std::min(top + kBand, height); ++next) {
      const int run = pixel == inputs ? width : 1;
      if (next == height) std::fill_n(kept(next), line, 0.0F);
      for (int column = 0; column < width && next < height; column += run)
        std::copy_n(x.data() + ((first_row + next) * width + column) * inputs, run * inputs,
                    kept(next) + (column + 1) * pixel);
      if (next <= top) continue;
      kernel({{kept(next - 2), kept(next - 1), kept(next)},
              filters.data(),
              offsets.data(),
              y.data() + (first_row + next - 1) * width * outputs,
              width,
              inputs,
              outputs,
              wide,
              activation == Activation::relu ? 0 : -HUGE_VALF,
              x.data() + (first_row + std::min(next, height - 1)) * width * inputs});
    }
  });
  return y;
}

LayerGradients CpuBackend::thin_parameter_gradients(const Tensor& x, const Tensor& dy) {
  const bool thin_input = x.dim(3) <= kThinChannels;
  const Tensor &thin = thin_input ? x : dy, &wide = thin_input ? dy : x;
  const int rows = x.dim(0) * x.dim(1), width = x.dim(2), length = patch_length(thin), channels = wide.dim(3);
  const int parts = std::min(4 * kPartialSums, rows), outputs = dy.dim(3);
  const Tensor scratch = scratch_.rows(width * length);
  // Each part's products, and then its plain sum of a thin `dy`.
  const Tensor sums = allocate({parts, whole_lines(length * channels + kThinChannels)});
  pool_.for_each_by_stretch(parts, [&](int part, int thread) {
    float* patches = scratch.data() + thread * scratch.dim(1);
    float* sum = sums.data() + part * sums.dim(1);
    std::fill_n(sum, sums.dim(1), 0.0F);
    for (int row = part * rows / parts; row < (part + 1) * rows / parts; ++row) {
      write_patches(thin, row, patches);
      multiply_({length, channels, width, patches, 1, length, wide.data() + Stride{row} * width * channels,
                 channels, sum, channels, true, row_after(wide, row)});
      if (!thin_input)
        sum_rows(dy.data() + Stride{row} * width * outputs, outputs, width, outputs, sum + length * channels, true);
    }
  });
  const Tensor total = allocate({sums.dim(1)});
  sum_rows(sums.data(), sums.dim(1), parts, sums.dim(1), total.data());
  const Tensor filters = total.slice(0, (length - 1) * channels).reshaped({3, 3, thin.dim(3), channels});
  if (thin_input) return {{}, filters, total.slice((length - 1) * channels, outputs)};
  return {{}, flipped_filters(filters), total.slice(length * channels, outputs)};
}

}  // namespace neckline::engine
