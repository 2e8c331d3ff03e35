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
#include "forming/methods/classical/rate_rise.h"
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

/// Checks a published method's answer for a cracked specimen against Neckline's rule.
struct SecondOpinion {
  explicit SecondOpinion(const Specimen& specimen)
      : refusal(refuse_without_neck(specimen)), last(limit_at(specimen.core_path, specimen.last())) {}

  /// Returns the method's answer, but never above the last strain. If there is none, the rule gives the reason.
  [[nodiscard]] Onset on(Onset onset) const {
    if (onset.status != Status::necked) {
      if (!refusal || refusal->status != Status::no_neck) return onset;
      onset.status = Status::no_neck;
      onset.reason = refusal->reason;
      return onset;
    }
    if (onset.limit.major > last.major) onset.limit = last;
    for (auto& [name, limit] : onset.other_limits) limit = limit.major > last.major ? last : limit;
    if (refusal) onset.doubts.emplace_back(kRuleSeesNoNeck);
    return onset;
  }

  std::optional<Onset> refusal;
  Limit last;
};

/// The published methods assume that there is a neck. That is their definition for a test that ran to the crack.
/// But lines and parabolas also fit a test that was stopped early, so the rule decides there.
template <Onset (*Answer)(const Specimen&)>
Onset as_published(const Specimen& specimen) {
  const SecondOpinion opinion(specimen);
  return opinion.refusal && !specimen.ending.cracked ? *opinion.refusal : opinion.on(Answer(specimen));
}

template <class Test>
Onset by_line_fit(const Test& test) {
  return with_window_uncertainty([&](double scale) { return line_fit(test, scale * kWindowMm); });
}

template <class Test>
Onset by_correlation(const Test& test) {
  return with_window_uncertainty(
      [&](double scale) { return correlation(test, test.core_path, scale * kWindowMm); });
}

template <class Test>
Onset by_rate_rise(const Test& test) {
  return with_window_uncertainty([&](double scale) { return rate_rise(test, test.core_path, scale); });
}

template <class Test, Onset (*Answer)(const Test&)>
Onset if_necked(const Test& test) {
  const std::optional<Onset> refusal = refuse_without_neck(test);
  return refusal ? *refusal : Answer(test);
}

Onset by_rate_ratio(const Specimen& specimen) {
  return with_window_uncertainty([&](double scale) { return rate_ratio(specimen, scale * kRatioHalfSpan); });
}

template <Onset (*Date)(const Specimen&, double), const double& Window>
Onset by_window(const Specimen& specimen) {
  if (std::optional<Onset> refusal = refuse_without_neck(specimen)) return *std::move(refusal);
  return with_window_uncertainty([&](double scale) { return Date(specimen, scale * Window); });
}

template <Onset (*Answer)(const Specimen&)>
PendingOnset classical(const Specimen& specimen, const Models& /*models*/, Random /*random*/) {
  return {widened(Answer(specimen), doubt_about(specimen))};
}

PendingOnset by_network(const Specimen& specimen, const Models& models, Random /*random*/) {
  return {widened(network_onset(specimen, *models.network), doubt_about(specimen))};
}

/// What `paper` keeps of a specimen until the others of its geometry are there.
struct PendingPaper {
  PaperTrack track;
  SecondOpinion opinion;
  double doubt;
};

PendingOnset by_paper(const Specimen& specimen, const Models& models, Random random) {
  const SecondOpinion opinion(specimen);
  return {.kept = PendingPaper{opinion.refusal && !specimen.ending.cracked
                                   ? PaperTrack{.onset = *opinion.refusal}
                                   : track_paper(specimen, *models.paper, random),
                               opinion, doubt_about(specimen)}};
}

void finish_paper(std::span<PendingOnset> pending) {
  std::vector<PaperTrack> tracks;
  for (PendingOnset& answer : pending) tracks.push_back(std::move(std::any_cast<PendingPaper&>(answer.kept).track));
  cluster_paper(tracks);
  for (std::size_t i = 0; i < pending.size(); ++i) {
    const auto& kept = std::any_cast<PendingPaper&>(pending[i].kept);
    pending[i].onset = widened(kept.opinion.on(std::move(tracks[i].onset)), kept.doubt);
  }
}

constexpr std::array kMethods{
    Method{.name = kNetwork, .on_field = by_network, .recipe = &kRateRecipe, .main = true},
    Method{
        .name = kPaper, .on_field = by_paper, .finish = finish_paper, .recipe = &kDifferenceRecipe, .main = true},
    Method{.name = kRateRise,
           .on_field = classical<if_necked<Specimen, by_rate_rise>>,
           .on_history = if_necked<NeckHistory, by_rate_rise>},
    Method{.name = kLineFit,
           .on_field = classical<as_published<by_line_fit>>,
           .on_history = if_necked<NeckHistory, by_line_fit>,
           .main = true},
    Method{.name = kRateRatio, .on_field = classical<by_rate_ratio>},
    Method{.name = kIso, .on_field = classical<as_published<iso>>, .finds_onset = false, .main = true},
    Method{.name = "correlation",
           .on_field = classical<as_published<by_correlation>>,
           .on_history = if_necked<NeckHistory, by_correlation>},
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
  // The first is the default.
  if (!wanted.empty())
    std::ranges::stable_partition(names, [&](const std::string& name) { return name == wanted.front(); });
  return names;
}

}  // namespace neckline::forming
