#include "forming/flc/comparison.h"

#include <algorithm>

#include "engine/base/text.h"
#include "forming/flc/gaps.h"
#include "forming/flc/scatter.h"
#include "stats/student.h"

namespace neckline::forming {
namespace {

constexpr double kUsualTolerance = 0.03, kConfidence = 0.95;

std::string shared_method(const std::vector<SpecimenResult>& results, const Reference& reference) {
  if (reference.curves.contains("")) return default_method(results);
  std::vector<std::string> names = methods_in(results.front());
  names.insert(names.begin(), default_method(results));
  const auto found = std::ranges::find_if(names, [&](const std::string& name) {
    return reference.curves.contains(name) && !reference.curves.at(name).empty() &&
           !limit_curve(results, name).empty();
  });
  return found == names.end() ? "" : *found;
}

/// Between two points it is taken to be as unsure as the one with fewer specimens.
CurvePoint counterpart(const CurvePoint& point, const Curve& reference) {
  if (const CurvePoint* same = point_of(reference, point.geometry)) return *same;
  return {.major = major_at(reference, point.minor),
          .specimens = std::ranges::min(reference, {}, &CurvePoint::specimens).specimens};
}

std::vector<Difference> differences(const Curve& own, const Curve& reference, double tolerance) {
  const Scatter own_scatter(own), other_scatter(reference);
  std::vector<Difference> rows;
  for (const CurvePoint& point : own) {
    const CurvePoint other = counterpart(point, reference);
    const double excess = point.major - other.major, own_variance = std::pow(own_scatter.error_at(point), 2);
    // A reference without repeats counts as exact, as a specification is.
    const double other_variance = other_scatter.freedom() > 0 ? std::pow(other_scatter.error_at(other), 2) : 0;
    const double variance = own_variance + other_variance;
    const double freedom = variance * variance /
                           (own_variance * own_variance / own_scatter.freedom() +
                            other_variance * other_variance / std::max(other_scatter.freedom(), 1));
    Difference row{.geometry = point.geometry,
                   .major = point.major,
                   .other = other.major,
                   .p_value = 2 * stats::student_below(-std::abs(excess) / std::sqrt(variance), freedom)};
    if (excess < -tolerance) row.verdict = Verdict::rejected;
    if (excess - stats::student_quantile(kConfidence, freedom) * std::sqrt(variance) >= -tolerance)
      row.verdict = Verdict::accepted;
    rows.push_back(row);
  }
  return rows;
}

void note_other_sheet(const std::vector<SpecimenResult>& results, const Reference& reference,
                      std::vector<std::string>& cautions) {
  constexpr double kSameThickness = 0.1;
  const SpecimenResult* own = first_evaluated(results);
  if (own == nullptr) return;
  if (!own->material.empty() && !reference.material.empty() &&
      lower_case(own->material) != lower_case(reference.material))
    cautions.push_back(text("the materials differ: this is {}, and that is {}", own->material, reference.material));
  if (std::abs(own->thickness_mm / reference.thickness_mm - 1) > kSameThickness)
    cautions.push_back(text("the thicknesses differ: this is {:g} mm, and that is {:g} mm", own->thickness_mm,
                            reference.thickness_mm));
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  if (verdict == Verdict::accepted) return "accepted";
  return verdict == Verdict::rejected ? "rejected" : "undecided";
}

Comparison compare(const std::vector<SpecimenResult>& results, const Reference& reference,
                   const io::Settings& settings) {
  Comparison comparison{.method = shared_method(results, reference),
                        .tolerance = settings.tolerance.value_or(kUsualTolerance)};
  std::vector<std::string>& cautions = comparison.cautions;
  note_other_sheet(results, reference, cautions);
  if (comparison.method.empty()) {
    cautions.emplace_back("no method has a curve in both; evaluate both with the same --methods");
    return comparison;
  }
  if (reference.flaws.contains(comparison.method))
    cautions.push_back("its limits are " + reference.flaws.at(comparison.method));
  const bool like_for_like = cautions.empty();

  const Curve own = limit_curve(results, comparison.method);
  comparison.reference = reference.curves.at(reference.curves.contains("") ? "" : comparison.method);
  comparison.differences = differences(own, comparison.reference, comparison.tolerance);
  std::vector<std::string> wanted = tested_geometries(results);
  std::erase_if(wanted,
                [&](const std::string& geometry) { return point_of(comparison.reference, geometry) == nullptr; });
  const Gaps gaps(own, wanted);
  if (!gaps.without_limit.empty())
    cautions.push_back(text("this batch has no limit for {}", listed(gaps.without_limit)));
  if (gaps.far_from_minimum) cautions.emplace_back("this batch has no point near the curve's minimum");

  std::optional<Verdict> worst;
  for (const Difference& row : comparison.differences) {
    if (!std::isnan(row.other)) worst = std::max(worst.value_or(row.verdict), row.verdict);
  }
  if (worst && like_for_like) comparison.verdict = cautions.empty() ? *worst : std::max(*worst, Verdict::undecided);
  return comparison;
}

}  // namespace neckline::forming
