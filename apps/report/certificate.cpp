#include <algorithm>

#include "apps/report/campaign_diagram.h"
#include "apps/report/certificate_specimens.h"
#include "apps/report/notice_words.h"
#include "apps/report/page.h"
#include "apps/report/parts.h"
#include "apps/report/summary_tables.h"
#include "engine/base/text.h"
#include "io/cryptography.h"
#include "io/digest.h"

namespace neckline::report {
namespace {

/// The digest of the lines "DIGEST  NAME" of the evaluated specimens, sorted by name as bytes.
std::string digest_of_inputs(const Results& results) {
  std::map<std::string, std::string> digests;
  for (const forming::SpecimenResult& result : results) {
    if (!result.sha256.empty()) digests[result.entry.name] = result.sha256;
  }
  return io::digest_of_listing(digests);
}

class Certificate {
 public:
  Certificate(const Results& results, const Context& context)
      : results_(results),
        context_(context),
        given_(context.settings.certificate),
        say_{given_.language == "de"},
        sheet_(first_evaluated(results) != nullptr ? *first_evaluated(results) : results.front()),
        chosen_(context.summary.certified()),
        beside_(context.summary.of(chosen_.method == forming::kIso ? default_method(results) : forming::kIso)) {
    if (beside_ != nullptr && (beside_->method == chosen_.method || beside_->points.empty())) beside_ = nullptr;
  }

  [[nodiscard]] std::string markup() const {
    std::vector<std::string> methods{chosen_.method};
    std::vector<const forming::CurveSet*> others;
    if (beside_ != nullptr) methods.push_back(others.emplace_back(beside_)->method);
    const std::string diagram = campaign_diagram(context_.summary, chosen_, others, say_).svg();
    return element(
        text(R"(main lang="{}")", say_("en", "de")),
        element("section", letterhead() + facts() + element("figure", diagram) + findings() +
                               curve_table(chosen_, say_, beside_).html() +
                               element(R"(p class="soft")",
                                       lower_curve_words(chosen_, context_.summary.record.tolerance_bound, say_))) +
            element("section", running_head() + element("h2", say_("Specimens", "Proben")) +
                                   specimens_table(results_, context_, methods, say_) + comparison() + notices() +
                                   basis() + signatures()));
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
    const std::string simulated = say_("Simulated data. No real sheet was tested.",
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
    // A plain number gets its unit, and its decimal mark.
    const auto quantity = [&](const std::optional<std::string>& value, const char* unit) {
      std::string words = value.value_or("");
      if (words.empty() || words.find_first_not_of("-0123456789.") != std::string::npos) return words;
      if (say_.german) std::ranges::replace(words, '.', ',');
      return words + unit;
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
                      fact(say_("Rolling direction", "Walzrichtung"),
                           quantity(sheet_.settings.rolling_direction, "°")) +
                      fact("R<sub>p0.2</sub>", quantity(given_.yield_strength, " MPa")) +
                      fact("R<sub>m</sub>", quantity(given_.tensile_strength, " MPa")) +
                      fact(say_("Elongation", "Bruchdehnung"), quantity(given_.elongation, " %")) +
                      fact(say_("n value", "n-Wert"), quantity(given_.n_value, "")) +
                      fact(say_("r value", "r-Wert"), quantity(given_.r_value, ""))) +
            block(say_("Test", "Prüfung"),
                  fact(say_("Rig", "Prüfstand"), or_blank(given_.rig)) +
                      fact(say_("DIC system", "Messsystem"), or_blank(given_.dic_system)) +
                      fact(say_("Punch speed", "Stempelgeschw."),
                           measure(settings.punch_speed_mm_s.value_or(NAN), "mm/s")) +
                      fact(say_("Lubricant", "Schmierung"), settings.lubricant) +
                      fact(say_("Punch diameter", "Stempeldurchm."), quantity(given_.punch_diameter, " mm")) +
                      fact(say_("Temperature", "Temperatur"), quantity(given_.temperature, " °C"))));
  }

  /// The main results and warnings, which a reader of the first page must not miss.
  [[nodiscard]] std::string findings() const {
    std::string markup = element(R"(div class="headline")", headline_table(chosen_, say_).html()), gaps;
    for (const forming::Notice& gap : chosen_.gaps()) gaps += words_of(gap, say_) + ' ';
    if (!gaps.empty())
      markup +=
          element(R"(p class="banner")",
                  escaped(gaps + say_("The curve may be too high there.", "Die Kurve kann dort zu hoch liegen.")));
    if (const auto& comparison = context_.summary.comparison)
      markup += element(R"(p class="banner")", escaped(words_of(*comparison, say_)));
    return markup + element(R"(p class="soft")", meaning_of(chosen_.method, say_));
  }

  [[nodiscard]] std::string comparison() const {
    const auto& comparison = context_.summary.comparison;
    if (!comparison || comparison->differences.empty()) return {};
    return element("h2", say_("Comparison with the reference", "Vergleich mit der Referenz")) +
           comparison_table(*comparison, say_).html();
  }

  [[nodiscard]] std::string notices() const {
    std::string items;
    for (const forming::Notice& notice : chosen_.notices) {
      if (notice.is_handed_over() && !notice.is_gap()) items += element("li", escaped(words_of(notice, say_)));
    }
    if (chosen_.method != forming::kIso && beside_ == nullptr)
      items += element("li", say_("There is no curve by the cross-section method.",
                                  "Es liegt keine Kurve nach der Schnittlinienmethode vor."));
    return (items.empty() ? "" : element("h2", say_("Notices", "Hinweise")) + element("ul", items)) +
           (given_.remarks ? element("h2", say_("Remarks", "Bemerkungen")) +
                                 element(R"(p class="typed")", escaped(*given_.remarks))
                           : "");
  }

  [[nodiscard]] std::string basis() const {
    std::string words = say_(
        "The results hold for the tested specimens only. Strains are those of the outer surface, unless stated "
        "otherwise. The cross-section method follows published descriptions of ISO 12004-2; no compliance with "
        "that standard is claimed.",
        "Die Ergebnisse gelten nur für die geprüften Proben. Soweit nicht anders angegeben, gelten die "
        "Umformgrade für die Außenfläche. "
        "Die Schnittlinienmethode folgt veröffentlichten Beschreibungen der ISO 12004-2; Konformität mit dieser "
        "Norm wird nicht erklärt.");
    if (!chosen_.flat_sheet.empty()) words += text(" {}", flat_sheet_words(say_));
    if (forming::method_named(chosen_.method).recipe != nullptr)
      words += say_(" Neckline's own networks were trained on simulated tests.",
                    " Die mitgelieferten Netze wurden mit simulierten Versuchen trainiert.");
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
    return element("footer", line(say_("Tested by", "Geprüft von"), context_.settings.operator_name) +
                                 line(say_("Approved by", "Freigegeben von"), given_.checked_by));
  }

  const Results& results_;
  const Context& context_;
  const io::CertificateSettings& given_;
  Language say_;
  /// The specimen from which the material's data is taken.
  const forming::SpecimenResult& sheet_;
  forming::CurveSet chosen_;
  /// `iso`, or the default method beside a certified `iso`. Null if that has no curve.
  const forming::CurveSet* beside_;
};

}  // namespace

std::string certificate_html(const Results& results, const Context& context) {
  return page_with(certificate_page(), Certificate(results, context).markup());
}

}  // namespace neckline::report
