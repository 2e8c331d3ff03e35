#pragma once

// Texture of a grey picture: edges, oriented gradients (Dalal and Triggs, 2005), and local binary patterns (Ojala,
// Pietikäinen and Mäenpää, 2002).
//
// Each histogram is made in steps that its variants share. Every pixel gets its gradient or its pattern, and from
// that casts one weighted vote; overlapping boxes of the same picture then only have to count them.

#include <cstdint>
#include <span>
#include <vector>

namespace neckline::stats {

/// Row by row. Beyond its border, the nearest pixel is repeated.
struct Picture {
  int width = 0, height = 0;
  std::vector<float> values;
};

struct Box {
  int left = 0, top = 0, width = 0, height = 0;
};

struct Votes {
  int width = 0, bins = 0;
  std::vector<std::uint16_t> bin;
  std::vector<float> weight;

  /// Appends to each box's histogram the weight in each bin, per pixel. The boxes must be of one size.
  void count(std::span<const Box> boxes, std::span<std::vector<float>> histograms) const;
  void count(const Box& box, std::vector<float>& histogram) const { count({&box, 1}, {&histogram, 1}); }
};

/// The root mean square of Sobel's two derivatives, each scaled to give 1 at a unit step.
Picture sobel_magnitude(const Picture& picture);

/// The central differences of each pixel.
class Gradients {
 public:
  explicit Gradients(const Picture& picture);

  /// Each pixel votes for their direction, with their length. The bins cover half a turn, or with `whole_turn` all
  /// of it. A pixel beside a NaN does not vote.
  [[nodiscard]] Votes votes(int bin_degrees, bool whole_turn) const;

 private:
  int width_;
  std::vector<float> angles_rad_, lengths_;
};

/// For each pixel, which of its neighbours on a circle are at least as high as itself.
class BinaryPatterns {
 public:
  /// Needs 8 or 16 neighbours, and no NaN.
  BinaryPatterns(const Picture& picture, int radius, int neighbours);

  /// Each pixel votes for its pattern, which is uniform if those neighbours form one arc. Each uniform pattern has
  /// a bin, or if `rotation_invariant` each length of arc; all others share the last. With `by_variance`, a vote
  /// weighs as much as the neighbours' variance (Guo, Zhang and Zhang, 2010), instead of 1.
  [[nodiscard]] Votes votes(bool rotation_invariant, bool by_variance) const;

 private:
  int width_, neighbours_;
  std::vector<int> patterns_;
  std::vector<float> variances_;
};

/// Each pixel votes for its own value. The end bins take what lies beyond them. Needs no NaN.
Votes level_votes(const Picture& picture, float lowest, float bin_width, int bins);

/// Appends ten figures: mean, variance, skewness, kurtosis, median, least and highest value; the shares of the box
/// within 10 % and within 1 % of the highest value; and the second share over the first. Needs no NaN.
void describe_evenness(const Picture& picture, const Box& box, std::vector<float>& figures);

}  // namespace neckline::stats
