#include "io/dic/point_table.h"

#include <algorithm>
#include <utility>

#include "engine/base/text.h"

namespace neckline::io {
namespace {

Quantity along(Quantity first, int axis) { return static_cast<Quantity>(static_cast<int>(first) + axis); }

void shifts_from_deformed(PointTable& table) {
  for (int axis = 0; axis < 3; ++axis) {
    PointTable::Column &deformed = table[along(Quantity::x_deformed, axis)],
                       &place = table[along(Quantity::x, axis)];
    if (!deformed.present || !place.present) continue;
    table.positions = Positions::undeformed;
    if (table.has(along(Quantity::u, axis))) continue;
    if (deformed.unit != place.unit)
      throw table.refusal("its deformed and undeformed positions differ in their unit");
    std::ranges::transform(deformed.values, place.values, deformed.values.begin(), std::minus<>());
    table[along(Quantity::u, axis)] = std::exchange(deformed, {});
  }
}

/// Whether the zeros mark lost points. Measured zeros come with values close to zero, or from rounding in a stage
/// that has barely moved.
bool zeros_stand_apart(std::vector<double> sizes, std::ptrdiff_t zeros) {
  constexpr double kLeastMotion = 1e-3;
  std::erase_if(sizes, [](double size) { return !(size > 0); });
  std::ranges::sort(sizes);
  const double usual = sizes[sizes.size() / 2];
  double resolution = sizes.front();
  for (std::size_t i = 1; i < sizes.size(); ++i) {
    if (sizes[i] > sizes[i - 1]) resolution = std::min(resolution, sizes[i] - sizes[i - 1]);
  }
  return usual > kLeastMotion && usual > 20 * resolution &&
         zeros > std::ranges::lower_bound(sizes, 0.02 * usual) - sizes.begin();
}

/// The rows in which nothing has moved or strained at all, if that is how the stage marks its lost points.
std::vector<int> marked_by_zeros(const PointTable& table) {
  std::vector<double> sizes(table.rows);

  const auto quantities = table.has_shifts()
                              ? std::vector{Quantity::u, Quantity::v, Quantity::w}
                              : std::vector{Quantity::major, Quantity::minor, Quantity::exx, Quantity::eyy};
  for (const Quantity quantity : quantities) {
    const std::vector<double>& values = table[quantity].values;
    for (std::size_t row = 0; row < values.size(); ++row) sizes[row] += std::abs(values[row]);
  }
  std::vector<int> rows;
  for (int row = 0; row < table.rows; ++row) {
    if (sizes[row] == 0 && !std::isnan(table[Quantity::x].values[row])) rows.push_back(row);
  }
  if (rows.empty() || std::ranges::none_of(sizes, [](double size) { return size > 0; })) return {};
  return table.zeros_are_lost || zeros_stand_apart(std::move(sizes), std::ssize(rows)) ? rows : std::vector<int>();
}

/// Two points cannot both be at the origin, so several rows there are lost points.
std::vector<int> marked_by_origin(const PointTable& table) {
  const auto is_zero = [&](Quantity axis, int row) { return !table.has(axis) || table[axis].values[row] == 0; };
  std::vector<int> rows;
  for (int row = 0; row < table.rows; ++row) {
    if (is_zero(Quantity::x, row) && is_zero(Quantity::y, row) && is_zero(Quantity::z, row)) rows.push_back(row);
  }
  return rows.size() > 1 ? rows : std::vector<int>();
}

}  // namespace

InputError PointTable::refusal(std::string_view cause, int row) const {
  if (row < 0 || row >= std::ssize(lines)) return InputError(text("{}: {}", file.string(), cause));
  return InputError(text("{}:{}: {}", file.string(), lines[row], cause));
}

void drop_lost_points(PointTable& table) {
  shifts_from_deformed(table);
  std::vector<double>& x = table[Quantity::x].values;
  const auto drop_if = [&](Quantity mark, const auto& is_lost) {
    const std::vector<double>& values = table[mark].values;
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (is_lost(values[row])) x[row] = NAN;
    }
  };
  // OpenCorr also uses no poorer match for its strains.
  constexpr double kLeastCorrelation = 0.9;
  for (const Quantity mark : {Quantity::sigma, Quantity::match})
    drop_if(mark, [](double value) { return value < 0; });
  for (const Quantity mark : {Quantity::correlation, Quantity::stereo_correlation, Quantity::cross_correlation})
    drop_if(mark, [](double value) { return !(value >= kLeastCorrelation); });
  for (const int row : marked_by_origin(table)) x[row] = NAN;
  const std::vector<int> zeros = marked_by_zeros(table);
  for (const int row : zeros) x[row] = NAN;
  table.zeros_are_lost = !zeros.empty();
}

double median_of(std::vector<double> values) { return quantile_of(std::move(values), 0.5); }

double quantile_of(std::vector<double> values, double share) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return NAN;
  const auto rank = static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
  const auto at = values.begin() + std::min(rank, std::ssize(values) - 1);
  std::ranges::nth_element(values, at);
  return *at;
}

}  // namespace neckline::io
