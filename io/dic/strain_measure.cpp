#include "io/dic/strain_measure.h"

#include <algorithm>

#include "engine/base/text.h"

namespace neckline::io {
namespace {

std::array<Quantity, 2> strain_columns(const PointTable& table) {
  if (!table.has_principals()) return {Quantity::exx, Quantity::eyy};
  return {Quantity::major, table.has(Quantity::minor) ? Quantity::minor : Quantity::thinning};
}

/// What is known of two columns. The user's setting overrides headings that agree, and otherwise only fills gaps.
template <class Value>
std::array<std::optional<Value>, 2> known_of(const std::optional<Value>& said, const std::optional<Value>& first,
                                             const std::optional<Value>& second) {
  if (said && first == second) return {said, said};
  return {first ? first : said, second ? second : said};
}

/// The pairs of values that two columns may have. If `alike`, two unknown values must be equal.
template <class Value>
std::vector<std::array<Value, 2>> pairs_of(const std::array<std::optional<Value>, 2>& known,
                                           const std::vector<Value>& usual, bool alike) {
  const auto choices = [&](const std::optional<Value>& value) { return value ? std::vector{*value} : usual; };
  std::vector<std::array<Value, 2>> pairs;
  for (const Value first : choices(known[0])) {
    for (const Value second : choices(known[1])) {
      if (first == second || !alike || known[0] || known[1]) pairs.push_back({first, second});
    }
  }
  return pairs;
}

std::string measure_name(StrainKind kind, double factor) {
  constexpr std::array kKinds{"true", "engineering", "Green-Lagrange"};
  const char* scale = factor == 1e-2 ? " in %" : (factor == 1e-3 ? " in mm/m" : (factor == 1e-6 ? " in µm/m" : ""));
  return text("{} strain{}", kKinds.at(static_cast<std::size_t>(kind)), scale);
}

/// 1 for the tensor's component, and 0.5 for engineering shear.
std::optional<double> shear_share(const PointTable& table, const Settings& settings, bool trust_headings) {
  if (table.has_principals()) return 1;
  if (settings.shear) return *settings.shear == "tensor" ? 1 : 0.5;
  const std::string& unit = table[Quantity::exy].unit;
  if (trust_headings && unit.find("gamma") != std::string::npos) return 0.5;
  if (trust_headings && unit.find("tensor") != std::string::npos) return 1;
  return std::nullopt;
}

/// The shear factors that are possible if exx has `factor`.
std::vector<double> shear_factors(const PointTable& table, const Settings& settings, bool trust_headings,
                                  double factor) {
  const std::optional<double> share = shear_share(table, settings, trust_headings);
  // GOM's shear is a plain fraction even where its other strains are in per cent.
  if (!share) return {factor, factor / 2, 1.0};
  const bool own_scale =
      trust_headings && !table.has_principals() && !read_strain_words(settings.strain.value_or("")).factor;
  return {*share * read_strain_words(own_scale ? table[Quantity::exy].unit : "").factor.value_or(factor)};
}

/// Systems differ in the sign, but every sheet that is stretched gets thinner.
double thinning_sign_of(const PointTable& table) {
  std::vector<double> values = table[Quantity::thinning].values;
  std::erase(values, 0);
  return median_of(std::move(values)) < 0 ? -1 : 1;
}

/// Names the column for which `possible` has several kinds, and the flag that decides between them.
InputError unknown_measure(const PointTable& table, const std::vector<StrainMeasure>& possible) {
  const bool first_open = possible.front().kind != possible.back().kind;
  const bool second_open = possible.front().second_kind != possible.back().second_kind;
  const char* second = table.has(Quantity::minor) ? "minor strain is" : "thinning is";
  return table.refusal(text("does not say which measure its {} in. {}",
                            first_open && second_open ? "strains are" : (first_open ? "major strain is" : second),
                            kHowToNameTheMeasure));
}

}  // namespace

double to_true(StrainKind kind, double strain) {
  if (kind == StrainKind::true_strain) return strain;
  const double result = kind == StrainKind::engineering ? std::log1p(strain) : std::log1p(2 * strain) / 2;
  return std::isfinite(result) ? result : NAN;
}

StrainWords read_strain_words(std::string_view words) {
  const auto says = [&](std::initializer_list<std::string_view> any) {
    return std::ranges::any_of(any,
                               [&](std::string_view word) { return words.find(word) != std::string_view::npos; });
  };
  StrainWords read;
  if (says({"µm/m", "um/m", "micro"})) {
    read.factor = 1e-6;
  } else if (says({"%", "percent"})) {
    read.factor = 1e-2;
  } else if (says({"mm/mm", "1", "fraction"})) {
    read.factor = 1;
  } else if (says({"mm/m", "permille"})) {
    read.factor = 1e-3;
  }
  if (says({"true", "log", "hencky", "wahr"})) read.kind = StrainKind::true_strain;
  if (says({"eng", "tech", "biot"})) read.kind = StrainKind::engineering;
  if (says({"green", "lagrange"})) read.kind = StrainKind::green_lagrange;
  return read;
}

Principal StrainMeasure::of(const PointTable& table, int row) const {
  const auto [first, second] = strain_columns(table);
  const double a = factor * table[first].values[row], b = second_factor * table[second].values[row];
  if (second == Quantity::minor) return {to_true(kind, a), to_true(second_kind, b)};
  // The volume stays the same.
  if (second == Quantity::thinning)
    return {to_true(kind, a), -to_true(second_kind, -thinning_sign * b) - to_true(kind, a)};
  const double radius = std::hypot((a - b) / 2, shear_factor * table[Quantity::exy].values[row]);
  return {to_true(kind, (a + b) / 2 + radius), to_true(kind, (a + b) / 2 - radius)};
}

std::string StrainMeasure::name() const {
  const std::string first = measure_name(kind, factor), second = measure_name(second_kind, second_factor);
  return text("{}{}{}", first, second == first ? "" : text(" (the second column as {})", second),
              shear_factor == factor / 2 ? ", with engineering shear" : "");
}

std::vector<StrainMeasure> possible_measures(const PointTable& table, const Settings& settings,
                                             bool trust_headings) {
  using enum StrainKind;
  const auto [first, second] = strain_columns(table);
  const auto written = [&](Quantity column) { return read_strain_words(trust_headings ? table[column].unit : ""); };
  const StrainWords said = read_strain_words(settings.strain.value_or("")), a = written(first), b = written(second);
  // Systems may give thinning in a different measure from their other strains.
  const bool alike = second != Quantity::thinning;
  auto kinds = known_of(said.kind, a.kind, b.kind);
  if (second == Quantity::eyy && kinds[0] != kinds[1]) {
    if (kinds[0] && kinds[1])
      throw table.refusal("its strain columns are in different measures; export them all in the same measure");
    kinds = {};
  }
  const double sign = thinning_sign_of(table);
  std::vector<StrainMeasure> measures;
  for (const auto [kind, second_kind] : pairs_of(kinds, {true_strain, engineering, green_lagrange}, alike)) {
    for (const auto [factor, second_factor] :
         pairs_of(known_of(said.factor, a.factor, b.factor), {1.0, 1e-2, 1e-3}, alike)) {
      for (const double shear : shear_factors(table, settings, trust_headings, factor))
        measures.push_back({.kind = kind,
                            .second_kind = second_kind,
                            .factor = factor,
                            .second_factor = second_factor,
                            .shear_factor = shear,
                            .thinning_sign = sign});
    }
  }
  return measures;
}

bool are_of_one_kind(const std::vector<StrainMeasure>& measures) {
  return measures.front().kind == measures.back().kind &&
         measures.front().second_kind == measures.back().second_kind;
}

StrainMeasure stated_measure(const PointTable& table, const Settings& settings) {
  const std::vector<StrainMeasure> measures = possible_measures(table, settings);
  if (!are_of_one_kind(measures)) throw unknown_measure(table, measures);
  if (!shear_share(table, settings, true))
    throw table.refusal(
        "does not say which shear strain it holds, and no positions show it. Give --shear tensor or engineering");
  return measures.front();
}

}  // namespace neckline::io
