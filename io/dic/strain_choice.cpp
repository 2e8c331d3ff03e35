#include "io/dic/strain_choice.h"

#include <algorithm>

#include "engine/base/text.h"

namespace neckline::io {
namespace {

/// Through smoothing and noise, exported and implied strain differ by less than this plus this share of the strain.
constexpr double kLeastMisfit = 0.004;
constexpr double kMisfitShare = 0.3;

bool far_worse(double misfit, double rival_misfit) { return misfit > 3 * rival_misfit + kUnstrained; }

/// The exported strains of two stages beside what the positions imply, at some of the material points.
class Comparison {
 public:
  Comparison(const PointTable& first, const PointTable& later, const Geometry& geometry,
             const PointMatcher& matcher)
      : first_(first), later_(later) {
    const Places start = geometry.places(first), end = geometry.places(later);
    at_first_ = matcher.match(first, start);
    at_later_ = matcher.match(later, end);
    Places places{matcher.reference(), matcher.reference()};
    std::vector<double> motion;
    for (std::size_t point = 0; point < places.deformed.size(); ++point) {
      for (int axis = 0; axis < 3; ++axis)
        places.deformed[point][axis] = at_later_.at(point, [&](int row) { return end.deformed[row][axis]; });
      motion.push_back(distance(places.deformed[point], places.undeformed[point]));
      if (is_lost(places.deformed[point])) places.undeformed[point] = places.deformed[point];
    }
    moves = std::ranges::any_of(motion, [](double size) { return size > 0; });
    from_first = std::ranges::equal(start.deformed, start.undeformed,
                                    [](const Vector& a, const Vector& b) { return !(distance(a, b) > 0); });
    implied_ = implied_strains(places);
  }

  /// Whether the positions change at all, and whether they count from the first stage, which may be strained.
  bool moves, from_first;

  [[nodiscard]] double implied_size() const {
    return usual([](const ImpliedStrain& at) { return std::abs(at.strain.major) + std::abs(at.strain.minor); });
  }
  [[nodiscard]] double first_major(const StrainMeasure& measure) const {
    return usual([&](const ImpliedStrain& at) { return exported(first_, at_first_, measure, at.row).major; });
  }
  /// Infinite for a measure in which the values make no sense.
  [[nodiscard]] double misfit(const StrainMeasure& measure) const {
    return usual([&](const ImpliedStrain& at) {
      const auto [major, minor] = error_of(measure, at);
      const double error = std::abs(major) + std::abs(minor);
      const bool given = !std::isnan(exported(later_, at_later_, {}, at.row).major +
                                     (from_first ? exported(first_, at_first_, {}, at.row).major : 0));
      return given && std::isnan(error) ? HUGE_VAL : error;
    });
  }
  [[nodiscard]] StrainMeasure best_of(const std::vector<StrainMeasure>& measures) const {
    // Takes the simplest of the measures that fit about equally well.
    std::vector<double> misfits(measures.size());
    std::ranges::transform(measures, misfits.begin(),
                           [&](const StrainMeasure& measure) { return misfit(measure); });
    const double least = std::ranges::min(misfits);
    for (std::size_t i = 0; i < measures.size(); ++i) {
      if (misfits[i] <= 1.05 * least) return measures[i];
    }
    return measures.front();
  }
  /// Whether every other kind and scale fits far worse.
  [[nodiscard]] bool singles_out(const StrainMeasure& best, const std::vector<StrainMeasure>& measures) const {
    const double least = misfit(best);
    return std::ranges::all_of(measures, [&](const StrainMeasure& other) {
      const auto scales = [](const StrainMeasure& m) {
        return std::tuple(m.kind, m.second_kind, m.factor, m.second_factor);
      };
      return scales(other) == scales(best) || misfit(other) > 2 * least;
    });
  }
  /// Whether the misfit is only scatter. Noise moves the principal strains apart, but keeps their sum.
  [[nodiscard]] bool merely_scatters(const StrainMeasure& measure) const {
    const auto error_at = [&](const ImpliedStrain& at) {
      const Principal error = error_of(measure, at);
      return error.major + error.minor;
    };
    const double bias = usual(error_at);
    const double scatter = usual([&](const ImpliedStrain& at) { return std::abs(error_at(at) - bias); });
    return std::abs(bias) < kUnstrained + scatter / 4 && scatter > misfit(measure) / 4;
  }
  /// A measure that explains the most strained third of the points far better than `given`. Measures differ most
  /// there, and an error that keeps its sign shows through the noise.
  [[nodiscard]] std::optional<StrainMeasure> better_where_strained(
      const StrainMeasure& given, const std::vector<StrainMeasure>& measures) const {
    const auto size_at = [](const ImpliedStrain& at) { return at.strain.major; };
    const double least_size = quantile_of(values_of(size_at), 2.0 / 3);
    const auto bias_of = [&](const StrainMeasure& measure) {
      const auto along = [&](double Principal::* strain) {
        return usual([&](const ImpliedStrain& at) {
          return size_at(at) >= least_size ? error_of(measure, at).*strain : NAN;
        });
      };
      const double bias = std::abs(along(&Principal::major)) + std::abs(along(&Principal::minor));
      return std::isnan(bias) ? HUGE_VAL : bias;
    };
    const StrainMeasure best = std::ranges::min(measures, {}, bias_of);
    return far_worse(bias_of(given), bias_of(best)) ? std::optional(best) : std::nullopt;
  }

 private:
  static Principal exported(const PointTable& table, const Matching& matching, const StrainMeasure& measure,
                            int point) {
    return {matching.at(point, [&](int row) { return measure.of(table, row).major; }),
            matching.at(point, [&](int row) { return measure.of(table, row).minor; })};
  }
  /// The exported strain minus the implied strain.
  [[nodiscard]] Principal error_of(const StrainMeasure& measure, const ImpliedStrain& at) const {
    const Principal end = exported(later_, at_later_, measure, at.row);
    // Taking the difference assumes that the principal directions have not turned, which holds in these tests.
    const Principal start = from_first ? exported(first_, at_first_, measure, at.row) : Principal{0, 0};
    return {end.major - start.major - at.strain.major, end.minor - start.minor - at.strain.minor};
  }
  template <class ValueAt>
  [[nodiscard]] std::vector<double> values_of(const ValueAt& value_at) const {
    std::vector<double> values(implied_.size());
    std::ranges::transform(implied_, values.begin(), value_at);
    return values;
  }
  template <class ValueAt>
  [[nodiscard]] double usual(const ValueAt& value_at) const {
    return median_of(values_of(value_at));
  }

  const PointTable &first_, &later_;
  Matching at_first_, at_later_;
  std::vector<ImpliedStrain> implied_;
};

StrainChoice from_positions(const Comparison& comparison, const std::string& more = "") {
  return {std::nullopt, text("true strains were computed from positions, relative to {}{}",
                             comparison.from_first ? "the first stage" : "zero displacement", more)};
}

StrainChoice exported(const StrainMeasure& measure, std::string_view reason) {
  return {measure, text("the exported strains were used, read as {}, {}", measure.name(), reason)};
}

/// Of the measures that headings and settings allow, the one that fits the positions best.
struct Fit {
  Fit(const Comparison& comparison, const std::vector<StrainMeasure>& named, const std::vector<StrainMeasure>& all,
      bool by_the_user)
      : best(comparison.best_of(named)) {
    const double misfit = comparison.misfit(best);
    if (const StrainMeasure other = comparison.best_of(all); far_worse(misfit, comparison.misfit(other)))
      rival = other;
    matches = !rival && misfit < kLeastMisfit + kMisfitShare * comparison.implied_size();
    const auto noisy = std::ranges::find_if(
        named, [&](const StrainMeasure& measure) { return !matches && comparison.merely_scatters(measure); });
    if (noisy != named.end()) {
      best = *noisy;
      rival.reset();
      matches = true;
    } else if (by_the_user && !rival) {
      rival = comparison.better_where_strained(best, all);
    }
  }

  StrainMeasure best;
  /// A measure that headings and settings do not allow, if it fits far better.
  std::optional<StrainMeasure> rival;
  bool matches;
};

/// The choice if the positions do not move, or are too few to check the strains.
StrainChoice unchecked(const PointTable& first, const PointTable& later, bool lone_stage,
                       const Comparison& comparison, const Settings& settings) {
  if (!are_of_one_kind(possible_measures(later, settings))) {
    if (lone_stage) return {std::nullopt, "the measure of the exported strains is unknown; see --strain"};
    // Positions can be used instead if they reach back to the undeformed sheet.
    if (comparison.moves &&
        (!comparison.from_first || std::abs(usual_major(first)) <= 0.005 * std::abs(usual_major(later))))
      return from_positions(comparison);
  }
  return exported(stated_measure(later, settings), settings.strain ? "as --strain says" : "as the files say");
}

StrainChoice as_the_user_says(const PointTable& later, bool lone_stage, const Fit& fit) {
  if (!fit.rival) return exported(fit.best, "as --strain says");
  if (lone_stage) return exported(fit.best, "as --strain says, although the positions show " + fit.rival->name());
  throw later.refusal(
      text("--strain says {}, but its positions show {}. Correct --strain, or give --strain positions",
           fit.best.name(), fit.rival->name()));
}

StrainChoice as_the_numbers_show(const PointTable& first, const PointTable& later, bool lone_stage,
                                 const Comparison& comparison, const std::vector<StrainMeasure>& named,
                                 const Fit& fit) {
  if (!fit.matches && !lone_stage) {
    throw later.refusal(text(
        "its strains do not match those that its positions imply{}. Check --length-unit and --positions; then give "
        "--strain positions to trust the positions, or --strain with the measure to trust the strains",
        fit.rival ? text(", unless they are {}", fit.rival->name()) : ""));
  }
  const bool strained = comparison.from_first && comparison.first_major(fit.best) > kUnstrained;
  if (fit.rival || !(are_of_one_kind(named) || comparison.singles_out(fit.best, named))) {
    if (!strained) return from_positions(comparison);
    throw first.refusal(
        text("is strained already, so the positions cannot give the whole strain, and the measure of the exported "
             "strains is not known. {}",
             kHowToNameTheMeasure));
  }
  const char* reason = are_of_one_kind(named) ? "as the files say" : "as the positions show";
  StrainChoice choice = exported(fit.best, reason);
  if (strained) choice.why.insert(0, "the first stage is strained already, so ");
  // A single stage is only ever inspected, and `inspect` should show the DIC system's values.
  if (strained || lone_stage) return choice;
  return from_positions(comparison, text("; the exported ones agree, read as {}, {}", fit.best.name(), reason));
}

}  // namespace

double usual_major(const PointTable& table) {
  std::vector<double> values(table.rows);
  for (int row = 0; row < table.rows; ++row) values[row] = StrainMeasure().of(table, row).major;
  return median_of(std::move(values));
}

StrainChoice choose_strains(const PointTable& first, const PointTable& later, bool lone_stage,
                            const Geometry& geometry, const PointMatcher& matcher, const Settings& settings) {
  const Comparison comparison(first, later, geometry, matcher);
  if (!first.has_strains() || !later.has_strains() || settings.strain == kFromPositions) {
    if (comparison.moves || lone_stage) return from_positions(comparison);
    throw later.refusal("has neither moving positions, nor displacements u and v, nor major and minor strains");
  }
  const std::vector<StrainMeasure> named = possible_measures(later, settings),
                                   all = possible_measures(later, {}, false);
  if (!comparison.moves || std::isnan(comparison.misfit(all.front())))
    return unchecked(first, later, lone_stage, comparison, settings);
  const Fit fit(comparison, named, all, settings.strain.has_value());
  return settings.strain ? as_the_user_says(later, lone_stage, fit)
                         : as_the_numbers_show(first, later, lone_stage, comparison, named, fit);
}

}  // namespace neckline::io
