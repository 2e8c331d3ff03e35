#pragma once

// Campaigns drawn at random, with all that can happen to a specimen. Nothing is simulated or evaluated.

#include "engine/base/random.h"
#include "engine/base/text.h"
#include "forming/flc/evaluation.h"

namespace neckline::testing {

class GeneratedCampaign {
 public:
  explicit GeneratedCampaign(Random random) : random_(random) {
    for (const auto& [width, ratio] : kShafts) {
      if (!random_.chance(0.7) && width != 30 && width != 130) continue;
      const int repeats = 1 + random_.below(3);
      const int points = random_.chance(0.1) ? 3 : 1;
      for (int repeat = 1; repeat <= repeats; ++repeat) add_test(width, ratio, repeat, points);
    }
    io::Settings& settings = campaign.settings;
    settings.mid_surface = random_.chance(0.3);
    settings.flat_sheet = random_.chance(0.3);
    if (random_.chance(0.3)) settings.lower_share = 0.75;
    if (random_.chance(0.3)) settings.steel_n = 0.2;
    if (random_.chance(0.3)) settings.certificate.method = random_.chance(0.7) ? forming::kLineFit : forming::kIso;
    if (random_.chance(0.3)) settings.exclude["S055-1"] = "scratched";
  }

  /// A further specimen, which failed off the apex and well below the others.
  void add_neck_below() {
    const auto [width, ratio] = kShafts.at(random_.below(kShafts.size()));
    results.push_back(specimen(text("S{:03}-{}", width, 10 + results.size()), ratio + random_.uniform(-0.1, 0.1),
                               limit_for(ratio) * random_.uniform(0.6, 0.9)));
    leave_out(forming::Exclusion::off_the_apex);
  }

  std::vector<forming::SpecimenResult> results;
  forming::Campaign campaign;

 private:
  static constexpr auto kShafts = std::to_array<std::pair<int, double>>(
      {{20, -0.55}, {30, -0.4}, {70, -0.2}, {90, -0.03}, {105, 0.13}, {130, 0.3}, {145, 0.6}, {200, 0.95}});

  [[nodiscard]] double limit_for(double ratio) const {
    return ratio < 0 ? lowest_ / (1 + steepness_ * ratio) : lowest_ * (1 + 0.5 * std::min(ratio, 0.6));
  }

  [[nodiscard]] forming::SpecimenResult specimen(const std::string& name, double ratio, double limit) const {
    constexpr int kStages = 12, kOnset = 10;
    forming::SpecimenResult result{.entry = {.name = name, .geometry = name.substr(0, 4)},
                                   .material = "DP 800",
                                   .simulated = true,
                                   .stages = kStages + 1,
                                   .ending = {.last_valid_stage = kStages - 1, .cracked = true},
                                   .thickness_mm = 1.5};
    if (curved_) result.curvature = {0.0196, 0.0188};
    for (int stage = 0; stage < kStages; ++stage) {
      const double major = limit * (late_ && stage > 0 ? 0.5 + 0.5 * stage / kOnset : 1.0 * stage / kOnset);
      result.time_s.push_back(stage / 3.0);
      result.core_path.major.push_back(major);
      result.core_path.minor.push_back(ratio * major + std::min(major, start_));
    }
    for (const auto& [method, stage] : {std::pair{forming::kNetwork, 10.0}, {forming::kLineFit, 10.4}})
      result.methods[method] = {
          .status = forming::Status::necked, .limit = limit_at(result.core_path, stage), .uncertainty = 0.01};
    return result;
  }

  void leave_out(forming::Exclusion exclusion) {
    results.back().exclusion = exclusion;
    results.back().left_out = "some reason";
  }

  void add_test(int width, double ratio, int repeat, int points) {
    const double limit = limit_for(ratio) * (1 + scatter_ * random_.normal());
    ratio += 0.02 * random_.normal();
    for (int point = 0; point < points; ++point) {
      const std::string name = text("S{:03}-{}{}", width, repeat, points > 1 ? text("s{}", point) : "");
      results.push_back(specimen(name, ratio, limit + 0.002 * random_.normal()));
      if (random_.chance(0.35)) have_a_mishap();
    }
  }

  void have_a_mishap() {
    forming::SpecimenResult& result = results.back();
    forming::Onset& onset = result.methods[forming::kNetwork];
    const std::array<std::function<void()>, 11> mishaps{
        [&] { leave_out(forming::Exclusion::at_the_edge); },
        [&] {
          results.push_back(result);
          results.back().entry.name += " - Copy";
          leave_out(forming::Exclusion::copy);
        },
        [&] {
          result = {.entry = result.entry,
                    .error = "cut short",
                    .methods = {{forming::kNetwork, {}}, {forming::kLineFit, {}}}};
        },
        [&] { onset = forming::Onset::invalid("glare"); },
        [&] { onset = forming::Onset::no_neck("it cracked first"); },
        [&] { onset.doubts = {random_.chance(0.5) ? forming::kRuleSeesNoNeck : "a short section"}; },
        [&] { result.flaws = {static_cast<forming::Flaw>(random_.below(forming::kFlawNames.size()))}; },
        [&] { result.ending.blind = true; },
        [&] { result.travel_refused = true; },
        [&] { result.set_by_hand = {"the last stage before the crack is 11"}; },
        [&] { add_neck_below(); }};
    mishaps.at(random_.below(mishaps.size()))();
  }

  Random random_;
  double lowest_ = random_.uniform(0.2, 0.35), steepness_ = random_.uniform(0.3, 1.1),
         start_ = random_.uniform(0, 0.04), scatter_ = random_.uniform(0.005, 0.05);
  bool curved_ = random_.chance(0.7), late_ = random_.chance(0.3);
};

}  // namespace neckline::testing
