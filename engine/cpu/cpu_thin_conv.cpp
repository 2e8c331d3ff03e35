// The network's two ends have only two or three channels on one side. Winograd's transforms would cost more there
// than they save, so the nine taps of the thin side are laid side by side, and one matrix product does the rest.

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

Tensor CpuBackend::conv_from_thin(const Tensor& x, const Tensor& weight, const Tensor& bias,
                                  Activation activation) {
  const int width = x.dim(2), length = patch_length(x), outputs = weight.dim(3);
  const Tensor factors = pad_batch(weight.reshaped({length - 1, outputs}), length);
  if (!bias.empty()) std::copy_n(bias.data(), outputs, factors.data() + weight.size());
  const Tensor scratch = scratch_.rows(width * length);
  Tensor y = allocate({x.dim(0), x.dim(1), width, outputs});
  for_runs(static_cast<std::size_t>(x.dim(0)) * x.dim(1), 9, [&](std::size_t first, int count, int thread) {
    float* patches = scratch.data() + thread * scratch.dim(1);
    for (std::size_t row = first; row < first + count; ++row) {
      float* line = y.data() + row * width * outputs;
      write_patches(x, static_cast<int>(row), patches);
      multiply_({width, outputs, length, patches, length, 1, factors.data(), outputs, line, outputs, false,
                 row_after(y, static_cast<Stride>(row))});
      if (activation == Activation::relu) pointwise_.relu(line, width * outputs);
    }
  });
  return y;
}

/// Each pixel is multiplied by all nine taps at once, and then the shares that belong to one output are collected.
Tensor CpuBackend::conv_to_thin(const Tensor& x, const Tensor& weight, const Tensor& bias, Activation activation) {
  constexpr int kBand = 18;
  const int height = x.dim(1), width = x.dim(2), inputs = x.dim(3), outputs = weight.dim(3), taps = 9 * outputs;
  const Tensor factors = allocate({inputs, taps});
  for (int tap = 0; tap < 9; ++tap) {
    for (int i = 0; i < inputs; ++i)
      std::copy_n(weight.data() + (tap * inputs + i) * outputs, outputs, factors.data() + i * taps + tap * outputs);
  }
  // Three rows of shares, with a pixel of zeros at either end.
  const int line = (width + 2) * taps, bands = (height + kBand - 1) / kBand;
  const Tensor scratch = scratch_.rows(3 * line);
  Tensor y = allocate({x.dim(0), height, width, outputs});
  pool_.for_each_by_stretch(x.dim(0) * bands, [&](int task, int thread) {
    const Stride first_row = Stride{task / bands} * height;
    const int top = task % bands * kBand;
    const auto shares = [&](int row) { return scratch.data() + thread * scratch.dim(1) + (row + 3) % 3 * line; };
    std::fill_n(shares(0), 3 * line, 0.0F);
    for (int next = std::max(top - 1, 0); next <= std::min(top + kBand, height); ++next) {
      if (next < height) {
        const float* pixels = x.data() + (first_row + next) * width * inputs;
        multiply_({width, taps, inputs, pixels, inputs, 1, factors.data(), taps, shares(next) + taps, taps, false,
                   row_after(x, first_row + next)});
      } else {
        std::fill_n(shares(next), line, 0.0F);
      }
      if (next <= top) continue;
      float* out = y.data() + (first_row + next - 1) * width * outputs;
      const std::array rows{shares(next - 2), shares(next - 1) + 3 * outputs, shares(next) + 6 * outputs};
      const int step = taps + outputs;
      for (int o = 0; o < outputs; ++o) {
        const float offset = bias.empty() ? 0 : bias.data()[o];
        for (int column = 0, at = o; column < width; ++column, at += taps) {
          float sum = offset;
          for (const float* row : rows) sum += row[at] + row[at + step] + row[at + 2 * step];
          out[column * outputs + o] = sum;
        }
      }
      if (activation == Activation::relu) pointwise_.relu(out, width * outputs);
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
