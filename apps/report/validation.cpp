#include "apps/report/validation.h"

#include <algorithm>

#include "engine/base/text.h"
#include "stats/summary.h"

namespace neckline::report {
namespace {

using forming::Trial;
using forming::TruthScore;
using forming::View;

constexpr std::array kScoredViews{View::varied, View::stopped, View::reference};
constexpr std::array kDriftViews{View::repeated, View::noisy, View::slow, View::coarse};

const char* name_of(View view) { return forming::kViewNames.at(static_cast<std::size_t>(view)); }

std::string figure(double value, bool with_sign = false) {
  if (std::isnan(value)) return "-";
  return with_sign ? text("{:+.4f}", value) : text("{:.4f}", value);
}

std::string accuracy_table(const std::vector<Trial>& trials, const std::vector<std::string>& methods, View view,
                           const char* title) {
  const TruthScore any = truth_score(trials, methods.front(), view);
  std::string table =
      text("{}: {} necks, and {} specimens without one\n\n", title, any.necks, any.scored - any.necks);
  table +=
      "| Method | Distance | Largest | Bias | Scatter | Within 2 u | Missed | `invalid` | False necks "
      "|\n|---|---|---|---|---|---|---|---|---|\n";
  for (const std::string& method : methods) {
    const TruthScore score = truth_score(trials, method, view);
    table += text("| `{}` | {} | {} | {} | {} | {} | {} | {} | {} |\n", method, figure(score.mean_distance),
                  figure(score.largest), figure(score.bias, true), figure(score.scatter),
                  score.found > 0 ? text("{:.0f} %", 100 * score.covered) : "-", score.missed, score.invalid,
                  score.false_necks);
  }
  return table + '\n';
}

std::string drift_table(const std::vector<Trial>& trials, const std::vector<std::string>& methods) {
  std::string table =
      "Mean change from the reference camera, and necks seen in tests that were stopped before the onset\n\n"
      "| Method | Other noise | Noise tripled | 10 Hz | Spacing doubled | False necks when stopped "
      "|\n|---|---|---|---|---|---|\n";
  for (const std::string& method : methods) {
    table += text("| `{}` |", method);
    for (const View view : kDriftViews) table += text(" {} |", figure(drift(trials, method, view)));
    table += text(" {} |\n", truth_score(trials, method, View::stopped).false_necks);
  }
  return table + '\n';
}

std::string definition_table(const std::vector<Trial>& trials) {
  std::string table =
      "How the true limit moves with its definition\n\n| Thicknesses | Share of the core's rate | Mean change | "
      "Necks left |\n|---|---|---|---|\n";
  for (std::size_t rule = 0; rule < forming::kOtherRules.size(); ++rule) {
    std::vector<double> changes;
    for (const Trial& trial : trials) {
      const forming::TrueOnset& truth = trial.seen(View::reference).truth;
      if (truth.necked && truth.scored() && !std::isnan(trial.other_truths[rule]))
        changes.push_back(trial.other_truths[rule] - truth.major);
    }
    const auto [near, far, ratio] = forming::kOtherRules[rule];
    table +=
        text("| {} to {} | {} | {} | {} |\n", near, far, ratio, figure(stats::mean(changes), true), changes.size());
  }
  return table;
}

constexpr double kLateMm = 0.1, kEarlyMm = -0.5;

std::string delay_row(const char* title, const std::vector<float>& delays) {
  const auto count = [&](double from, double to) {
    return std::ranges::count_if(delays, [&](float delay) { return delay >= from && delay <= to; });
  };
  const float median = stats::median(delays);
  return text("| {} | {} | {} | {} | {} | {} | {} |\n", title, count(-HUGE_VAL, HUGE_VAL),
              count(-HUGE_VAL, kLateMm), count(-kLateMm, kLateMm), count(0, kLateMm), count(-HUGE_VAL, kEarlyMm),
              std::isnan(median) ? "-" : text("{:+.3f}", median));
}

std::string live_table(const std::vector<Trial>& trials) {
  if (!trials.front().signal_delay_mm) return {};
  std::vector<float> delays, local_delays;
  int without_neck = 0, false_signals = 0;
  for (const Trial& trial : trials) {
    const forming::TrueOnset& truth = trial.seen(View::reference).truth;
    const double delay = trial.signal_delay_mm.value_or(NAN);
    if (truth.necked && truth.scored()) {
      delays.push_back(static_cast<float>(delay));
      local_delays.push_back(static_cast<float>(trial.local_delay_mm));
    }
    without_neck += truth.necked ? 0 : 1;
    false_signals += !truth.necked && !std::isnan(delay) ? 1 : 0;
  }
  const std::string head = text(
      "\nThe live signal on the reference camera, in mm of travel after the true onset: {0} necks, "
      "and false signals in {1} of {2} specimens without one\n\n"
      "| Onset of | Signals | By {3} mm | Within {3} mm either way | 0 to {3} mm | Over {4} mm early | Median |\n"
      "|---|---|---|---|---|---|---|\n",
      delays.size(), false_signals, without_neck, kLateMm, -kEarlyMm);
  return head + delay_row("The core", delays) + delay_row("The place that signalled", local_delays);
}

Json json_of(const Trial::Seen& seen) {
  const forming::Camera& camera = seen.camera;
  Json json{{"camera",
             {{"spacing_mm", rounded(camera.spacing_mm)},
              {"facet", rounded(camera.facet)},
              {"noise_mm", rounded(camera.noise_mm)},
              {"outliers", rounded(camera.outliers)},
              {"frame_rate_hz", rounded(camera.frame_rate_hz)}}},
            {"truth",
             {{"necked", seen.truth.necked},
              {"scored", seen.truth.scored()},
              {"major", rounded(seen.truth.major)},
              {"lead_mm", rounded(seen.truth.lead_mm)}}}};
  for (const auto& [method, answer] : seen.answers) {
    json["methods"][method] = {{"status", name_of(answer.status)},
                               {"major", rounded(answer.major)},
                               {"uncertainty", rounded(answer.uncertainty)},
                               {"reason", answer.reason}};
  }
  return json;
}

}  // namespace

Json json_of(const TruthScore& score) {
  return {{"scored", score.scored},
          {"necks", score.necks},
          {"found", score.found},
          {"mean_distance", rounded(score.mean_distance)},
          {"largest", rounded(score.largest)},
          {"bias", rounded(score.bias)},
          {"scatter", rounded(score.scatter)},
          {"covered", rounded(score.covered)},
          {"missed", score.missed},
          {"invalid", score.invalid},
          {"false_necks", score.false_necks}};
}

std::string validation_tables(const std::vector<Trial>& trials, const std::vector<std::string>& methods) {
  return text("{} simulated specimens; major strain against the true onset\n\n", trials.size()) +
         accuracy_table(trials, methods, View::varied, "Random cameras") +
         accuracy_table(trials, methods, View::reference, "The reference camera") + drift_table(trials, methods) +
         definition_table(trials) + live_table(trials);
}

std::string validation_json(const std::vector<Trial>& trials, const std::vector<std::string>& methods,
                            const Provenance& provenance) {
  Json json{{"format", 1}, {"provenance", provenance}};
  for (const std::string& method : methods) {
    for (const View view : kScoredViews)
      json["methods"][method][name_of(view)] = json_of(truth_score(trials, method, view));
    for (const View view : kDriftViews)
      json["methods"][method]["drift"][name_of(view)] = rounded(drift(trials, method, view));
  }
  for (const Trial& trial : trials) {
    Json specimen{{"name", trial.name}, {"simulation", trial.simulation}};
    if (trial.signal_delay_mm) {
      specimen["signal_delay_mm"] = rounded(*trial.signal_delay_mm);
      specimen["local_delay_mm"] = rounded(trial.local_delay_mm);
    }
    for (std::size_t view = 0; view < trial.views.size(); ++view)
      specimen["views"][forming::kViewNames.at(view)] = json_of(trial.views[view]);
    json["specimens"].push_back(std::move(specimen));
  }
  return json_text(json);
}

}  // namespace neckline::report
