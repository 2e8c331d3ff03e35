#include "io/dic/column_names.h"

#include <algorithm>
#include <map>
#include <vector>

#include "engine/base/text.h"
#include "io/dic/text_cells.h"

namespace neckline::io {
namespace {

template <class Value>
std::optional<Value> look_up(const std::map<std::string_view, Value>& table, std::string_view key) {
  const auto found = table.find(key);
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

/// Names in lower case and without punctuation, with spaces between. A '*' stands for each of x, y and z, and so
/// for `quantity` and the two after it.
struct Names {
  Quantity quantity;
  std::string_view names, system = {}, unit = {};
  bool undeformed = false;
  int rank = 0;
};

std::map<std::string, Heading, std::less<>> known_names() {
  using enum Quantity;
  const std::initializer_list<Names> table{
      {id, "id pointid point node nodeid punkt punktid"},
      {id, "element elementid eid", "", "", false, -1},
      {x, "* *coordinate coordinate* coord* *coord *koordinate koordinate* position* *position"},
      {x, "*0 *ref *undeformed *reference", "", "", true},
      {x_deformed, "*def *deformed"},
      {u, "u* d* displacement* *displacement disp* *disp displ* verschiebung*"},
      {u, "u dispu"},
      {v, "v dispv"},
      {w, "w dispw"},
      {major, "major majorstrain e1 eps1 epsilon1 strainmajor hauptformaenderung hauptdehnung"},
      {minor, "minor minorstrain e2 eps2 epsilon2 strainminor nebenformaenderung nebendehnung"},
      {major, "phi1 φ1", "", "true"},
      {minor, "phi2 φ2", "", "true"},
      {thinning,
       "thinning thicknessreduction thicknessstrain strainthicknessreduction e3 eps3 dickenabnahme "
       "dickenreduktion"},
      {exx, "exx epsx epsxx epsilonx epsilonxx strainx strainxx"},
      {eyy, "eyy epsy epsyy epsilony epsilonyy strainy strainyy"},
      {exy, "exy epsxy epsilonxy strainxy"},
      {exy, "gxy gammaxy", "", "gamma"},
      {time, "time relativetime zeit relativezeit"},
      {time, "t", "", "", false, -1},
      {travel, "travel punchtravel stempelweg"},
      {stage, "stage frame stufe"},
      {index, "index"},
      {sigma, "sigma"},

      {x, "*undef", "CrackPy nodemap", "", true},
      {x, "*c", "VIC-2D", "", true, 1},
      {u, "uc", "VIC-2D", "", false, 1},
      {v, "vc", "VIC-2D", "", false, 1},

      {x, "coorimage*", "MatchID", "", true},
      {x, "coor*", "MatchID", "", true, 1},
      {x, "*pic", "MatchID", "px", true},
      {u, "disphorizontaldisplacementu horizontaldisplacementu", "MatchID"},
      {v, "dispverticaldisplacementv verticaldisplacementv", "MatchID"},
      {w, "dispoutofplanew outofplanew", "MatchID"},
      {exx, "strainstrainglobalframeexx", "MatchID"},
      {eyy, "strainstrainglobalframeeyy", "MatchID"},
      {exy, "strainstrainglobalframeexy", "MatchID"},
      {major, "strainmaximumprincipalstrainei", "MatchID"},
      {minor, "strainminimumprincipalstraineii", "MatchID"},

      {id, "subsetid", "DICe"},
      {match, "match"},
      {x, "modelcoordinates*", "DICe", "", true, 1},
      {u, "modeldisplacement*", "DICe", "", false, 1},
      {exx, "vsgstrainxx", "DICe", "green 1"},
      {eyy, "vsgstrainyy", "DICe", "green 1"},
      {exy, "vsgstrainxy", "DICe", "green 1 tensor"},

      {x, "subsetx", "pyvale", "px", true},
      {y, "subsety", "pyvale", "px", true},
      {correlation, "costzncc", "pyvale"},
      {x, "stereo*", "pyvale", "", false, 1},
      {u, "stereodispu", "pyvale", "", false, 1},
      {v, "stereodispv", "pyvale", "", false, 1},
      {w, "stereodispw", "pyvale", "", false, 1},
      {cross_correlation, "stereocostzncc", "pyvale"},

      {correlation, "zncc r1t1zncc", "OpenCorr"},
      {stereo_correlation, "r1r2zncc", "OpenCorr"},
      {cross_correlation, "r1t2zncc", "OpenCorr"},
      {x, "ref*", "", "", true, 1},
      {x_deformed, "tar*"}};

  std::map<std::string, Heading, std::less<>> known;
  std::vector<std::string_view> words;
  for (const Names& row : table) {
    split_cells(row.names, ' ', words);
    for (const std::string_view word : words) {
      for (int axis = 0; axis < (word.find('*') == std::string_view::npos ? 1 : 3); ++axis) {
        std::string name(word);
        std::ranges::replace(name, '*', "xyz"[axis]);
        known[name] = {static_cast<Quantity>(static_cast<int>(row.quantity) + axis), std::string(row.unit),
                       row.system, row.undeformed, row.rank};
      }
    }
  }
  return known;
}

/// Returns whether it was there.
bool replace_word(std::string& name, std::string_view word, std::string_view with = {}) {
  const std::size_t at = name.find(word);
  if (at != std::string::npos) name.replace(at, word.size(), with);
  return at != std::string::npos;
}

}  // namespace

std::string read_unit(std::string_view cell) {
  std::string unit = lower_case(cell);
  std::ranges::replace_if(unit, [](char c) { return c == ']' || c == ')' || c == '[' || c == '('; }, ' ');
  return std::string(trimmed(unit));
}

Heading read_heading(std::string_view cell) {
  static const auto known = known_names();
  std::string name = lower_case(cell), unit;
  if (const std::size_t open = name.find_first_of("[(%"); open != std::string::npos) {
    unit = read_unit(name.substr(open));
    name.resize(open);
  } else if (const std::size_t last = name.find_last_of("_ /"); last != std::string::npos) {
    // As in "x_mm" or "time/s".
    if (const std::string suffix = name.substr(last + 1);
        is_pixel_unit(suffix) || millimetres_per(suffix) || seconds_per(suffix)) {
      unit = suffix;
      name.resize(last);
    }
  }
  // As in "x in mm".
  if (!unit.empty() && trimmed(name).ends_with(" in")) name.resize(name.rfind(" in"));
  std::erase_if(name, [](char c) { return std::string_view(" _-#.:/").find(c) != std::string_view::npos; });
  for (const char* umlaut : {"ä", "Ä"}) replace_word(name, umlaut, "ae");
  for (const char* word : {"true", "logarithmic", "log", "hencky", "wahre", "engineering", "eng", "technical",
                           "technische", "green", "lagrange", "percent"}) {
    if (replace_word(name, word)) unit += text(" {}", word);
  }
  const auto found = known.find(name);
  if (found == known.end()) return {};
  Heading heading = found->second;
  if (!is_pixel_unit(unit)) unit += ' ' + heading.unit;
  heading.unit = trimmed(unit);
  if (is_pixel_unit(heading.unit)) heading.rank -= 2;
  return heading;
}

bool is_pixel_unit(std::string_view unit) { return unit == "px" || unit == "pixel" || unit == "pixels"; }

std::optional<double> millimetres_per(std::string_view unit) {
  static const std::map<std::string_view, double> units{{"mm", 1},    {"cm", 10},   {"m", 1000},  {"um", 1e-3},
                                                        {"µm", 1e-3}, {"μm", 1e-3}, {"in", 25.4}, {"inch", 25.4}};
  return look_up(units, unit);
}

std::optional<double> seconds_per(std::string_view unit) {
  static const std::map<std::string_view, double> units{{"s", 1}, {"sec", 1}, {"ms", 1e-3}, {"min", 60}};
  return look_up(units, unit);
}

}  // namespace neckline::io
