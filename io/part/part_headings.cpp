#include "io/part/part_headings.h"

#include <algorithm>
#include <cctype>

#include "engine/base/text.h"
#include "io/dic/column_names.h"
#include "io/dic/text_cells.h"

namespace neckline::io {
namespace {

using Role = PartHeading::Role;
using Words = std::vector<std::string>;

/// In lower case. "MajorStrain" is two words, and "mm/m" is one.
Words words_in(std::string_view heading) {
  constexpr std::size_t kLongestHeading = 200;
  Words words;
  unsigned char before = ' ';
  const auto in_word = [](unsigned char c) { return c >= 0x80 || std::isalnum(c) != 0 || c == '/'; };
  for (const unsigned char c : heading.substr(0, kLongestHeading)) {
    if (c == '%' || (in_word(c) && (!in_word(before) || (std::islower(before) != 0 && std::isupper(c) != 0))))
      words.emplace_back();
    if (c == '%' || in_word(c)) words.back() += static_cast<char>(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
    before = c;
  }
  return words;
}

/// `list` has blanks between its words.
bool is_in(std::string_view list, std::string_view word) {
  for (std::size_t at = list.find(word); at != std::string_view::npos && !word.empty();
       at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

bool has_any(const Words& words, std::string_view list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_in(list, word); });
}

std::string run_of(const Words& words, std::size_t from, std::size_t to, const char* between = "") {
  std::string run;
  for (std::size_t i = from; i < std::min(to, words.size()); ++i) run += (i > from ? between : "") + words[i];
  return run;
}

struct RoleNames {
  Role role;
  std::string_view names;
  int rank = 0;
};

/// Beside those of `read_heading`.
constexpr auto kRoleNames = std::to_array<RoleNames>({
    {Role::id,
     "element elementid eid elementidx elementlabel elem elemid elementno elementnumber elementnr shellid", -1},
    {Role::id, "node nodeid nodeidx nodelabel nid knoten", -2},
    {Role::id, "label name no nr number pointname pointno", -3},
    {Role::id, "index", -4},
    {Role::sheet, "part partid pid partinstancename instance"},
    {Role::operation, "step operation"},
    {Role::frame, "frame stage stufe state increment"},
    {Role::time, "steptime totaltime"},
    {Role::layer, "layer sectionpoint surface schicht"},
    {Role::spot, "intpt int ip integrationpoint"},
    {Role::alive, "status erosionstatus alive isalive active"},
    {Role::deleted, "deleted isdeleted eroded failed"},
    {Role::thickness, "thickness sth geomthickness shellthickness dicke blechdicke"},
    {Role::initial_thickness, "initialthickness t0 ausgangsdicke"},
    {Role::major, "maxinplaneprincipalstrain"},
    {Role::minor, "mininplaneprincipalstrain"},
    {Role::thinning, "phi3 φ3 epsilon3"},
    {Role::exx, "e11 eps11"},
    {Role::eyy, "e22 eps22"},
    {Role::exy, "e12 eps12"},
    {Role::ezz, "ezz e33 eps33 epsz epszz epsilonz epsilonzz strainz strainzz"},
    {Role::eyz, "eyz e23 eps23 ezy epsyz epsilonyz strainyz gyz gammayz"},
    {Role::ezx,
     "ezx e13 e31 eps13 eps31 exz epszx epsxz epsilonzx epsilonxz strainzx strainxz gzx gxz gammazx gammaxz"},
});

PartHeading named(const std::string& name) {
  for (const auto& [role, names, rank] : kRoleNames) {
    if (is_in(names, name))
      return {.role = role,
              .unit = name.starts_with("phi") || name.starts_with("φ")
                          ? "true"
                          : (role > Role::ezz && name[0] == 'g' ? "gamma" : ""),
              .rank = rank};
  }
  using enum Quantity;
  static const std::map<Quantity, Role> roles{{id, Role::id},
                                              {time, Role::time},
                                              {sigma, Role::quality},
                                              {match, Role::quality},
                                              {x, Role::x},
                                              {y, Role::y},
                                              {z, Role::z},
                                              {x_deformed, Role::x},
                                              {y_deformed, Role::y},
                                              {z_deformed, Role::z},
                                              {major, Role::major},
                                              {minor, Role::minor},
                                              {thinning, Role::thinning},
                                              {exx, Role::exx},
                                              {eyy, Role::eyy},
                                              {exy, Role::exy}};
  const Heading heading = read_heading(name);
  if (!heading.quantity || !roles.contains(*heading.quantity)) return {};
  const bool is_deformed = *heading.quantity >= x_deformed && *heading.quantity <= z_deformed;
  return {.role = roles.at(*heading.quantity),
          .unit = heading.unit,
          .rank = is_deformed ? 1 : (heading.undeformed ? -1 : 0)};
}

/// As in "LE-Max. In-Plane Principal", "LE.Max. In-P" and "LE-LE12". LE is true strain, and NE engineering strain.
PartHeading abaqus_heading(std::string_view heading) {
  const std::size_t at = std::min(heading.find('@'), heading.size());
  const Words words = words_in(heading.substr(0, at));
  const std::string name = run_of(words, 0, words.size());
  PartHeading read{.unit = name.starts_with("le") ? "true gamma" : "engineering gamma",
                   .qualifier = name.substr(0, 2) + std::string(heading.substr(at)),
                   .is_abaqus = true};
  if (name.find("maxinp") == 2 && words.back() != "a" && words.back() != "abs") read.role = Role::major;
  if (name.find("mininp") == 2) read.role = Role::minor;
  for (int i = 0; const char* ending : {"11", "22", "33", "12", "23", "13"}) {
    if (name.ends_with(ending)) read.role = static_cast<Role>(static_cast<int>(Role::exx) + i);
    ++i;
  }
  return read;
}

PartHeading strain_heading(Words words) {
  if (has_any(words, "stress rate direction dir angle vector limit flc error std sd spannung richtung s pe ee er"))
    return {};
  std::string unit;
  std::erase_if(words, [&](const std::string& word) {
    const bool is_measure =
        is_in(
            "true log logarithmic hencky wahr wahre eng engineering tech technical technisch technische biot "
            "green lagrange percent permille % mm/mm mm/m µm/m um/m microstrain tensor gamma",
            word) &&
        words.size() > 1 && (word != "gamma" || &word != words.data());
    if (is_measure) unit += ' ' + word;
    return is_measure;
  });
  constexpr std::size_t kMostWordsInAName = 5;
  for (std::size_t length = std::min(words.size(), kMostWordsInAName); length > 0; --length) {
    for (std::size_t from = 0; from + length <= words.size(); ++from) {
      const std::string name = run_of(words, from, from + length);
      PartHeading read = named(name);
      if (read.role < Role::major) continue;
      read.unit += unit;
      read.is_thickness_strain = (read.role == Role::thinning && name.ends_with('3')) ||
                                 name == "thicknessstrain" || words.front() == "geom";
      words.erase(words.begin() + static_cast<std::ptrdiff_t>(from),
                  words.begin() + static_cast<std::ptrdiff_t>(from + length));
      std::erase_if(words,
                    [](const std::string& word) { return is_in("strain principal geom in fraction", word); });
      read.qualifier = run_of(words, 0, words.size(), " ");
      return read;
    }
  }
  const std::string all = run_of(words, 0, words.size());
  const auto holds = [&](const char* part) { return all.find(part) != std::string::npos; };
  if (!holds("major") && !holds("minor") && !holds("strain") && !holds("dehnung") && !holds("formänderung"))
    return {};
  if (has_any(words, "plastic effective equivalent eq eqv mises energy path ratio geom thermal vergleichsdehnung"))
    return {};
  return {.role = Role::unknown_strain};
}

}  // namespace

PartHeading read_part_heading(std::string_view heading) {
  std::string plain(heading);
  for (const char* no_unit : {"[1]", "(1)"}) {
    if (const std::size_t at = plain.find(no_unit); at != std::string::npos) plain.erase(at, 3);
  }
  Words words = words_in(plain);
  if (std::ranges::all_of(
          words, [](const std::string& word) { return std::isdigit(static_cast<unsigned char>(word[0])) != 0; }))
    return {};
  const std::string& first = words.front();
  if ((first.starts_with("le") || first.starts_with("ne")) &&
      (first.size() == 2 || (first.size() == 4 && std::isdigit(static_cast<unsigned char>(first[2])) != 0)))
    return abaqus_heading(heading);
  if (PartHeading strain = strain_heading(words); strain.role != Role::none) return strain;

  words = words_in(plain.substr(0, plain.find('@')));
  std::string unit;
  if (words.size() > 1 &&
      (millimetres_per(words.back()) || seconds_per(words.back()) || is_pixel_unit(words.back()))) {
    unit = words.back();
    words.pop_back();
    if (words.size() > 1 && words.back() == "in") words.pop_back();
  }
  const std::string name = run_of(words, 0, words.size());
  PartHeading read = named(name);
  if (name == "t") read.role = unit.empty() ? Role::unclear_t : (seconds_per(unit) ? Role::time : Role::thickness);
  if (read.role >= Role::major) return {};
  read.unit = unit;
  return read;
}

float layer_named(std::string_view words) {
  const Words all = words_in(words);
  const std::string lower = lower_case(words);
  // In a composite shell, Abaqus counts the fraction within each layer.
  if (lower.find("layer =") != std::string::npos) return kNumberedLayer;
  if (const std::size_t at = lower.find("fraction ="); at != std::string::npos) {
    const std::string_view rest = std::string_view(lower).substr(at + 10);
    const std::optional<double> place = parse_number(trimmed(rest.substr(0, rest.find(')'))));
    if (place && std::abs(*place) <= 1) return static_cast<float>(*place);
  }
  const bool top = has_any(all, "top upper outer spos oben außen"),
             bottom = has_any(all, "bottom bot lower inner sneg unten innen"),
             middle = has_any(all, "mid middle midsurface membrane mitte");
  if ((top ? 1 : 0) + (bottom ? 1 : 0) + (middle ? 1 : 0) == 1) return top ? 1.0F : (bottom ? -1.0F : 0.0F);
  return has_any(all, "layer") ? kNumberedLayer : kUnnamedLayer;
}

}  // namespace neckline::io
