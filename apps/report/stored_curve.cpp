#include "apps/report/stored_curve.h"

#include <algorithm>

#include "apps/report/cards.h"
#include "apps/report/stored_result.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/specimen/specimen_names.h"
#include "io/own_files.h"

namespace neckline::report {
namespace {

/// What tells the rows of one test from other rows of their geometry. Empty for a row that is a test by itself.
std::string test_of(const io::LimitRow& row) {
  const std::string& name = row.specimen.empty() ? row.geometry : row.specimen;
  if (const auto point = forming::read_point_name(name); point && point->certain) return point->test;
  const bool names_a_test = (!row.geometry.empty() && !row.specimen.empty()) || forming::read_name(name).has_repeat;
  return names_a_test && row.method.empty() ? name : "";
}

/// Rows with the same geometry are repeats, unless they name the same test. Each row without a geometry is a
/// separate point.
void add_rows(const std::vector<io::LimitRow>& rows, StoredCurve& stored) {
  // By material, method and geometry. Each point is a test.
  std::map<std::array<std::string, 3>, forming::Curve> tests;
  for (const io::LimitRow& row : rows) {
    // A spreadsheet often names the material in its first row only.
    if (!row.material.empty()) stored.material = row.material;
    const std::string& label = row.geometry.empty() ? row.specimen : row.geometry;
    const std::string geometry = row.method.empty() && !label.empty() ? forming::read_name(label).geometry : label;
    add_point(tests[{lower_case(stored.material), row.method, geometry}],
              {.geometry = label.empty() ? "" : test_of(row),
               .major = row.major,
               .minor = row.minor,
               .major_deviation = row.major_deviation,
               .specimens = row.specimens});
  }
  for (auto& [key, points] : tests) {
    const auto& [material, method, geometry] = key;
    for (forming::CurvePoint point : points) {
      const bool names_a_test = !point.geometry.empty();
      if (names_a_test) point = {.major = point.major, .minor = point.minor, .specimens = 1};
      point.geometry = geometry;
      forming::Curve& curve = stored.reference.curves[material][method];
      if (names_a_test || point_of(curve, geometry) != nullptr) stored.origin = forming::Origin::tests;
      add_point(curve, point);
    }
  }
}

}  // namespace

StoredCurve::StoredCurve(const io::Path& file, const io::CurveReading& reading) {
  const io::Output kind = io::output_kind(file);
  if (kind == io::Output::specimens || kind == io::Output::paths)
    throw UsageError(
        text("{}: is not a curve. Give the output folder of `flc`, or its result.json", file.string()));
  const io::CurveFile content = io::read_curve_file(file, reading);
  if (content.is_ours()) {
    const auto marker = content.marker();
    std::copy_if(marker + 1, content.comments.end(), std::back_inserter(remarks), std::not_fn(is_format_note));
    material = stated(kMaterialMark);
    std::erase_if(remarks, [](const std::string& remark) { return remark.starts_with(kMaterialMark); });
    simulated = std::any_of(content.comments.begin(), marker,
                            [](const std::string& line) { return line.starts_with("FLC (simulated)"); });
    reference.is_card = true;
    if (kind != io::Output::card) remarks.emplace_back("That card was changed after Neckline wrote it");
  }
  if (!content.assumption.empty()) remarks.push_back(text("{}{}.", kCautionMark, content.assumption));
  reference.thickness_mm = content.thickness_mm;
  add_rows(content.rows, *this);
  if (kind == io::Output::card) origin = forming::Origin::card;
  if (!reference.is_card) return;
  // An LS-DYNA card has further points along each line.
  constexpr double kCardRounding = 1.2e-5;
  for (auto& [name, curves] : reference.curves) curves[""] = corners_of(curves[""], kCardRounding);
}

std::string StoredCurve::stated(std::string_view start) const {
  std::optional<std::string> value;
  for (const std::string& remark : remarks) {
    if (!remark.starts_with(start)) continue;
    if (value && *value != remark.substr(start.size())) return {};
    value = remark.substr(start.size());
  }
  return value.value_or("");
}

forming::Surface StoredCurve::surface() const {
  const auto says = [&](const char* words) {
    return std::ranges::any_of(remarks, [&](const std::string& remark) { return remark.ends_with(words); });
  };
  const auto* least = std::ranges::find_if(kSurfaceWords, says);
  return least == kSurfaceWords.end() || says(kAsGivenWords)
             ? forming::Surface::outer
             : static_cast<forming::Surface>(least - kSurfaceWords.begin());
}

forming::Curve StoredCurve::tested_part(const forming::Curve& curve) const {
  // The range is stated with three decimals.
  constexpr double kRangeRounding = 6e-4;
  double from = -HUGE_VAL, to = HUGE_VAL;
  for (const std::string& remark : remarks) {
    if (!remark.starts_with(forming::kTestedRange) && !remark.starts_with(forming::kGivenRange)) continue;
    const std::size_t first = remark.rfind(" from ") + 6, second = remark.rfind(" to ");
    from = std::max(from, parse_number(remark.substr(first, second - first)).value_or(from));
    to = std::min(to, parse_number(remark.substr(second + 4)).value_or(to));
  }
  forming::Curve part = curve;
  std::erase_if(part, [&](const forming::CurvePoint& point) {
    return point.minor < from - kRangeRounding || point.minor > to + kRangeRounding;
  });
  // A card has no point where its curve runs straight on.
  for (const double end : {from, to}) {
    const auto is_there = [&](const forming::CurvePoint& point) {
      return std::abs(point.minor - end) <= kRangeRounding;
    };
    if (!std::isnan(major_at(curve, end)) && std::ranges::none_of(part, is_there))
      add_point(part, {.major = major_at(curve, end), .minor = end, .specimens = 1});
  }
  return from < to && !part.empty() ? part : curve;
}

forming::Reference read_reference(const io::Path& path, const io::CurveReading& reading) {
  forming::Reference reference;
  if (io::is_curve_file(path)) {
    const StoredCurve stored(path, reading);
    reference = stored.reference;
    for (auto& [material, curves] : reference.curves) {
      for (auto& [method, curve] : curves) curve = stored.tested_part(curve);
    }
  } else {
    reference = StoredResult(path).as_reference();
  }
  reference.file = path.string();
  return reference;
}

}  // namespace neckline::report
