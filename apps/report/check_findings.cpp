// The result of a check in words.

#include <algorithm>

#include "apps/report/check_report.h"
#include "engine/base/text.h"
#include "forming/flc/notice.h"

namespace neckline::report {
namespace {

using forming::Flag;
using forming::Part;
using forming::Safety;

std::string so_many(int count) { return text("{} {}", count, count == 1 ? "is" : "are"); }

std::string points_in_words(const Part& part, std::size_t count) {
  return text("{} {}{}", count, part.nodes.empty() ? "point" : "element", count == 1 ? "" : "s");
}

std::string verdict_line(const CheckedPart& checked) {
  const Part& part = checked.part;
  const int thin = part.count(Flag::too_thin), unchecked = part.count(Safety::unchecked);
  double least = NAN;
  for (const Part::Point& point : part.points) least = std::fmin(least, point.margin);
  return text(
      "{}. Of {}, {} over the limit{}{} {} marginal{}.{}",
      forming::kPartVerdictNames.at(static_cast<std::size_t>(part.verdict())),
      points_in_words(part, part.points.size()), so_many(part.count(Safety::over)),
      thin == 0 ? "" : text(" ({} by thinning more than {:g} %)", thin, checked.limits.most_thinning.value_or(NAN)),
      unchecked > 0 ? "," : ", and", so_many(part.count(Safety::marginal)),
      unchecked > 0 ? text(", and {} could not be checked", unchecked) : "",
      std::isnan(least)
          ? ""
          : text(" The smallest margin to the curve is {:.4f} in true major strain, and {:.4f} is required.", least,
                 checked.limits.marginal_below()));
}

void add_sheets(const CheckedPart& checked, std::vector<std::string>& lines) {
  constexpr std::size_t kMostNamed = 12;
  const Part& part = checked.part;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < part.sheets.size(); ++i) {
    const Part::Sheet& sheet = part.sheets[i];
    const std::string& name = part.facts.sheets.all()[i];
    if (sheet.points > 0)
      names.push_back(text("{} ({}{})", name, sheet.points, sheet.is_strained ? "" : ", without strain"));
    if (!sheet.too_thin_for_curve) continue;
    lines.push_back(
        text("The sheet{} was {:.3g} mm thick before forming, but the curve is for {:g} mm. A thinner sheet necks "
             "earlier, "
             "so this curve cannot show that the part is safe. Use a curve for this thickness, or correct "
             "--length-unit.",
             name.empty() ? "" : " of part " + name, sheet.initial_thickness_mm, checked.limits.thickness_mm));
  }
  if (names.size() < 2) return;
  const std::size_t count = names.size();
  names.resize(std::min(count, kMostNamed));
  lines.push_back(
      text("All {} parts of the input were checked. They are, with their points: {}{}. Give --part-id to leave out "
           "tools or other blanks.",
           count, forming::listed(names), count > kMostNamed ? ", and more" : ""));
}

std::string position_words(const Part::Point& point) {
  const auto [x, y, z] = point.position;
  return io::is_lost(point.position) ? "-" : text("{:.1f}, {:.1f}, {:.1f}", x, y, z);
}

}  // namespace

std::string flags_of(const Part::Point& point) {
  std::string flags;
  for (std::size_t flag = 0; flag < forming::kFlagNames.size(); ++flag) {
    if (point.flags.has(static_cast<Flag>(flag)))
      flags.append(flags.empty() ? "" : " ").append(forming::kFlagNames[flag]);
  }
  return flags;
}

std::vector<std::string> findings_of(const CheckedPart& checked) {
  const Part& part = checked.part;
  std::vector<std::string> lines{verdict_line(checked)};
  if (!part.facts.crack.empty())
    lines.push_back(text("The sheet has cracked {}. The margins are those before the crack.", part.facts.crack));
  add_sheets(checked, lines);
  const auto add = [&](Flag flag, const std::string& words, const std::string& advice) {
    if (const int count = part.count(flag); count > 0)
      lines.push_back(text("{} {} {} (flag {}). {}.", points_in_words(part, count), count == 1 ? "has" : "have",
                           words, forming::kFlagNames.at(static_cast<std::size_t>(flag)), advice));
  };
  add(Flag::deleted, "been deleted by the solver", "The sheet may have cracked there, or may have been trimmed");
  add(Flag::lost, "been lost, or had no row at some step",
      part.facts.rows_may_be_steps ? "Look for a crack there. If the column t is no time, give --column ignore=t"
                                   : "Look for a crack there");
  add(Flag::without_strain, "no strain in the input", "Look for a crack there");
  add(Flag::without_step, "a row without a time or a step", "Complete that row");
  add(Flag::one_surface, "the strain of only one surface", "Export the mid-surface, or both surfaces");
  add(Flag::no_shell, "a cell that is no shell", "Only shells can be checked");
  add(Flag::surface_over, "a surface over the curve",
      "Bending alone makes no neck, but a tight bend can crack. Such a point is marginal at best");
  add(Flag::bent_path, "a bent strain path",
      "The curve is not valid for such a path, so such a point is marginal at best");
  add(Flag::beyond_curve,
      text("a minor strain outside the measured range of {:.3f} to {:.3f}", checked.limits.measured_from,
           checked.limits.measured_to),
      "The limit there is an estimate");
  if (part.is_remeshed)
    lines.emplace_back(
        "The mesh changes between the steps. An element that was replaced is listed only if it was not safe (flag "
        "earlier_mesh).");
  if (const int thick = part.count(forming::Zone::thickens),
      all = thick + part.count(forming::Zone::tends_to_wrinkle);
      all > 0)
    lines.push_back(
        text("The sheet may wrinkle at {}, and thickens at {} of them. This does not change the verdict.",
             points_in_words(part, all), thick > 0 ? std::to_string(thick) : "none"));
  for (const Design& design : checked.designs) {
    for (const std::string& caution : design.cautions)
      lines.push_back(text("Curve \"{}\": {}", design.name, caution));
  }
  if (part.facts.simulated || std::ranges::any_of(checked.designs, &Design::simulated))
    lines.emplace_back("This check uses simulated test data.");
  return lines;
}

Table worst_table(const CheckedPart& checked, std::size_t rows) {
  const Part& part = checked.part;
  const bool has_spots = !part.hot_spots.empty(), has_steps = part.facts.steps.size() > 1;
  const bool has_sheets =
      std::ranges::count_if(part.sheets, [](const Part::Sheet& sheet) { return sheet.points > 0; }) > 1;
  const auto figure = [](double value) { return std::isnan(value) ? "-" : kPlain.figure(value); };
  Table table;
  std::vector<std::string> headings;
  for (std::size_t i = 0; i < std::min(rows, has_spots ? part.hot_spots.size() : part.worst.size()); ++i) {
    const Part::HotSpot spot = has_spots ? part.hot_spots[i] : Part::HotSpot{.worst = part.worst[i]};
    const Part::Point& point = part.points[spot.worst];
    std::vector<std::string>& row = table.rows.emplace_back();
    const auto add = [&](bool is_shown, const char* heading, std::string cell) {
      if (is_shown && i == 0) headings.emplace_back(heading);
      if (is_shown) row.push_back(std::move(cell));
    };
    add(has_spots, "Spot", std::to_string(i + 1));
    add(true, "Class", forming::kSafetyNames.at(static_cast<std::size_t>(point.safety)));
    add(has_spots, part.nodes.empty() ? "Points" : "Elements", std::to_string(spot.points));
    add(has_spots, "Over", std::to_string(spot.points_over));
    add(has_spots && !part.nodes.empty(), "Area", text("{:.{}f}", spot.area, spot.area < 10 ? 2 : 0));
    add(has_spots && has_steps, "First over at", spot.over_from < 0 ? "-" : part.facts.steps.at(spot.over_from));
    add(has_sheets, "Part", part.facts.sheets.all()[point.sheet]);
    add(true, has_spots ? "Worst" : "Point", part.facts.id_text(point.id));
    add(true, "Margin", figure(point.margin));
    add(true, "Major", figure(point.major));
    add(true, "Minor", figure(point.minor));
    add(true, "Position", position_words(point));
    add(true, "Flags", flags_of(point));
  }
  table.rows.insert(table.rows.begin(), headings);
  return table;
}

std::string summary_of(const CheckedPart& checked) {
  constexpr std::size_t kShownRows = 5;
  std::string lines;
  for (const std::string& finding : findings_of(checked)) lines += finding + '\n';
  const std::size_t spots = checked.part.hot_spots.size();
  const std::string title = spots > kShownRows ? text("The worst {} of {} hot spots", kShownRows, spots)
                                               : (spots > 0 ? "The hot spots" : "The worst points");
  return text("{}\n{}, in true strain\n{}", lines, title, worst_table(checked, kShownRows).plain());
}

}  // namespace neckline::report
