#include "apps/report/check_report.h"

#include <algorithm>
#include <charconv>

#include "apps/report/parts.h"
#include "engine/base/text.h"
#include "io/dic/text_cells.h"

namespace neckline::report {
namespace {

using forming::Part;
using forming::PartCheck;
using forming::Safety;

const char* class_of(const PartCheck::Point& point) {
  return forming::kSafetyNames.at(static_cast<std::size_t>(point.safety));
}

std::string flags_of(const PartCheck::Point& point) {
  std::string flags;
  for (const auto& [holds, name] :
       {std::pair{point.too_thin, "too_thin"}, {point.beyond, "beyond_curve"}, {point.bent, "bent_path"}}) {
    if (holds) flags.append(flags.empty() ? "" : " ").append(name);
  }
  return flags;
}

/// A grid analysis loses its points where the sheet has cracked, so a part with unchecked points is never safe.
const char* verdict_of(const CheckedPart& checked) {
  if (checked.check.count(Safety::over) > 0) return "NOT SAFE";
  if (checked.part.without_strain > 0) return "INCOMPLETE";
  return checked.check.count(Safety::marginal) > 0 ? "MARGINAL" : "SAFE";
}

std::string so_many(int count) { return text("{} {}", count, count == 1 ? "is" : "are"); }

/// This is far quicker than formatting a float, which matters for a million rows.
void add_cell(std::string& row, double value) {
  constexpr long long kScale = 100'000;
  row += ',';
  if (!(std::abs(value) < 1e12)) return;
  const long long units = std::llround(value * kScale);
  std::array<char, 24> digits{};
  if (units < 0) row += '-';
  row.append(digits.data(), std::to_chars(digits.begin(), digits.end(), std::abs(units) / kScale).ptr) += '.';
  row.append(digits.data() + 1, std::to_chars(digits.begin(), digits.end(), kScale + std::abs(units) % kScale).ptr);
}

}  // namespace

std::vector<std::string> findings_of(const CheckedPart& checked) {
  const PartCheck& check = checked.check;
  const int over = check.count(Safety::over), marginal = check.count(Safety::marginal);
  const std::string thin = check.too_thin == 0 ? ""
                                               : text(" ({} by thinning more than {:g} %)", check.too_thin,
                                                      checked.limits.most_thinning.value_or(NAN));
  std::vector<std::string> lines{
      text("{}. Of {} checked, {} over the limit{}, and {} marginal. The smallest margin to the curve is {:.4f} in "
           "true major strain, and {:.4f} is required.",
           verdict_of(checked), check.points.size() == 1 ? "1 point" : text("{} points", check.points.size()),
           so_many(over), thin, so_many(marginal),
           std::ranges::min(check.points, {}, &PartCheck::Point::margin).margin, checked.limits.marginal_below())};
  const auto add = [&](int count, const std::string& words) {
    if (count > 0) lines.push_back(text("{} {} {}.", count, count == 1 ? "point has" : "points have", words));
  };
  add(check.beyond, text("a minor strain outside the measured range of {:.3f} to {:.3f} (flag beyond_curve). The "
                         "limit there is a cautious estimate",
                         checked.limits.measured_from, checked.limits.measured_to));
  add(check.bent,
      "a bent strain path. The curve is not valid for such a path, so such a point is marginal at best");
  add(checked.part.without_strain, "no strain in the input, and could not be checked. Look for a crack there");
  for (const Design& design : checked.designs) {
    for (const std::string& caution : design.cautions)
      lines.push_back(text("Curve \"{}\": {}", design.name, caution));
  }
  if (checked.part.simulated || std::ranges::any_of(checked.designs, &Design::simulated))
    lines.emplace_back("This check uses simulated test data.");
  return lines;
}

Table worst_table(const CheckedPart& checked, std::size_t rows) {
  Table table{{{"Point", "Margin", "Class", "Major", "Minor", "Position", "Flags"}}};
  for (const int i : std::span(checked.check.worst).first(std::min(rows, checked.check.worst.size()))) {
    const Part::Point& point = checked.part.points[i];
    const PartCheck::Point& judged = checked.check.points[i];
    const auto [x, y, z] = point.position;
    table.rows.push_back({checked.part.id_of(point), kPlain.figure(judged.margin), class_of(judged),
                          kPlain.figure(point.major), kPlain.figure(point.minor),
                          io::is_lost(point.position) ? "-" : text("{:.1f}, {:.1f}, {:.1f}", x, y, z),
                          flags_of(judged)});
  }
  return table;
}

std::string check_json(const CheckedPart& checked) {
  const auto& [name, designs, part, limits, check] = checked;
  Json json = output_json(io::Output::check);
  json.update({{"part", name},
               {"points", check.points.size()},
               {"points_over", check.count(Safety::over)},
               {"points_marginal", check.count(Safety::marginal)},
               {"points_safe", check.count(Safety::safe)},
               {"points_too_thin", check.too_thin},
               {"points_beyond_curve", check.beyond},
               {"points_bent_path", check.bent},
               {"points_without_strain", part.without_strain},
               {"marginal_below", rounded(limits.marginal_below())},
               {"max_thinning", limits.most_thinning.value_or(NAN)},
               {"findings", findings_of(checked)},
               {"assumptions", part.assumptions},
               {"curve", line_json(limits.curve)},
               {"measured_range", list_of({limits.measured_from, limits.measured_to})}});
  for (const Design& design : designs)
    json["sources"].push_back({{"name", design.name}, {"material", design.material}, {"remarks", design.remarks}});
  for (const int i : check.worst) {
    const Part::Point& point = part.points[i];
    const std::string id = part.id_of(point);
    json["worst"].push_back(
        {{"id", point.id >= 0 && point.id < 1e15 && point.id == std::floor(point.id) ? Json(std::llround(point.id))
                                                                                     : Json(id)},
         {"margin", rounded(check.points[i].margin)},
         {"class", class_of(check.points[i])},
         {"major", rounded(point.major)},
         {"minor", rounded(point.minor)},
         {"flags", flags_of(check.points[i])},
         {"position",
          io::is_lost(point.position) ? Json() : list_of({point.position.begin(), point.position.end()})}});
  }
  return json_text(json);
}

std::string check_csv(const CheckedPart& checked) {
  constexpr std::size_t kUsualRowBytes = 90;
  std::string csv = text("{}flags,x,y,z\n", io::kCheckHeader);
  csv.reserve(kUsualRowBytes * checked.part.points.size());
  for (std::size_t i = 0; i < checked.part.points.size(); ++i) {
    const Part::Point& point = checked.part.points[i];
    const PartCheck::Point& judged = checked.check.points[i];
    csv += io::csv_cell(checked.part.id_of(point));
    for (const double value : {point.major, point.minor, point.major + judged.margin, judged.margin})
      add_cell(csv, value);
    csv.append(",").append(class_of(judged)).append(",").append(flags_of(judged));
    for (const float value : point.position) add_cell(csv, io::is_lost(point.position) ? NAN : value);
    csv += '\n';
  }
  return csv;
}

}  // namespace neckline::report
