#include <algorithm>

#include "apps/report/certificate_specimens.h"
#include "apps/report/diagram.h"
#include "apps/report/markup.h"
#include "apps/report/method_styles.h"
#include "apps/report/page.h"
#include "apps/report/result_folder.h"
#include "forming/flc/gaps.h"
#include "io/base64.h"
#include "io/digest.h"

namespace neckline::report {
namespace {

/// The one that the settings ask for, if it was evaluated.
std::string certified_method(const Results& results, const io::CertificateSettings& given) {
  return given.method && results.front().methods.contains(*given.method) ? *given.method : default_method(results);
}

/// That of the lines "DIGEST  NAME" of the specimens that were evaluated, sorted by name as bytes.
std::string digest_of_inputs(const Results& results) {
  std::map<std::string, std::string> digests;
  for (const forming::SpecimenResult& result : results) {
    if (!result.sha256.empty()) digests[result.entry.name] = result.sha256;
  }
  std::string lines;
  for (const auto& [name, digest] : digests) lines += text("{}  {}\n", digest, name);
  return io::digest_of_text(lines);
}

std::vector<std::string> unevaluated_names(const Context& context) {
  std::vector<std::string> names;
  names.reserve(context.settings.exclude.size());
  for (const auto& [name, reason] : context.settings.exclude) names.push_back(name);
  for (const forming::LeftOut& entry : context.left_out) {
    if (entry.missed) names.push_back(entry.name);
  }
  return names;
}

class Certificate {
 public:
  Certificate(const Results& results, const Context& context)
      : results_(results),
        context_(context),
        given_(context.settings.certificate),
        say_{given_.language == "de"},
        sheet_(first_evaluated(results) != nullptr ? *first_evaluated(results) : results.front()),
        chosen_(context.summary.of(certified_method(results, given_))),
        methods_{chosen_.method} {
    if (chosen_.method != forming::kIso && !limit_curve(results, forming::kIso).empty())
      methods_.emplace_back(forming::kIso);
  }

  [[nodiscard]] std::string markup() const {
    const std::string diagram =
        limit_diagram(results_, chosen_, {methods_.begin() + 1, methods_.end()}, context_.settings, say_);
    return element(
        text(R"(main lang="{}")", say_("en", "de")),
        element("section", letterhead() + facts() + element("figure", diagram) + headline() + curve_table()) +
            element("section", running_head() + element("h2", say_("Specimens", "Proben")) +
                                   specimens_table(results_, context_, methods_, say_) + notices() + basis() +
                                   signatures()));
  }

 private:
  /// Nothing for a value that was not given.
  static std::string fact(const std::string& name, const std::optional<std::string>& value) {
    return value.value_or("").empty() ? "" : element("dt", name) + element("dd", escaped(value.value_or("")));
  }

  [[nodiscard]] const char* title() const {
    return say_("Forming limit curve: test certificate", "Grenzformänderungskurve: Prüfbericht");
  }

  [[nodiscard]] std::string letterhead() const {
    std::string logo;
    if (given_.logo)
      logo = text(R"(<img alt="" src="data:{};base64,{}">)", given_.logo_media_type(),
                  io::base64(io::read_bytes(given_.logo_file(), io::kMostLogoBytes)));
    const std::string simulated = say_("Simulated data. This is no test of a real sheet.",
                                       "Simulierte Daten. Dies ist keine Prüfung eines realen Blechs.");
    return element("header",
                   element("div", element("h1", title()) + element("p", escaped(given_.lab.value_or("")))) + logo) +
           (sheet_.simulated ? element(R"(p class="banner")", simulated) : "");
  }

  [[nodiscard]] std::string running_head() const {
    return element(
        R"(p class="running")",
        element("span", title()) + element("span", escaped(given_.report_number.value_or(sheet_.material))));
  }

  [[nodiscard]] std::string facts() const {
    const io::Settings& settings = context_.settings;
    const auto measure = [&](double value, const char* unit) {
      return std::isnan(value) ? "" : text("{} {}", say_.shortest(value), unit);
    };
    const auto block = [](const char* heading, const std::string& entries) {
      return element("div", element("h3", heading) + element("dl", entries));
    };
    // These are filled in by pen if they were not given.
    const auto or_blank = [](const std::optional<std::string>& value) { return value.value_or(" "); };
    return element(
        R"(div class="facts")",
        block(say_("Order", "Auftrag"),
              fact(say_("Customer", "Auftraggeber"), or_blank(given_.customer)) +
                  fact(say_("Report no.", "Bericht-Nr."), or_blank(given_.report_number)) +
                  fact(say_("Date", "Datum"), or_blank(given_.date))) +
            block(say_("Sheet", "Blech"),
                  fact(say_("Material", "Werkstoff"), sheet_.material) +
                      fact(say_("Thickness", "Dicke"), measure(sheet_.thickness_mm, "mm")) +
                      fact(say_("Batch", "Charge"), settings.batch) +
                      fact(say_("Rolling direction", "Walzrichtung"), sheet_.settings.rolling_direction)) +
            block(say_("Test", "Prüfung"), fact(say_("Rig", "Prüfstand"), or_blank(given_.rig)) +
                                               fact(say_("DIC system", "Messsystem"), or_blank(given_.dic_system)) +
                                               fact(say_("Punch speed", "Stempelgeschw."),
                                                    measure(settings.punch_speed_mm_s.value_or(NAN), "mm/s")) +
                                               fact(say_("Lubricant", "Schmierung"), settings.lubricant)));
  }

  [[nodiscard]] std::string headline() const {
    const forming::Curve& means = chosen_.means;
    const auto entry = [](const char* name, const std::string& value) { return element("div", fact(name, value)); };
    const std::string lowest =
        means.empty() ? "–" : text("{} ({})", say_.figure(lowest_point(means).major), lowest_point(means).geometry);
    return element(
        R"(dl class="headline")",
        entry(say_("Method", "Methode"), style_of(chosen_.method).title(say_)) +
            entry(say_("Lowest point", "Tiefster Punkt"), lowest) +
            entry("FLC<sub>0</sub>", say_.figure(major_at(means, 0))) +
            entry(say_("Specimens in the curve", "Proben in der Kurve"), std::to_string(specimens_in(means))));
  }

  [[nodiscard]] std::string curve_table() const {
    struct Column {
      std::string heading;
      forming::Curve curve;
      double forming::CurvePoint::* value = &forming::CurvePoint::major;
    };
    const forming::Curve iso = methods_.size() > 1 ? limit_curve(results_, forming::kIso) : forming::Curve();
    std::vector<Column> columns{
        {say_("Major", "Haupt"), chosen_.means},
        {say_("Minor", "Neben"), chosen_.means, &forming::CurvePoint::minor},
        {say_("Deviation", "Standardabw."), chosen_.means, &forming::CurvePoint::major_deviation},
        {say_("Lower curve", "Untere Kurve"), chosen_.lower},
        {say_("Mid-surface, major", "Mittelfläche, Haupt"), chosen_.mid_surface},
        {say_("Minor", "Neben"), chosen_.mid_surface, &forming::CurvePoint::minor},
        {say_("Cross sections, major", "Schnittlinien, Haupt"), iso},
        {say_("Minor", "Neben"), iso, &forming::CurvePoint::minor}};
    std::erase_if(columns, [](const Column& column) { return column.curve.empty(); });
    std::vector<std::string> cells{say_("Geometry", "Geometrie"), say_("Specimens", "Proben")};
    for (const Column& column : columns) cells.push_back(column.heading);
    std::string rows = table_row(cells, "th");
    for (const forming::CurvePoint& point : chosen_.means) {
      cells = {point.geometry, std::to_string(point.specimens)};
      for (const Column& column : columns) {
        const forming::CurvePoint* same = point_of(column.curve, point.geometry);
        cells.push_back(say_.figure(same != nullptr ? same->*column.value : NAN));
      }
      rows += table_row(cells);
    }
    return element("table", rows);
  }

  [[nodiscard]] std::string verdict() const {
    if (!context_.reference) return {};
    const forming::Comparison comparison = *context_.summary.comparison;
    const std::array words{say_("accepted", "angenommen"), say_("undecided", "unentschieden"),
                           say_("rejected", "abgelehnt")};
    // A customer need not see the lab's folders.
    io::Path file = forming::named_path(context_.reference->file);
    if (file.filename() == kResultFile) file = file.parent_path();
    return text("{} {}{}; {} {}: {}.", say_("Against", "Gegenüber"), file.filename().string(),
                comparison.method.empty() ? "" : text("; {}", style_of(comparison.method).title(say_)),
                say_("tolerance", "Toleranz"), say_.shortest(comparison.tolerance),
                words.at(static_cast<std::size_t>(comparison.verdict)));
  }

  [[nodiscard]] std::string notices() const {
    const forming::Gaps gaps(chosen_.means, tested_geometries(results_, unevaluated_names(context_)));
    std::string items;
    const auto add = [&](bool holds, const std::string& words) {
      items += holds ? element("li", escaped(words)) : "";
    };
    add(given_.method.value_or(chosen_.method) != chosen_.method,
        say_("The method that was asked for was not evaluated.", "Die verlangte Methode wurde nicht ausgewertet."));
    add(std::ssize(chosen_.means) < forming::kLeastGeometries,
        text("{} {} {}.", say_("The curve has fewer than", "Die Kurve hat weniger als"), forming::kLeastGeometries,
             say_("geometries", "Geometrien")));
    add(!gaps.without_limit.empty(), text("{} {}.", say_("No necking limit for", "Keine Einschnürgrenze für"),
                                          forming::listed(gaps.without_limit)));
    add(!gaps.few_repeats.empty(),
        text("{} {} {} {}.", say_("Fewer than", "Weniger als"), forming::kLeastRepeats,
             say_("valid specimens for", "gültige Proben für"), forming::listed(gaps.few_repeats)));
    add(gaps.far_from_minimum, say_("No point lies near plane strain, where the curve has its minimum.",
                                    "Kein Punkt liegt nahe der ebenen Dehnung, wo die Kurve ihr Minimum hat."));
    add(gaps.lowest_at_an_end && !gaps.far_from_minimum,
        say_("The lowest point is an end of the curve, so the minimum may be lower.",
             "Der tiefste Punkt ist ein Ende der Kurve; das Minimum kann tiefer liegen."));
    add(methods_.back() != forming::kIso,
        sheet_.has_field ? say_("There is no curve by the cross-section method.",
                                "Es liegt keine Kurve nach der Schnittlinienmethode vor.")
                         : say_("The recordings hold one point each, so there are no cross sections.",
                                "Die Aufzeichnungen enthalten je einen Punkt; Schnittlinien gibt es daher nicht."));
    add(context_.reference.has_value(), verdict());
    return items.empty() ? "" : element("h2", say_("Notices", "Hinweise")) + element("ul", items);
  }

  [[nodiscard]] std::string basis() const {
    std::string words = say_(
        "The results hold for the tested specimens only. Strains are those of the outer surface unless marked. "
        "The cross-section method follows published descriptions of ISO 12004-2; no compliance with that standard "
        "is claimed.",
        "Die Ergebnisse gelten nur für die geprüften Proben. Die Umformgrade sind, wo nicht anders angegeben, die "
        "der Außenfläche. "
        "Die Schnittlinienmethode folgt veröffentlichten Beschreibungen der ISO 12004-2; Konformität mit dieser "
        "Norm wird nicht erklärt.");
    if (!chosen_.lower.empty())
      words += say_(
          " The stated share of specimens exceeds the lower curve, if they scatter normally.",
          " Der angegebene Anteil der Proben liegt über der unteren Kurve, sofern sie normalverteilt streuen.");
    if (forming::method_named(chosen_.method).recipe != nullptr)
      words += say_(" Neckline's own networks were trained on simulated tests.",
                    " Die mitgelieferten Netze wurden an simulierten Versuchen trainiert.");
    return element("h2", say_("Basis", "Grundlage")) + element("p", words) +
           element("p", text("{} Neckline {}. {}: {}", say_("Evaluated with", "Ausgewertet mit"), NECKLINE_VERSION,
                             say_("SHA-256 of the inputs", "SHA-256 der Eingangsdaten"),
                             element("code", digest_of_inputs(results_))));
  }

  [[nodiscard]] std::string signatures() const {
    const auto line = [&](const char* role, const std::optional<std::string>& name) {
      return element("span", text("{}{}<br>{}", role, name ? ": " + escaped(*name) : "",
                                  element("small", say_("Date, signature", "Datum, Unterschrift"))));
    };
    return element("footer", line(say_("Tested by", "Geprüft"), context_.settings.operator_name) +
                                 line(say_("Approved by", "Freigegeben"), given_.checked_by));
  }

  const Results& results_;
  const Context& context_;
  const io::CertificateSettings& given_;
  Language say_;
  /// Speaks for the material.
  const forming::SpecimenResult& sheet_;
  const forming::CurveSet& chosen_;
  /// The chosen one, and beside it `iso` if that has a curve.
  std::vector<std::string> methods_;
};

}  // namespace

std::string certificate_html(const Results& results, const Context& context) {
  return page_with(certificate_page(), Certificate(results, context).markup());
}

}  // namespace neckline::report
