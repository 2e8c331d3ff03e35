#include "apps/report/certificate_specimens.h"

#include <algorithm>

#include "apps/report/markup.h"
#include "apps/report/method_styles.h"
#include "engine/base/text.h"

namespace neckline::report {
namespace {

const char* exclusion_words(forming::Exclusion exclusion, const Language& say) {
  switch (exclusion) {
    case forming::Exclusion::off_the_apex:
      return say("fails too far from the apex", "Versagen zu weit vom Scheitel");
    case forming::Exclusion::at_the_edge:
      return say("fails at the edge", "Versagen am Rand");
    case forming::Exclusion::too_slow:
      return say("recorded too slowly", "Bildrate zu niedrig");
    case forming::Exclusion::copy:
      return say("copy of another specimen", "Kopie einer anderen Probe");
    case forming::Exclusion::unlike_path:
      return say("strain path differs from repeats", "Dehnpfad passt nicht zur Geometrie");
    case forming::Exclusion::not_evaluated:
    case forming::Exclusion::unknown:
      break;
  }
  return say("could not be evaluated", "nicht auswertbar");
}

std::string hand_settings(const io::Settings& settings, const Language& say) {
  std::vector<std::string> parts;
  if (settings.last_stage) parts.push_back(text("{} {}", say("last stage", "letzte Stufe"), *settings.last_stage));
  if (settings.onset_stage)
    parts.push_back(
        text("{} {}", say("onset at stage", "Einschnürbeginn bei Stufe"), say.shortest(*settings.onset_stage)));
  for (const auto& [number, section] : settings.sections) {
    const auto add = [&, name = number](const char* words) {
      parts.push_back(text("{} {} {}", say("section", "Schnitt"), name, words));
    };
    if (section.shift_mm) add(say("moved", "verschoben"));
    if (section.windows_mm) add(say("windows", "Fenster"));
    if (section.use) add(*section.use ? say("accepted", "angenommen") : say("dropped", "verworfen"));
  }
  return parts.empty() ? "" : text("{}: {}", say("Set by hand", "Von Hand"), forming::listed(parts));
}

std::string remarks_on(const forming::SpecimenResult& result, const std::string& method, const Language& say) {
  if (!result.error.empty()) return say("Left out: could not be evaluated", "Nicht gewertet: nicht auswertbar");
  std::string remarks;
  const auto add = [&](const std::string& remark) {
    remarks += remarks.empty() || remark.empty() ? remark : ". " + remark;
  };
  if (result.exclusion) {
    add(text("{}: {}",
             result.left_out.empty() ? say("Counted by hand; finding", "Von Hand gewertet; Befund")
                                     : say("Left out", "Nicht gewertet"),
             exclusion_words(*result.exclusion, say)));
  }
  const forming::Status status = result.methods.at(method).status;
  if (const auto crack = fracture_limit(result, method)) {
    add(text("{} {} / {}", say("Crack without a neck at major / minor =", "Riss ohne Einschnürung bei φ1 / φ2 ="),
             say.figure(crack->major), say.figure(crack->minor)));
  } else if (status != forming::Status::necked) {
    add(status == forming::Status::no_neck ? say("No neck", "Keine Einschnürung")
                                           : say("No valid limit", "Kein gültiger Grenzwert"));
  }
  add(hand_settings(result.settings, say));
  if (!result.set_by_hand.empty() && result.settings.reason)
    add(text("{}: {}", say("Reason", "Grund"), *result.settings.reason));
  return remarks;
}

std::vector<std::string> specimen_cells(const forming::SpecimenResult& result,
                                        const std::vector<std::string>& methods, const Language& say) {
  std::vector<std::string> cells{result.entry.name};
  for (const std::string& method : methods) {
    const forming::Onset& onset = result.methods.at(method);
    const auto figure = [&](double value) {
      return say.figure(onset.status == forming::Status::necked ? value : NAN);
    };
    cells.insert(cells.end(), {figure(onset.limit.major) + (onset.doubts.empty() ? "" : "*"),
                               figure(onset.limit.minor), figure(onset.uncertainty)});
  }
  cells.push_back(remarks_on(result, methods.front(), say));
  return cells;
}

}  // namespace

std::string specimens_table(const Results& results, const Context& context, const std::vector<std::string>& methods,
                            const Language& say) {
  std::string titles = element("th", ""), rows;
  std::vector<std::string> headings{say("Specimen", "Probe")};
  for (const std::string& method : methods) {
    titles += element(R"(th colspan="3")", style_of(method).title(say));
    headings.insert(headings.end(), {say("Major", "φ1"), say("Minor", "φ2"), "±"});
  }
  headings.emplace_back(say("Remarks", "Bemerkungen"));
  bool doubtful = false;
  for (const forming::SpecimenResult& result : results) {
    const std::vector<std::string> cells = specimen_cells(result, methods, say);
    doubtful = doubtful || std::ranges::any_of(methods, [&](const std::string& method) {
                 return !result.methods.at(method).doubts.empty();
               });
    rows += table_row(cells);
  }
  const auto add_unevaluated = [&](const std::string& name, const std::string& remark) {
    std::vector<std::string> cells(headings.size(), "–");
    cells.front() = name;
    cells.back() = remark;
    rows += table_row(cells);
  };
  for (const auto& [name, reason] : context.settings.exclude) {
    const std::string words = say("Left out by hand", "Von Hand ausgeschlossen");
    add_unevaluated(name, reason == io::kNoReason ? words : text("{}: {}", words, reason));
  }
  for (const forming::LeftOut& entry : context.left_out) {
    if (entry.missed) add_unevaluated(entry.name, say("Left out: not read", "Nicht gewertet: nicht eingelesen"));
  }
  std::string foot = say("True strain. ± is the uncertainty of the evaluation in major strain.",
                         "Umformgrade. ± ist die Unsicherheit der Auswertung in φ1.");
  if (doubtful)
    foot += say(" * Less certain value. The laboratory can tell you why.",
                " * Weniger sicherer Wert. Den Grund nennt Ihnen das Labor.");
  return element(R"(table class="specimens")",
                 element("thead", element("tr", titles + element("th", "")) + table_row(headings, "th")) +
                     element("tbody", rows)) +
         element(R"(p class="soft")", foot);
}

}  // namespace neckline::report
