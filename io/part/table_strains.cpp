#include "io/part/table_strains.h"

#include "engine/base/text.h"
#include "io/part/tensor.h"

namespace neckline::io {
namespace {

using Strains = PartColumns::Strains;

/// The volume stays the same.
Principal from_thinning(Rows& rows, const Strains& strains, double sign) {
  const StrainMeasure& measure = strains.measure;
  const double major = to_true(measure.kind, measure.factor * rows.number(strains.columns[0]));
  return {major,
          -to_true(measure.second_kind, -sign * measure.second_factor * rows.number(strains.columns[1])) - major};
}

float as_float(double value) { return static_cast<float>(std::clamp(value, -1e30, 1e30)); }

/// Converts the principal values, and keeps their directions.
Layer in_true_strain(const Layer& layer, StrainKind kind) {
  if (kind == StrainKind::true_strain) return layer;
  const auto [major, minor] = principal_of(layer);
  const double first = to_true(kind, major), second = to_true(kind, minor), mean = (first + second) / 2,
               factor = major > minor ? (first - second) / (major - minor) : 0,
               half = factor * (layer.xx - layer.yy) / 2;
  return {layer.place, as_float(mean + half), as_float(mean - half), as_float(factor * layer.xy)};
}

/// No normal strain, in any direction and any measure, is much larger than the two principal strains together.
void require_agreement(Rows& rows, const PartColumns& columns, std::span<const Layer> layers) {
  constexpr double kRoom = 0.03;
  for (const auto& [column, factor] : columns.redundant) {
    const double size = std::abs(factor * rows.number(column));
    const auto is_too_small = [&](const Layer& layer) {
      const auto [major, minor] = principal_of(layer);
      return size > kRoom + std::expm1(2 * (std::abs(major) + std::abs(minor))) / 2;
    };
    if (std::ranges::all_of(layers, is_too_small))
      throw rows.error(
          text("the column \"{0}\" contradicts the other strains. Name its unit in its heading, or leave it out "
               "with --column \"ignore={0}\"",
               rows.headings[column]));
  }
}

}  // namespace

bool TableStrains::needs_survey(const PartColumns& columns) const {
  return std::ranges::any_of(columns.strains, [](const Strains& strains) {
    return strains.form != Strains::Form::principal &&
           !(strains.form != Strains::Form::thinning && strains.in_sheet_axes);
  });
}

void TableStrains::survey(Rows& rows, const PartColumns& columns) {
  // Rounding, and the elastic change of volume, stay below this.
  constexpr double kTolerance = 0.01;
  for (const Strains& strains : columns.strains) {
    if (strains.form == Strains::Form::thinning) {
      has_thinning_ = true;
      is_thickness_strain_ = strains.is_thickness_strain;
      for (const int negative : {0, 1}) {
        const auto [major, minor] = from_thinning(rows, strains, negative == 0 ? 1 : -1);
        SignEvidence& sign = signs_[negative];
        sign.is_impossible = sign.is_impossible || minor > major + kTolerance;
        if (major + minor >= 0) sign.thinning = std::max(sign.thinning, major);
        if (major + minor > major / 2) sign.strongly_thinning = std::max(sign.strongly_thinning, major);
      }
    } else if (strains.form != Strains::Form::principal && !strains.in_sheet_axes) {
      const auto is_strained = [&](int slot) {
        return strains.columns[slot] >= 0 && std::abs(rows.number(strains.columns[slot])) > 0;
      };
      has_tensor_ = true;
      is_full_ = is_full_ && strains.form == Strains::Form::full_tensor;
      has_mesh_ = has_mesh_ && rows.mesh && !rows.has_other_shape && !columns.has_steps();
      has_transverse_shear_ = has_transverse_shear_ || is_strained(4) || is_strained(5);
      has_z_strain_ = has_z_strain_ || has_transverse_shear_ || is_strained(2);
      for (const int node : rows.corners) {
        const double z =
            rows.mesh ? rows.mesh->nodes[node][2]
                      : (columns.has(PartHeading::Role::z) ? rows.number(columns[PartHeading::Role::z]) : NAN);
        lowest_z_ = std::fmin(lowest_z_, z);
        highest_z_ = std::fmax(highest_z_, z);
      }
    }
  }
}

double TableStrains::decided_sign(const std::string& name) const {
  const bool is_given = !options_.thinning_sign.empty();
  const int negative = (is_given ? options_.thinning_sign == "negative" : is_thickness_strain_) ? 1 : 0;
  const SignEvidence &named = signs_[negative], &other = signs_[1 - negative];
  const double sign = negative == 0 ? 1 : -1;
  if (named.is_impossible && (is_given || other.is_impossible))
    throw InputError(text(
        "{}: a minor strain would be larger than its major strain. Check the measure and the sign of the thinning",
        name));
  if (named.is_impossible) return -sign;
  if (is_given || is_thickness_strain_ || other.is_impossible) return sign;
  // Programs differ in what they call thinning, so the numbers must confirm the word. A drawn flange is
  // stretched and thickens too, but by less than half of its stretch where that is greatest.
  if (named.strongly_thinning >= other.thinning || named.thinning > 4 * other.thinning) return sign;
  if (other.strongly_thinning >= other.thinning && other.thinning > 4 * named.thinning) return -sign;
  throw InputError(
      text("{}: it is unclear whether its thinning is positive or negative where the sheet gets thinner. Give "
           "--thinning-sign positive or negative",
           name));
}

bool TableStrains::decided_global(const std::string& name) const {
  const bool can_project = is_full_ && has_mesh_, is_flat = highest_z_ == lowest_z_,
             has_no_z = highest_z_ < lowest_z_;
  if (options_.axes == "sheet" || is_flat || (options_.axes.empty() && has_no_z && !has_z_strain_)) return false;
  // In the sheet's own axes, a shell has no shear across its thickness.
  if (can_project && (options_.axes == "global" || has_transverse_shear_)) return true;
  if (can_project)
    throw InputError(
        text("{}: it is unclear in which axes its strain tensors are. Give --axes global, or --axes sheet if x and "
             "y lie in the sheet",
             name));
  throw InputError(
      text("{}: a strain tensor in global axes needs all six components and the mesh of each step, which shows the "
           "direction of the "
           "thickness. Export major and minor strain instead. If x and y lie in the sheet at every point, give "
           "--axes sheet",
           name));
}

void TableStrains::decide(PartFacts& facts) {
  if (has_thinning_) {
    sign_ = decided_sign(facts.name);
    facts.assumptions.push_back(
        text("the minor strain was calculated from the thinning, which is {} where the sheet gets thinner",
             sign_ > 0 ? "positive" : "negative"));
  }
  if (has_tensor_) {
    is_global_ = decided_global(facts.name);
    facts.assumptions.emplace_back(is_global_ ? "the tensors are in global axes, and were projected on each element"
                                              : "x and y of the tensors lie in the sheet");
  }
}

Layer TableStrains::tensor_layer(Rows& rows, const Strains& strains) const {
  const StrainMeasure& measure = strains.measure;
  const bool is_global = is_global_ && !strains.in_sheet_axes;
  const Tensor factors{measure.factor,       measure.second_factor, measure.factor,
                       measure.shear_factor, measure.shear_factor,  measure.shear_factor};
  Tensor e{};
  for (std::size_t i = 0; i < e.size(); ++i) {
    if (is_global || i < 2 || i == 3) e[i] = std::clamp(factors[i] * rows.number(strains.columns[i]), -1e30, 1e30);
  }
  return in_true_strain(is_global && rows.mesh ? ElementAxes(rows.mesh->nodes, rows.corners).in_plane(e, 0)
                                               : Layer{0, as_float(e[0]), as_float(e[1]), as_float(e[3])},
                        measure.kind);
}

void TableStrains::read(Rows& rows, const PartColumns& columns, float place, int spot,
                        std::vector<Layer>& layers) const {
  for (const Strains& strains : columns.strains) {
    const StrainMeasure& measure = strains.measure;
    Layer layer{};
    if (strains.form >= Strains::Form::plane_tensor) {
      layer = tensor_layer(rows, strains);
    } else {
      auto [first, second] =
          strains.form == Strains::Form::thinning
              ? from_thinning(rows, strains, sign_)
              : Principal{to_true(measure.kind, measure.factor * rows.number(strains.columns[0])),
                          to_true(measure.second_kind, measure.second_factor * rows.number(strains.columns[1]))};
      if (first < second) std::swap(first, second);
      layer = {0, as_float(first), as_float(second)};
    }
    // An element that a solver has torn apart can have any strain, but a table that has is in another unit.
    constexpr float kMostPartStrain = 3;
    if (!strains.has_fixed_measure && std::max(std::abs(layer.xx), std::abs(layer.yy)) > kMostPartStrain)
      throw rows.error("no sheet has this strain. For values in %, write for example --strain true-percent");
    layer.place = strains.place == kUnnamedLayer ? place : strains.place;
    layer.spot = spot;
    layers.push_back(layer);
  }
  require_agreement(rows, columns, std::span(layers).last(columns.strains.size()));
}

}  // namespace neckline::io
