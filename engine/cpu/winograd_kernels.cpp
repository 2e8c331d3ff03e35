// The transforms of Winograd's method:
//
//   y = Aᵀ [ (G g Gᵀ) ⊙ (Bᵀ x B) ] A
//
// Each is a one-dimensional transform applied along the rows and then down the columns. Lanes are channels.

#include <algorithm>
#include <array>
#include <utility>

#include "engine/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/cpu/winograd_kernels.cpp"
#include <hwy/foreach_target.h>

#include "engine/cpu/winograd_lines-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neckline::engine::HWY_NAMESPACE {
namespace {

/// The first direction: each row of `read(row, column)`.
template <int In, int Out, Line<Out> (*Transform)(const Line<In>&), class Read>
HWY_INLINE void transform_rows(const Read& read, std::array<Line<Out>, In>& half) {
#pragma GCC unroll 1
  for (int row = 0; row < In; ++row) {
    Line<In> line;
#pragma GCC unroll 8
    for (int column = 0; column < In; ++column) line[column] = read(row, column);
    half[row] = Transform(line);
  }
}

/// The second direction, for one column.
template <int In, int Out, Line<Out> (*Transform)(const Line<In>&)>
HWY_INLINE Line<Out> transform_column(const std::array<Line<Out>, In>& half, int column) {
  Line<In> line;
#pragma GCC unroll 8
  for (int row = 0; row < In; ++row) line[row] = half[row][column];
  return Transform(line);
}

/// Takes `read(row, column)` through both directions to `write(row, column, value)`.
template <int In, int Out, Line<Out> (*Transform)(const Line<In>&), class Read, class Write>
HWY_INLINE void transform(const Read& read, const Write& write) {
  std::array<Line<Out>, In> half;
  transform_rows<In, Out, Transform>(read, half);
#pragma GCC unroll 1
  for (int column = 0; column < Out; ++column) {
    const Line<Out> done = transform_column<In, Out, Transform>(half, column);
#pragma GCC unroll 8
    for (int row = 0; row < Out; ++row) write(row, column, done[row]);
  }
}

/// A tile and `margin` more pixels around it, which may hang over the image's border.
struct Square {
  float *data, *coarse;
  Stride row_stride, column_stride, origin = 0, coarse_origin = 0;
  int tile, margin, height, width, item, top, left;

  HWY_INLINE Square(const TiledImages& images, int number, int pixels_around)
      : data(images.data),
        coarse(images.coarse),
        row_stride(Stride{images.width} * images.channels),
        column_stride(images.channels),
        tile(images.tile),
        margin(pixels_around),
        height(images.height),
        width(images.width),
        item(number / (images.tiles_across() * images.tiles_down())),
        top(number / images.tiles_across() % images.tiles_down() * tile - margin),
        left(number % images.tiles_across() * tile - margin) {
    find_origins();
  }

  /// Without the divisions.
  [[nodiscard]] HWY_INLINE Square next() const {
    Square moved = *this;
    moved.left += tile;
    if (moved.left + margin >= width) moved.left = -margin, moved.top += tile;
    if (moved.top + margin >= height) moved.top = -margin, ++moved.item;
    moved.find_origins();
    return moved;
  }

  HWY_INLINE void find_origins() {
    const Stride row = Stride{item} * height + top;
    origin = row * row_stride + left * column_stride;
    coarse_origin = (row + margin) * row_stride / 4 + (left + margin) * column_stride / 2;
  }

  [[nodiscard]] HWY_INLINE bool inside(int side) const {
    return top >= 0 && left >= 0 && top + side <= height && left + side <= width;
  }
  [[nodiscard]] HWY_INLINE bool inside(int row, int column) const {
    return static_cast<unsigned>(top + row) < static_cast<unsigned>(height) &&
           static_cast<unsigned>(left + column) < static_cast<unsigned>(width);
  }
  [[nodiscard]] HWY_INLINE Stride place(int row, int column, int channel) const {
    return origin + row * row_stride + column * column_stride + channel;
  }
  /// Counted in coarse pixels, from the tile's corner.
  [[nodiscard]] HWY_INLINE Stride coarse_place(int row, int column, int channel) const {
    return coarse_origin + row * (row_stride / 2) + column * column_stride + channel;
  }
};

/// One vector's place in all planes.
template <int Patch>
struct PlanePoint {
  float* data;
  Stride plane;

  HWY_INLINE PlanePoint(const Planes& planes, int row, int channel)
      : data(planes.data + row * planes.row + channel), plane(planes.plane) {}
  HWY_INLINE V operator()(int row, int column) const { return load(data + (row * Patch + column) * plane); }
  HWY_INLINE void operator()(int row, int column, V value) const {
    store(value, data + (row * Patch + column) * plane);
  }
};

/// With `Sum`, the coarse images are added.
template <int In, int Patch, Line<Patch> (*Transform)(const Line<In>&), bool Sum = false>
void transform_tiles(const TiledImages& images, int first, int count, const Planes& to) {
  constexpr int kTile = Patch - 2;
  const Planes out = to;
  const int channels = images.channels;
  Square next(images, first, (In - kTile) / 2);
  for (int tile = 0; tile < count; ++tile) {
    const Square square = std::exchange(next, next.next());
    const Stride ahead = next.origin - square.origin, coarse_ahead = next.coarse_origin - square.coarse_origin;
    for (int channel = 0; channel < channels; channel += kLanes) {
      // Lanes past the last channel land in the padding of the planes, which no product reads.
      const auto read = [&](int row, int column, bool whole) HWY_ATTR {
        const Stride pixel = square.place(row, column, channel),
                     coarse = square.coarse_place((row + 1) / 2 - 1, (column + 1) / 2 - 1, channel);
        // Within a row of tiles, the next patch overlaps this one.
        if (!whole || column >= In - kTile) fetch(square.data, pixel + ahead);
        if (Sum && (whole ? column % 2 == 1 && column > 1 : column % 2 == 0 || column == In - 1))
          fetch(square.coarse, coarse + coarse_ahead);
        if (!whole && !square.inside(row, column)) return all(0);
        return Sum ? load(square.data + pixel) + load(square.coarse + coarse) : load(square.data + pixel);
      };
      const auto plain = [&](int row, int column) HWY_ATTR { return read(row, column, true); };
      const auto checked = [&](int row, int column) HWY_ATTR { return read(row, column, false); };
      if (square.inside(In)) {
        transform<In, Patch, Transform>(plain, PlanePoint<Patch>(out, tile, channel));
      } else {
        transform<In, Patch, Transform>(checked, PlanePoint<Patch>(out, tile, channel));
      }
    }
  }
}

void transform_large_input(const TiledImages& x, int first, int count, const Planes& out) {
  (x.coarse != nullptr ? transform_tiles<8, 8, large_input_line, true>
                       : transform_tiles<8, 8, large_input_line>)(x, first, count, out);
}

/// Finishes a tile row by row. Calls `write(value, place)` for its pixels, and for their maxima if those are
/// wanted.
template <int Tile, Line<Tile> (*Transform)(const Line<Tile + 2>&), class Write>
HWY_INLINE void write_tile(const std::array<Line<Tile>, Tile + 2>& half, V floor, const Square& square, int channel,
                           bool whole, const Write& write) {
  Line<Tile / 2> above;
  above.fill(floor);
#pragma GCC unroll 1
  for (int row = 0; row < Tile; ++row) {
    Line<Tile> values = transform_column<Tile + 2, Tile, Transform>(half, row);
#pragma GCC unroll 6
    for (int column = 0; column < Tile; ++column) {
      // In this order of arguments, Max passes NaN on instead of hiding it.
      values[column] = hn::Max(floor, values[column]);
      if (whole || square.inside(row, column))
        write(values[column], square.data + square.place(row, column, channel));
    }
    if (square.coarse == nullptr) continue;
#pragma GCC unroll 3
    for (int pair = 0; pair < Tile / 2; ++pair) {
      const V larger = hn::Max(values[2 * pair], values[2 * pair + 1]);
      if (row % 2 == 1 && (whole || square.inside(row, 2 * pair)))
        write(hn::Max(above[pair], larger), square.coarse + square.coarse_place(row / 2, pair, channel));
      above[pair] = larger;
    }
  }
}

template <int Tile, Line<Tile> (*Transform)(const Line<Tile + 2>&)>
void restore_output(const Planes& from, const float* bias, Activation activation, const TiledImages& y, int first,
                    int count) {
  const Planes in = from;
  const int channels = y.channels;
  // A narrower vector would leave a part of a line at each pixel, and each part would go to memory alone.
  const bool streamed = kLanes == kCacheLine && outgrows_cache(Stride{y.items} * y.height * y.width, channels);
  const V floor = all(activation == Activation::relu ? 0 : -HUGE_VALF);
  Square next(y, first, 0);
  for (int tile = 0; tile < count; ++tile) {
    const Square square = std::exchange(next, next.next());
    for (int channel = 0; channel < channels; channel += kLanes) {
      const int left = channels - channel;
      const PlanePoint<Tile + 2> point(in, tile, channel);
      // The columns come first, so that the second direction gives rows of pixels.
      std::array<Line<Tile>, Tile + 2> half;
      transform_rows<Tile + 2, Tile, Transform>([&](int column, int row) HWY_ATTR { return point(row, column); },
                                                half);
      // The second line is that of the point 1, which adds to each pixel alike.
      if (bias != nullptr) {
        for (V& value : half[1]) value += load(bias + channel, left);
      }
      if (left < kLanes || !square.inside(Tile)) {
        write_tile<Tile, Transform>(half, floor, square, channel, false,
                                    [&](V value, float* to) HWY_ATTR { store(value, to, left); });
      } else if (streamed) {
        write_tile<Tile, Transform>(half, floor, square, channel, true,
                                    [](V value, float* to) HWY_ATTR { hn::Stream(value, kTag, to); });
      } else {
        write_tile<Tile, Transform>(half, floor, square, channel, true, [&](V value, float* to) HWY_ATTR {
          fetch(to, next.origin - square.origin);
          store(value, to);
        });
      }
    }
  }
  hwy::FlushStream();
}

template <int Patch, Line<Patch> (*Transform)(const Line<3>&)>
void transform_filters(const FilterRows& filters, const Planes& out) {
  for (int i = 0; i < filters.count; ++i) {
    for (int o = 0; o < filters.columns; o += kLanes) {
      const auto read = [&](int row, int column) HWY_ATTR {
        return load(filters.data + (row * 3 + column) * filters.tap + i * filters.row + o, filters.columns - o);
      };
      transform<3, Patch, Transform>(read, PlanePoint<Patch>(out, i, o));
    }
  }
}

void restore_filter_gradient(const Planes& in, const FilterRows& gradient) {
  for (int i = 0; i < gradient.count; ++i) {
    for (int o = 0; o < gradient.columns; o += kLanes) {
      const auto write = [&](int row, int column, V value) HWY_ATTR {
        store(value, gradient.data + (row * 3 + column) * gradient.tap + i * gradient.row + o,
              gradient.columns - o);
      };
      transform<8, 3, filter_gradient_line>(PlanePoint<8>(in, i, o), write);
    }
  }
}

}  // namespace

WinogradKernels winograd(int tile) {
  if (tile == kSmallTile) {
    return {transform_tiles<5, 5, small_input_line>, transform_filters<5, small_filter_line>,
            restore_output<3, small_output_line>};
  }
  return {transform_large_input, transform_filters<8, large_filter_line>, restore_output<6, large_output_line>,
          transform_tiles<6, 8, output_gradient_line>, restore_filter_gradient};
}

}  // namespace neckline::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neckline::engine {

WinogradKernels winograd_kernels(InstructionSet set, int tile) { return NECKLINE_PICK_KERNEL(set, winograd)(tile); }

}  // namespace neckline::engine
#endif
