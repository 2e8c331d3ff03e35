#include "apps/report/notice_words.h"

#include <algorithm>

#include "apps/report/method_styles.h"
#include "apps/report/result_folder.h"
#include "engine/base/text.h"

namespace neckline::report {
namespace {

using enum forming::Notice::Kind;

/// {0} stands for the names, {1} and {2} for the values. Only notices that a certificate shows need German.
struct Wording {
  forming::Notice::Kind kind;
  const char *english, *german = english;
};
// clang-format off
constexpr auto kWordings = std::to_array<Wording>({
    {no_minimum, "Gap: no test is close to plane strain, where the curve has its minimum.",
     "Lücke: Kein Versuch liegt nahe der ebenen Dehnung, wo die Kurve ihr Minimum hat."},
    {hidden_dip, "Gap between the points {0}: no test there is close to plane strain, where the curve has its minimum.",
     "Lücke zwischen den Punkten {0}: Dort liegt kein Versuch nahe der ebenen Dehnung, wo die Kurve ihr Minimum hat."},
    {coarse_curve, "The curve has no point close to plane strain, where its minimum must lie. The real limit may be lower there."},
    {neck_below, "Gap: {0} is not counted, but it failed at a major strain of {1}, where the curve has {2}.",
     "Lücke: {0} wird nicht gewertet, versagte aber bei φ1 = {1}; die Kurve liegt dort bei {2}."},
    {earlier_rule, "These limits follow an earlier definition of the onset, and are too high. Evaluate again."},
    {deep_groove, "The neck is over 6 % deep at the limits of {0}, so they are too high. Evaluate again."},
    {earlier_history_rule, "These limits come from strain histories by {0}, which is about 0.05 too high there. Evaluate again."},
    {coarse, "The grid of measured points is too coarse for {0}.",
     "Das Messraster ist zu grob bei {0}."},
    {slow, "The frame rate is too low for {0}.",
     "Die Bildrate ist zu niedrig bei {0}."},
    {noisy, "The recording is too noisy for {0}.",
     "Das Messrauschen ist zu hoch bei {0}."},
    {smoothed, "The DIC system has smoothed too much for {0}.",
     "Das Messsystem hat zu stark geglättet bei {0}."},
    {broken, "Many measured points are lost for {0}.",
     "Viele Messpunkte fehlen bei {0}."},
    {cut_short, "The neck is lost from view before the end of the test for {0}.",
     "Die Einschnürung ist vor Versuchsende nicht mehr sichtbar bei {0}."},
    {other_windows, "A punch travel was not plausible, and was not used, for {0}.",
     "Ein Stempelweg war nicht plausibel und wurde nicht verwendet bei {0}."},
    {by_hand, "The evaluation was corrected by hand for {0}.",
     "Die Auswertung wurde von Hand korrigiert bei {0}."},
    {without_limit, "Tested, but without a limit: {0}.",
     "Geprüft, aber ohne Grenzwert: {0}."},
    {points_of_one_test, "Several points of one test count as one specimen, with their mean.",
     "Mehrere Messpunkte eines Versuchs zählen mit ihrem Mittelwert als eine Probe."},
    {few_geometries, "The curve has fewer than 5 geometries.",
     "Die Kurve beruht auf weniger als 5 Geometrien."},
    {few_repeats, "The curve uses only 1 or 2 specimens for {0}. At least 3 are recommended.",
     "Die Kurve beruht bei {0} auf nur 1 oder 2 Proben. Empfohlen sind mindestens 3."},
    {lowest_at_an_end, "The lowest point is an end of the curve, so the minimum may be lower.",
     "Der tiefste Punkt liegt an einem Ende der Kurve; das Minimum kann tiefer liegen."},
    {cracked, "Specimens of {0} cracked without a neck. The curve uses their last strain before the crack.",
     "Ohne Einschnürung gerissen und mit dem letzten Wert vor dem Riss gewertet: {0}."},
    {rule_sees_no_neck, "The method gives a limit for {0}, but neither the flanks nor the depth show a neck there.",
     "Die Methode liefert einen Grenzwert bei {0}, doch weder die Flanken noch die Tiefe zeigen dort eine Einschnürung."},
    {far_from_iso, "The cross-section method and the other method differ by up to {1} in major strain, at {0}.",
     "Die Schnittlinienmethode und die andere Methode weichen in φ1 um bis zu {1} voneinander ab, bei {0}."},
    {method_missing, "The method that was asked for was not evaluated.",
     "Die verlangte Methode wurde nicht ausgewertet."},
    {no_mid_surface, "There are no strains for the mid-surface, because the curvature of the sheet is not known.",
     "Für die Mittelfläche liegen keine Werte vor, da die Krümmung des Blechs nicht bekannt ist."},
    {other_material, "The materials differ: {0}.",
     "Die Werkstoffe sind verschieden: {0}."},
    {several_materials, "The reference holds several materials, and the batch names none.",
     "Die Referenz enthält mehrere Werkstoffe, und für die Charge ist keiner angegeben."},
    {other_thickness, "The thicknesses differ: {1} mm against {2} mm.",
     "Die Dicken sind verschieden: {1} mm gegenüber {2} mm."},
    {no_shared_method, "The results share no method.",
     "Keine Methode hat in beiden eine Kurve."},
    {outdated_reference, "The reference follows an earlier definition of the onset, and is too high.",
     "Die Referenz folgt einer früheren Definition des Einschnürbeginns und liegt zu hoch."},
    {not_compared, "These points have no counterpart: {0}.",
     "Diese Punkte haben kein Gegenstück: {0}."},
    {less_evidence, "Test further specimens of {0} before the batch can be accepted.",
     "Weitere gültige Proben sind nötig bei {0}."},
    {batch_has_gaps, "The curve of the batch has a gap.",
     "Die Kurve der Charge hat eine Lücke."},
    {in_words, "{0}"},
    {widths_to_test, "To close the gap, test specimens with a shaft width of {0}."},
    {no_flat_sheet, "There is no flat-sheet curve, because the early stages are missing. Stage 1 is already above 30 % of the limit strain for {0}."},
    {methods_differ, "The other main methods differ from this curve in major strain: {0}. Differences of up to 0.05 are normal. For a larger difference, look at the specimens of that geometry."},
    {doubtful_sections, "Look at the cross sections of {0} in the report."},
    {steel_estimate, "The limit in plane strain is {1}; Keeler and Brazier's rule for steel gives {2}."},
});
// clang-format on
static_assert(kWordings.size() == steel_estimate + 1);

}  // namespace

std::string words_of(const forming::Notice& notice, const Language& say) {
  const Wording& wording = *std::ranges::find(kWordings, notice.kind, &Wording::kind);
  return fmt::format(fmt::runtime(say(wording.english, wording.german)), notice.names, say.figure(notice.value),
                     say.figure(notice.other));
}

std::string words_of(const forming::Comparison& comparison, const Language& say) {
  const std::array verdicts{say("The batch is accepted", "Die Charge ist angenommen"),
                            say("The batch is undecided", "Über die Charge ist nicht entschieden"),
                            say("The batch is rejected", "Die Charge ist abgelehnt")};
  std::string words = text("{}.", verdicts.at(static_cast<std::size_t>(comparison.verdict)));
  const auto name_geometries = [&](forming::Verdict verdict, const char* heading) {
    std::vector<std::string> names;
    for (const forming::Difference& difference : comparison.differences) {
      if (difference.verdict == verdict && !std::isnan(difference.other)) names.push_back(difference.geometry);
    }
    if (!names.empty()) words += text(" {} {}.", heading, forming::listed(names));
  };
  name_geometries(forming::Verdict::rejected, say("Below the reference by more than the tolerance:",
                                                  "Um mehr als die Toleranz unter der Referenz:"));
  name_geometries(forming::Verdict::undecided, say("Undecided because of scatter or too few specimens:",
                                                   "Wegen Streuung oder zu weniger Proben nicht entschieden:"));
  for (const forming::Notice& obstacle : comparison.obstacles) words += ' ' + words_of(obstacle, say);
  words += text(" {}: \"{}\". {}: {}.", say("Reference", "Referenz"), display_name(comparison.file),
                say("Tolerance in major strain", "Toleranz in φ1"), say.shortest(comparison.tolerance));
  if (!comparison.method.empty())
    words += text(" {}: {}.", say("Method", "Methode"), style_of(comparison.method).title(say));
  return words;
}

std::string lower_curve_words(const forming::CurveSet& set, const forming::ToleranceBound& bound,
                              const Language& say) {
  if (set.lower.empty()) return {};
  return fmt::format(
      fmt::runtime(say("With {1} % confidence, {0} % of specimens neck above the lower curve. The lower curve "
                       "assumes a normal distribution with the pooled standard deviation of the repeats, {2}. A "
                       "geometry that scatters more keeps its own standard deviation.",
                       "Mit {1} % Vertrauen liegen {0} % der Proben über der unteren Kurve. Diese Kurve setzt eine "
                       "Normalverteilung mit der gepoolten Standardabweichung der Wiederholversuche voraus, {2}. "
                       "Hat eine Geometrie eine größere Standardabweichung, so gilt diese für sie.")),
      say.shortest(100 * bound.share), say.shortest(100 * bound.confidence),
      say.figure(forming::Scatter(set.points).pooled()));
}

const char* flat_sheet_words(const Language& say) {
  return say(
      "The flat-sheet curve is Neckline's own correction for the curvature of the punch and for the biaxial start "
      "of the strain path. It is not measured, and contact pressure is not corrected.",
      "Die Kurve für ebenes Blech ist Necklines eigene Korrektur für die Krümmung des Stempels und den "
      "zweiachsigen Beginn des Dehnpfads. Sie ist nicht gemessen, und der Kontaktdruck ist nicht korrigiert.");
}

std::string meaning_of(const std::string& method, const Language& say) {
  if (method != forming::kNetwork && method != forming::kRateRatio)
    return say("A limit strain is the strain at the onset of local necking, as this method defines it.",
               "Ein Grenzwert ist der Umformgrad zu Beginn der örtlichen Einschnürung nach der Definition dieser "
               "Methode.");
  return say(
      "A limit strain is the strain in the neck at the onset. The onset is when the sheet beside the neck thins at "
      "less than a third of the rate in the neck, or when the depth of the neck reaches 6 % of the thickness, "
      "whichever comes first.",
      "Ein Grenzwert ist der Umformgrad in der Einschnürung, sobald das Blech daneben mit weniger als einem "
      "Drittel ihrer Rate ausdünnt oder sobald ihre Tiefe 6 % der Blechdicke erreicht.");
}

}  // namespace neckline::report
