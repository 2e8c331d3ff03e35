#include "stats/texture.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/base/error.h"
#include "stats/pattern_kernel.h"
#include "stats/summary.h"

namespace neckline::stats {
namespace {

/// With a rim of `reach` repeated pixels, so that no loop has to mind the border.
Picture padded(const Picture& picture, int reach) {
  Picture wider{picture.width + 2 * reach, picture.height + 2 * reach};
  wider.values.reserve(static_cast<std::size_t>(wider.width) * wider.height + kPatternSlack);
  for (int y = -reach; y < picture.height + reach; ++y) {
    const float* row = &picture.values[std::clamp(y, 0, picture.height - 1) * picture.width];
    wider.values.insert(wider.values.end(), reach, row[0]);
    wider.values.insert(wider.values.end(), row, row + picture.width);
    wider.values.insert(wider.values.end(), reach, row[picture.width - 1]);
  }
  return wider;
}

/// Calls `visit(pixel, centre, row)`: the pixel's neighbours within `reach` are at `centre[x + y * row]`.
template <class Visit>
void for_surroundings(const Picture& picture, int reach, const Visit& visit) {
  const Picture wider = padded(picture, reach);
  for (int y = 0; y < picture.height; ++y) {
    const float* centre = &wider.values[(y + reach) * wider.width + reach];
    for (int x = 0; x < picture.width; ++x) visit(y * picture.width + x, centre + x, wider.width);
  }
}

/// The bin of each pattern of `count` bits.
std::vector<std::uint8_t> pattern_bins(int count, bool rotation_invariant) {
  const unsigned all = (1U << count) - 1;
  const int full = rotation_invariant ? count : count * (count - 1) + 1;
  std::vector<std::uint8_t> bins(all + 1, full + 1);
  bins.front() = 0;
  bins.back() = full;
  for (int length = 1; length < count; ++length) {
    for (int turn = 0; turn < count; ++turn) {
      const unsigned arc = (1U << length) - 1;
      bins[(arc >> turn | arc << (count - turn)) & all] =
          rotation_invariant ? length : 1 + (length - 1) * count + turn;
    }
  }
  return bins;
}

CirclePlace place_on_circle(double radius, double angle, int row) {
  // Rounded, so that a neighbour on an axis is exactly one pixel.
  const double x = std::round(1e5 * radius * std::cos(angle)) / 1e5,
               y = std::round(-1e5 * radius * std::sin(angle)) / 1e5;
  return {.offset = static_cast<int>(std::floor(y) * row + std::floor(x)),
          .right = static_cast<float>(x - std::floor(x)),
          .down = static_cast<float>(y - std::floor(y))};
}

}  // namespace

void Votes::count(std::span<const Box> boxes, std::span<std::vector<float>> histograms) const {
  struct Tally {
    int corner;
    float* sums;
  };
  std::vector<Tally> tallies;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    histograms[i].resize(histograms[i].size() + bins);
    tallies.push_back({boxes[i].top * width + boxes[i].left, &histograms[i].end()[-bins]});
  }
  const int columns = boxes.front().width, rows = boxes.front().height;
  // Neighbours mostly vote alike, and each sum would wait for the last. So three boxes are counted at a time.
  const auto count_in = [&](const auto... some) {
    for (int y = 0; y < rows; ++y) {
      for (int at = y * width, end = at + columns; at < end; ++at)
        ((some.sums[bin[some.corner + at]] += weight[some.corner + at]), ...);
    }
  };
  std::size_t next = 0;
  for (; next + 3 <= tallies.size(); next += 3) count_in(tallies[next], tallies[next + 1], tallies[next + 2]);
  for (; next < tallies.size(); ++next) count_in(tallies[next]);
  for (const Tally& tally : tallies) {
    for (float& sum : std::span(tally.sums, bins)) sum /= static_cast<float>(columns * rows);
  }
}

Picture sobel_magnitude(const Picture& picture) {
  Picture edges = picture;
  for_surroundings(picture, 1, [&](int pixel, const float* at, int row) {
    const auto slope = [&](int along, int across) {
      return at[along - across] - at[-along - across] + 2 * (at[along] - at[-along]) + at[along + across] -
             at[-along + across];
    };
    const float x = slope(1, row), y = slope(row, 1);
    edges.values[pixel] = std::sqrt((x * x + y * y) / 32);
  });
  return edges;
}

Gradients::Gradients(const Picture& picture)
    : width_(picture.width), angles_rad_(picture.values.size()), lengths_(picture.values.size()) {
  for_surroundings(picture, 1, [&](int pixel, const float* at, int row) {
    const float x = at[1] - at[-1], y = at[row] - at[-row];
    if (!std::isfinite(x + y)) return;
    angles_rad_[pixel] = std::atan2(y, x);
    lengths_[pixel] = std::sqrt(x * x + y * y);
  });
}

Votes Gradients::votes(int bin_degrees, bool whole_turn) const {
  const int bins = (whole_turn ? 360 : 180) / bin_degrees;
  const float bins_per_radian = 180 / std::numbers::pi_v<float> / static_cast<float>(bin_degrees);
  Votes votes{width_, bins, std::vector<std::uint16_t>(lengths_.size()), lengths_};
  // Rounds down and wraps round by comparing, so that the compiler takes several pixels at once.
  std::ranges::transform(angles_rad_, votes.bin.begin(), [=](float angle) {
    const float place = angle * bins_per_radian;
    int bin = static_cast<int>(place);
    bin -= static_cast<float>(bin) > place ? 1 : 0;
    bin += bin < 0 ? 2 * bins : 0;
    return static_cast<std::uint16_t>(bin < bins ? bin : bin - bins);
  });
  return votes;
}

BinaryPatterns::BinaryPatterns(const Picture& picture, int radius, int neighbours)
    : width_(picture.width), neighbours_(neighbours) {
  if ((neighbours != 8 && neighbours != 16) || radius < 1)
    throw ShapeError("binary patterns need 8 or 16 neighbours, and a radius of 1 or more");
  static PatternKernel* const kernel = pattern_kernel(best_instruction_set());
  const int reach = radius + 1;
  Picture wider = padded(picture, reach);
  wider.values.resize(wider.values.size() + kPatternSlack);
  std::vector<CirclePlace> circle(neighbours);
  for (int i = 0; i < neighbours; ++i)
    circle[i] = place_on_circle(radius, 2 * std::numbers::pi * i / neighbours, wider.width);
  patterns_.resize(picture.values.size() + kPatternSlack);
  variances_.resize(patterns_.size());
  for (int y = 0; y < picture.height; ++y)
    kernel(&wider.values[(y + reach) * wider.width + reach], wider.width, width_, circle, &patterns_[y * width_],
           &variances_[y * width_]);
  patterns_.resize(picture.values.size());
  variances_.resize(patterns_.size());
}

Votes BinaryPatterns::votes(bool rotation_invariant, bool by_variance) const {
  static const std::array tables{pattern_bins(8, false), pattern_bins(8, true), pattern_bins(16, false),
                                 pattern_bins(16, true)};
  const std::vector<std::uint8_t>& bins = tables[(neighbours_ == 16 ? 2 : 0) + (rotation_invariant ? 1 : 0)];
  Votes votes{width_, bins.back() + 2, std::vector<std::uint16_t>(patterns_.size()),
              by_variance ? variances_ : std::vector<float>(patterns_.size(), 1)};
  std::ranges::transform(patterns_, votes.bin.begin(), [&](int pattern) { return bins[pattern]; });
  return votes;
}

Votes level_votes(const Picture& picture, float lowest, float bin_width, int bins) {
  Votes votes{picture.width, bins, std::vector<std::uint16_t>(picture.values.size()),
              std::vector<float>(picture.values.size(), 1)};
  std::ranges::transform(picture.values, votes.bin.begin(), [&](float value) {
    return static_cast<std::uint16_t>(std::clamp((value - lowest) / bin_width, 0.0F, static_cast<float>(bins - 1)));
  });
  return votes;
}

void describe_evenness(const Picture& picture, const Box& box, std::vector<float>& figures) {
  std::vector<float> values;
  values.reserve(static_cast<std::size_t>(box.width) * box.height);
  for (int y = box.top; y < box.top + box.height; ++y) {
    const float* first = &picture.values[y * picture.width + box.left];
    values.insert(values.end(), first, first + box.width);
  }
  const auto count = static_cast<double>(values.size());
  const auto [least, highest] = extremes_of(values);
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double second = 0, third = 0, fourth = 0;
  for (const float value : values) {
    const double gap = value - mean, square = gap * gap;
    second += square;
    third += square * gap;
    fourth += square * square;
  }
  // In a loop of their own, which the compiler can take several values at a time.
  int top_tenth = 0, top_hundredth = 0;
  for (const float value : values) {
    top_tenth += static_cast<int>(highest - value <= 0.1F * std::abs(highest));
    top_hundredth += static_cast<int>(highest - value <= 0.01F * std::abs(highest));
  }
  const double variance = second / count;
  const bool flat = least == highest;
  for (const double figure :
       {mean, variance, flat ? 0 : third / count / std::pow(variance, 1.5),
        flat ? 0 : fourth / count / (variance * variance), double{median(std::move(values))}, double{least},
        double{highest}, top_tenth / count, top_hundredth / count, 1.0 * top_hundredth / top_tenth})
    figures.push_back(static_cast<float>(figure));
}

}  // namespace neckline::stats
