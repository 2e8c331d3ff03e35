#include "apps/report/validation.h"

#include <algorithm>

#include "engine/base/text.h"
#include "stats/summary.h"

namespace neckline::report {
namespace {

using forming::kMostError;
using forming::Trial;
using forming::TruthScore;
using forming::View;

constexpr std::array kScoredViews{View::varied, View::stopped, View::reference, View::very_noisy};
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
      "| Method | Distance | Largest | Bias | Scatter | 2 u | Within 2 u | Depth | Missed | `invalid` | False "
      "necks "
      "|\n|---|---|---|---|---|---|---|---|---|---|---|\n";
  for (const std::string& method : methods) {
    const TruthScore score = truth_score(trials, method, view);
    table +=
        text("| `{}` | {} | {} | {} | {} | {} | {} | {} | {} | {} | {} |\n", method, figure(score.mean_distance),
             figure(score.largest), figure(score.bias, true), figure(score.scatter),
             figure(2 * score.mean_uncertainty), score.found > 0 ? text("{:.0f} %", 100 * score.covered) : "-",
             score.found > 0 ? text("{:.1f} %", score.depth_percent) : "-", score.missed, score.invalid,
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
      "How the true limit moves with its definition\n\n| Flanks, mm | Share of the core's rate | Depth | Mean "
      "change | "
      "Necks left |\n|---|---|---|---|---|\n";
  for (std::size_t rule = 0; rule < forming::kOtherRules.size(); ++rule) {
    std::vector<double> changes;
    for (const Trial& trial : trials) {
      const forming::TrueOnset& truth = trial.seen(View::reference).truth;
      if (truth.necked && truth.scored() && !std::isnan(trial.other_truths[rule]))
        changes.push_back(trial.other_truths[rule] - truth.major);
    }
    const auto [near, far, ratio, depth] = forming::kOtherRules[rule];
    table += text("| {} to {} | {:.2f} | {} % | {} | {} |\n", near, far, ratio, depth,
                  figure(stats::mean(changes), true), changes.size());
  }
  return table;
}

std::string live_table(const std::vector<Trial>& trials) {
  constexpr float kInTime = 0.03F;
  if (!trials.front().signal) return {};
  std::vector<float> delays, left_mm;
  int without_neck = 0, false_signals = 0;
  for (const Trial& trial : trials) {
    const forming::TrueOnset& truth = trial.seen(View::reference).truth;
    const Trial::Signal signal = trial.signal.value_or(Trial::Signal());
    if (truth.necked && truth.scored()) {
      delays.push_back(static_cast<float>(signal.delay));
      left_mm.push_back(static_cast<float>(signal.left_mm));
    }
    without_neck += truth.necked ? 0 : 1;
    false_signals += !truth.necked && !std::isnan(signal.delay) ? 1 : 0;
  }
  const auto by = [&](float latest) {
    return std::ranges::count_if(delays, [&](float delay) { return delay <= latest; });
  };
  return text(
      "\nThe live signal on the reference camera, in major strain after the true limit\n\n"
      "| Necks | Signalled | By {0} | Over {0} early | Median | Median travel left, mm | False signals |\n"
      "|---|---|---|---|---|---|---|\n| {1} | {2} | {3} | {4} | {5} | {6:.2f} | {7} of {8} |\n",
      kInTime, delays.size(), by(HUGE_VALF), by(kInTime), by(-kInTime), figure(stats::median(delays), true),
      stats::median(left_mm), false_signals, without_neck);
}

std::string history_table(const std::vector<Trial>& trials) {
  std::string table = text(
      "\nThe history of one point at the true core\n\n"
      "| Method | Necks | With a limit | Bias | Scatter | Over {} too high | Missed | False necks |\n"
      "|---|---|---|---|---|---|---|---|\n",
      kMostError);
  for (const auto& [method, any] : trials.front().history.answers) {
    const TruthScore score = history_score(trials, method);
    table += text("| `{}` | {} | {} | {} | {} | {} | {} | {} |\n", method, score.necks, score.found,
                  figure(score.bias, true), figure(score.scatter), score.too_high, score.missed, score.false_necks);
  }
  std::ptrdiff_t far = 0, necked = 0;
  for (const Trial& trial : trials) {
    far += std::ssize(trial.far_answers);
    necked += std::ranges::count(trial.far_answers, forming::Status::necked, &Trial::Answer::status);
  }
  return table + text("\n{} of {} points far from the neck get a limit.\n", necked, far);
}

const char* name_of(forming::Mishap mishap) { return forming::kMishapNames.at(static_cast<std::size_t>(mishap)); }

std::string mishap_table(const std::vector<Trial>& trials, const std::string& method) {
  const bool live = trials.front().signal.has_value();
  std::string table = text(
      "\nThe random camera with mishaps, by `{0}`, where the clean recording gives a necking or fracture limit\n\n"
      "| Mishap | Recordings | Still give a limit | Over {1} too high | Over {1} too low | Live signals | Live "
      "limit over {1} too high |\n"
      "|---|---|---|---|---|---|---|\n",
      method, kMostError);
  std::vector<std::string> rows(forming::kMishapNames.begin(), forming::kMishapNames.end());
  rows.insert(rows.end(), {"Pairs", "All"});
  for (const std::string& row : rows) {
    int count = 0, answered = 0, too_high = 0, too_low = 0, signals = 0, live_too_high = 0;
    for (const Trial& trial : trials) {
      for (const Trial::Damaged& damaged : trial.damaged) {
        const char* kind = damaged.mishaps.size() > 1 ? "Pairs" : name_of(damaged.mishaps.front());
        if (std::isnan(damaged.clean_number) || (row != "All" && row != kind)) continue;
        ++count;
        answered += std::isnan(damaged.number) ? 0 : 1;
        too_high += damaged.number - damaged.clean_number > kMostError ? 1 : 0;
        too_low += damaged.clean_number - damaged.number > kMostError ? 1 : 0;
        signals += std::isnan(damaged.live_number) ? 0 : 1;
        live_too_high += damaged.live_number - damaged.clean_number > kMostError ? 1 : 0;
      }
    }
    table += text("| {} | {} | {} | {} | {} | {} |\n", row, count, answered, too_high, too_low,
                  live ? text("{} | {}", signals, live_too_high) : "- | -");
  }
  return table;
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
          {"mean_uncertainty", rounded(score.mean_uncertainty)},
          {"missed", score.missed},
          {"invalid", score.invalid},
          {"false_necks", score.false_necks}};
}

std::string validation_tables(const std::vector<Trial>& trials, const std::vector<std::string>& methods) {
  return text("{} simulated specimens; major strain against the true onset\n\n", trials.size()) +
         accuracy_table(trials, methods, View::varied, "Random cameras") +
         accuracy_table(trials, methods, View::reference, "The reference camera") +
         accuracy_table(trials, methods, View::very_noisy, "5 µm of noise, at 10 to 100 Hz") +
         drift_table(trials, methods) + definition_table(trials) + mishap_table(trials, methods.front()) +
         live_table(trials) + history_table(trials);
}

std::string validation_json(const std::vector<Trial>& trials, const std::vector<std::string>& methods,
                            const Provenance& provenance) {
  Json json = output_json(io::Output::validation);
  json["provenance"] = provenance;
  for (const std::string& method : methods) {
    for (const View view : kScoredViews)
      json["methods"][method][name_of(view)] = json_of(truth_score(trials, method, view));
    for (const View view : kDriftViews)
      json["methods"][method]["drift"][name_of(view)] = rounded(drift(trials, method, view));
  }
  for (const Trial& trial : trials) {
    Json specimen{{"name", trial.name}, {"simulation", trial.simulation}};
    if (trial.signal)
      specimen["signal"] = {{"delay", rounded(trial.signal->delay)}, {"left_mm", rounded(trial.signal->left_mm)}};
    for (std::size_t view = 0; view < trial.views.size(); ++view)
      specimen["views"][forming::kViewNames.at(view)] = json_of(trial.views[view]);
    specimen["history"] = json_of(trial.history);
    for (const auto& [mishaps, number, clean_number, reason, live_number] : trial.damaged) {
      specimen["mishaps"].push_back({{"kind", name_of(mishaps.front())},
                                     {"second_kind", mishaps.size() > 1 ? Json(name_of(mishaps.back())) : Json()},
                                     {"live_major", rounded(live_number)},
                                     {"major", rounded(number)},
                                     {"clean_major", rounded(clean_number)},
                                     {"reason", reason}});
    }
    json["specimens"].push_back(std::move(specimen));
  }
  return json_text(json);
}

}  // namespace neckline::report
