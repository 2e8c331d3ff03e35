#include "forming/methods/catalogue.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/methods/classical/correlation.h"
#include "forming/methods/classical/flat_valley.h"
#include "forming/methods/classical/height_difference.h"
#include "forming/methods/classical/hog_svm.h"
#include "forming/methods/classical/iso.h"
#include "forming/methods/classical/line_fit.h"
#include "forming/methods/classical/rate_ratio.h"
#include "forming/methods/classical/two_zone.h"
#include "forming/methods/history_verdict.h"
#include "forming/methods/neck_verdict.h"
#include "forming/methods/network/network.h"
#include "forming/methods/paper/paper.h"

namespace neckline::forming {
namespace {

/// What each warning about the recording adds to the uncertainty.
double doubt_about(const Specimen& specimen) {
  constexpr double kPerWarning = 0.006;
  return kPerWarning * std::sqrt(specimen.quality.warnings.size());
}

Onset widened(Onset onset, double doubt) {
  onset.uncertainty = std::hypot(onset.uncertainty, doubt);
  return onset;
}

/// `method(test, window)`, if there is a neck to date.
template <class Test, class Method>
Onset dated(const Test& test, const Method& method, double window) {
  if (std::optional<Onset> refusal = refuse_without_neck(test)) return *std::move(refusal);
  return with_window_uncertainty([&](double scale) { return method(test, scale * window); });
}

template <class Test>
Onset by_line_fit(const Test& test) {
  return dated(test, [](const Test& same, double window_mm) { return line_fit(same, window_mm); }, kWindowMm);
}

template <class Test>
Onset by_correlation(const Test& test) {
  return dated(
      test, [](const Test& same, double window_mm) { return correlation(same, same.core_path, window_mm); },
      kWindowMm);
}

Onset by_rate_ratio(const Specimen& specimen) {
  return with_window_uncertainty([&](double scale) { return rate_ratio(specimen, scale * kRatioHalfSpan); });
}

Onset by_iso(const Specimen& specimen) {
  const std::optional<Onset> refusal = refuse_without_neck(specimen);
  return refusal ? *refusal : iso(specimen);
}

template <Onset (*Date)(const Specimen&, double), const double& Window>
Onset by_window(const Specimen& specimen) {
  return dated(specimen, Date, Window);
}

template <Onset (*Answer)(const Specimen&)>
Draft classical(const Specimen& specimen, const Models& /*models*/, Random /*random*/) {
  return {widened(Answer(specimen), doubt_about(specimen))};
}

Draft by_network(const Specimen& specimen, const Models& models, Random /*random*/) {
  return {widened(network_onset(specimen, *models.network), doubt_about(specimen))};
}

Draft by_paper(const Specimen& specimen, const Models& models, Random random) {
  PaperTrack track = track_paper(specimen, *models.paper, random);
  track.doubt = doubt_about(specimen);
  return {.kept = std::move(track)};
}

void finish_paper(std::span<Draft> drafts) {
  std::vector<PaperTrack> tracks;
  for (Draft& draft : drafts) tracks.push_back(std::any_cast<PaperTrack>(std::move(draft.kept)));
  cluster_paper(tracks);
  for (std::size_t i = 0; i < drafts.size(); ++i)
    drafts[i].onset = widened(std::move(tracks[i].onset), tracks[i].doubt);
}

constexpr std::array kMethods{
    Method{.name = kNetwork, .on_field = by_network, .recipe = &kRateRecipe, .main = true},
    Method{
        .name = kPaper, .on_field = by_paper, .finish = finish_paper, .recipe = &kDifferenceRecipe, .main = true},
    Method{.name = kLineFit, .on_field = classical<by_line_fit>, .on_history = by_line_fit, .main = true},
    Method{.name = kRateRatio, .on_field = classical<by_rate_ratio>},
    Method{.name = kIso, .on_field = classical<by_iso>, .dates_onset = false, .main = true},
    Method{.name = "correlation", .on_field = classical<by_correlation>, .on_history = by_correlation},
    Method{.name = "height_difference", .on_field = classical<by_window<height_difference, kWindowMm>>},
    Method{.name = "two_zone", .on_field = classical<by_window<two_zone, kWindowMm>>},
    Method{.name = "flat_valley", .on_field = classical<by_window<flat_valley, kValleyHalfWidthMm>>},
    Method{.name = "hog_svm", .on_field = classical<by_window<hog_svm, kHogWindowMm>>}};

}  // namespace

std::span<const Method> all_methods() { return kMethods; }

const Method& method_named(std::string_view name) {
  std::string known;
  for (const Method& method : kMethods) {
    if (method.name == name) return method;
    known += text(" {}", method.name);
  }
  throw UsageError(text("\"{}\" is not one of the methods:{}", name, known));
}

std::vector<std::string> method_names() {
  std::vector<std::string> names(kMethods.size());
  std::ranges::transform(kMethods, names.begin(), &Method::name);
  return names;
}

std::vector<std::string> chosen_methods(const std::vector<std::string>& wanted) {
  for (const std::string& name : wanted) method_named(name);
  std::vector<std::string> names = method_names();
  std::erase_if(names,
                [&](const std::string& name) { return !wanted.empty() && std::ranges::count(wanted, name) == 0; });
  return names;
}

}  // namespace neckline::forming
