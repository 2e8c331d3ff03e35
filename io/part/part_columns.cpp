#include "io/part/part_columns.h"

#include <algorithm>
#include <set>

#include "engine/base/text.h"
#include "io/dic/text_cells.h"

namespace neckline::io {
namespace {

using Form = PartColumns::Strains::Form;

constexpr int kMappedRank = 9;
constexpr const char* kHowToNameColumns =
    "Name the strain columns, as in --column \"major=Phi A\", or leave one out with --column \"ignore=HEADING\"";

bool is_column(std::string_view wanted, const std::string& heading, std::size_t index) {
  const std::string name = lower_case(trimmed(wanted)), own = lower_case(heading);
  return name == own || name == trimmed(std::string_view(own).substr(0, own.find_first_of("[("))) ||
         name == std::to_string(index + 1);
}

/// The best column for that role, or -1.
int column_for(PartHeading::Role role, const std::string& qualifier, const std::vector<PartHeading>& headings,
               const Rows* rows = nullptr) {
  int best = -1, twin = -1;
  for (int i = 0; i < std::ssize(headings); ++i) {
    if (headings[i].role != role || headings[i].qualifier != qualifier) continue;
    if (best >= 0 && headings[i].rank == headings[best].rank) twin = i;
    if (best < 0 || headings[i].rank > headings[best].rank) std::tie(best, twin) = std::pair(i, -1);
  }
  if (twin >= 0 && rows != nullptr)
    throw rows->error(text("columns {} and {} hold the same quantity; keep one of them, or pick one with --column",
                           best + 1, twin + 1));
  return best;
}

}  // namespace

std::vector<PartHeading> part_headings(const std::vector<std::string>& headings, const Settings& settings) {
  std::vector<PartHeading> read(headings.size());
  std::ranges::transform(headings, read.begin(), read_part_heading);
  for (const auto& [meaning, source] : settings.columns) {
    std::vector<std::string_view> sources{source};
    if (meaning == "ignore") split_cells(source, ',', sources);
    PartHeading mapped = read_part_heading(meaning);
    mapped.rank = kMappedRank;
    // Displacements and the like belong to a recording.
    if (mapped.role == PartHeading::Role::none && meaning != "ignore" && !read_heading(meaning).quantity)
      throw UsageError(
          text("--column: \"{}\" is not a quantity such as id, time, major or \"major top\"", meaning));
    for (std::size_t i = 0; i < headings.size(); ++i) {
      if (std::ranges::none_of(sources, [&](std::string_view one) { return is_column(one, headings[i], i); }))
        continue;
      const std::string own_unit =
          read[i].role >= PartHeading::Role::major && !read[i].unit.empty()
              ? read[i].unit
              : read_unit(headings[i].substr(std::min(headings[i].find_first_of("[("), headings[i].size())));
      read[i] = mapped;
      if (mapped.unit.empty()) read[i].unit = own_unit;
    }
  }
  return read;
}

bool names_strains(const std::vector<PartHeading>& headings) {
  using enum PartHeading::Role;
  const auto has = [&](PartHeading::Role role) {
    return std::ranges::count(headings, role, &PartHeading::role) > 0;
  };
  return (has(major) && (has(minor) || has(thinning))) || (has(exx) && has(eyy) && has(exy));
}

bool states_measure(const std::vector<PartHeading>& headings, const Settings& settings) {
  return settings.strain || std::ranges::none_of(headings, [](const PartHeading& heading) {
           return (heading.role == PartHeading::Role::major || heading.role == PartHeading::Role::exx) &&
                  !read_strain_words(heading.unit).kind;
         });
}

PartColumns::PartColumns(const Rows& rows, const PartOptions& options) {
  const std::vector<PartHeading> headings = part_headings(rows.headings, options.settings);
  for (const auto& [meaning, source] : options.settings.columns) {
    std::size_t i = 0;
    while (i < headings.size() && !is_column(source, rows.headings[i], i)) ++i;
    if (i == headings.size() && meaning != "ignore")
      throw rows.error(text("has no column \"{}\", which was given for {}", source, meaning));
  }
  for (std::size_t role = 1; role < columns_.size(); ++role) {
    const bool decides = role < static_cast<std::size_t>(Role::alive) && static_cast<Role>(role) != Role::id;
    columns_[role] = column_for(static_cast<Role>(role), "", headings, decides ? &rows : nullptr);
  }
  for (const Role role : {Role::thickness, Role::initial_thickness}) {
    if (!has(role)) continue;
    const std::string& unit = headings[(*this)[role]].unit;
    millimetres[role == Role::thickness ? 0 : 1] =
        millimetres_per(unit.empty() ? options.settings.length_unit.value_or("mm") : unit).value_or(1);
  }

  std::set<std::string> qualifiers;
  for (std::size_t i = 0; i < headings.size(); ++i) {
    if (headings[i].role == Role::unknown_strain)
      throw rows.error(
          text("it is unclear which strain the column \"{}\" holds. {}", rows.headings[i], kHowToNameColumns));
    if (headings[i].role >= Role::major) qualifiers.insert(headings[i].qualifier);
  }
  for (const std::string& qualifier : qualifiers) add_strains(headings, qualifier, rows, options);
  if (strains.empty()) throw rows.error(text("has no major and minor strain. {}", kHowToNameColumns));

  std::string unused;
  for (int i = 0; i < std::ssize(headings); ++i) {
    const auto uses = [&](const Strains& group) { return std::ranges::count(group.columns, i) > 0; };
    if (headings[i].role < Role::major || std::ranges::any_of(strains, uses)) continue;
    if (headings[i].role >= Role::thinning && headings[i].role < Role::exy && !has(Role::layer))
      redundant.emplace_back(i,
                             read_strain_words(headings[i].unit).factor.value_or(strains.front().measure.factor));
    if (const StrainWords words = read_strain_words(headings[i].unit);
        headings[i].role == Role::thinning && words.kind && thinning < 0) {
      thinning = i;
      thinning_measure = words;
    } else {
      unused += text("{}\"{}\"", unused.empty() ? "" : ", ", rows.headings[i]);
    }
  }
  if (!unused.empty())
    assumptions.push_back("these columns follow from the others, and were not needed: " + unused);
}

void PartColumns::add_strains(const std::vector<PartHeading>& headings, const std::string& qualifier,
                              const Rows& rows, const PartOptions& options) {
  const auto column = [&](Role role) { return column_for(role, qualifier, headings, &rows); };
  Strains group{.columns = {-1, -1, -1, -1, -1, -1}, .place = layer_named(qualifier)};
  // The measure is decided as it is for a DIC export.
  PointTable table;
  const auto use = [&](std::size_t slot, Role role, Quantity quantity) {
    group.columns[slot] = column(role);
    table[quantity] = {.unit = headings[group.columns[slot]].unit, .present = true};
  };
  if (column(Role::major) >= 0 && (column(Role::minor) >= 0 || column(Role::thinning) >= 0)) {
    group.form = column(Role::minor) >= 0 ? Form::principal : Form::thinning;
    use(0, Role::major, Quantity::major);
    group.form == Form::principal ? use(1, Role::minor, Quantity::minor)
                                  : use(1, Role::thinning, Quantity::thinning);
    group.is_thickness_strain = headings[group.columns[1]].is_thickness_strain;
  } else if (column(Role::exx) >= 0 && column(Role::eyy) >= 0 && column(Role::exy) >= 0) {
    use(0, Role::exx, Quantity::exx);
    use(1, Role::eyy, Quantity::eyy);
    use(3, Role::exy, Quantity::exy);
    group.columns[2] = column(Role::ezz);
    group.columns[4] = column(Role::eyz);
    group.columns[5] = column(Role::ezx);
    group.form = std::ranges::count(group.columns, -1) == 0 ? Form::full_tensor : Form::plane_tensor;
  } else {
    const auto lone = std::ranges::find_if(headings, [&](const PartHeading& heading) {
      return heading.role >= Role::major && heading.role != Role::thinning && heading.qualifier == qualifier;
    });
    if (lone == headings.end()) return;
    throw rows.error(text("the column \"{}\" lacks the other strains of its layer. {}",
                          rows.headings[lone - headings.begin()], kHowToNameColumns));
  }

  const PartHeading& first = headings[group.columns[0]];
  group.has_fixed_measure = first.is_abaqus || rows.in_true_strain;
  // Abaqus gives a shell's components in the shell's own axes. Only a solid has all six.
  group.in_sheet_axes = rows.in_sheet_axes || (first.is_abaqus && group.form == Form::plane_tensor);
  if (group.has_fixed_measure)
    options.require_measure("this format", first.unit.find("engineering") == 0 ? "engineering" : "true");
  try {
    group.measure = stated_measure(table, group.has_fixed_measure ? Settings() : options.settings);
  } catch (const InputError& unknown) {
    // That message begins with a file's name, which this table does not have.
    throw rows.error(std::string_view(unknown.what()).substr(2));
  }
  if (group.form >= Form::plane_tensor && group.measure.kind != group.measure.second_kind)
    throw rows.error("its strain columns are in different measures; export them all in the same measure");
  assumptions.push_back("the strains were read as " + group.measure.name());
  strains.push_back(group);
}

}  // namespace neckline::io
