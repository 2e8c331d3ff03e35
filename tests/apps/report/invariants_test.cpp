// What must hold for every campaign, whatever has happened to its specimens.

#include <set>
#include <sstream>

#include "apps/report/cards.h"
#include "apps/report/json.h"
#include "apps/report/notice_words.h"
#include "apps/report/report.h"
#include "apps/report/stored_curve.h"
#include "tests/support/generated_campaign.h"
#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

using forming::allowed_at;
using forming::CampaignSummary;
using forming::Curve;
using report::CurveChoice;
using report::Design;

std::string all_digits_of(const Curve& curve) {
  std::string digits;
  for (const auto& [geometry, major, minor, deviation, confidence, uncertainty, specimens, cracked, ratio] : curve)
    digits += text("{} {} {} {} {} {} {} {} {}\n", geometry, major, minor, deviation, confidence, uncertainty,
                   specimens, cracked, ratio);
  return digits + '\n';
}

std::string all_digits_of(const CampaignSummary& summary) {
  std::string digits =
      summary.method + all_digits_of(summary.steel) + all_digits_of(summary.certified().flat_sheet);
  for (const forming::CurveSet& set : summary.sets) {
    for (const Curve* curve : {&set.means, &set.fractures, &set.points, &set.counted, &set.uncounted, &set.lower,
                               &set.flat_sheet, &set.mid_surface, &set.smooth})
      digits += all_digits_of(*curve);
    for (const auto& [kind, names, value, other, from, to] : set.notices)
      digits += text("{} {} {} {} {} {} {}\n", set.method, code_of(kind), names, value, other, from, to);
  }
  return digits;
}

/// The most by which `curve` allows more than `other`, as a solver reads them. NaN stays NaN.
double most_above(const Curve& curve, const Curve& other) {
  Curve places{{.minor = -0.8}, {.minor = 0.8}};
  for (const Curve* own : {&curve, &other}) places.insert(places.end(), own->begin(), own->end());
  double most = -HUGE_VAL;
  for (const forming::CurvePoint& place : places) {
    const double excess = allowed_at(curve, place.minor) - allowed_at(other, place.minor);
    if (std::isnan(excess)) return excess;
    most = std::max(most, excess);
  }
  return most;
}

class AnyCampaign : public ::testing::Test {
 protected:
  static report::Context context_of(const GeneratedCampaign& made,
                                    const std::optional<forming::Reference>& reference = {}) {
    return {.settings = made.campaign.settings,
            .summary = CampaignSummary(record_of(made.results, made.campaign), reference)};
  }

  [[nodiscard]] io::Path stored(const std::string& name, const GeneratedCampaign& made,
                                const std::optional<forming::Reference>& reference = {}) const {
    scratch_.write(name + ".json", report::json_text(result_json(made.results, context_of(made, reference))));
    return scratch_ / (name + ".json");
  }

  static CurveChoice any_choice(Random& random) {
    CurveChoice choice{.surface = static_cast<forming::Surface>(random.below(3)), .accept_gaps = true};
    if (random.chance(0.3)) choice.lower.emplace();
    if (random.chance(0.2)) choice.fractures = "omit";
    if (random.chance(0.3)) choice.options.margin = 0.02;
    if (random.chance(0.2)) choice.options.extend_left = random.uniform(-0.6, 0.05);
    if (random.chance(0.2)) choice.options.extend_right = random.uniform(0, 0.6);
    // Smoothing takes long.
    choice.options.smooth = random.chance(0.02);
    return choice;
  }

  /// Nothing if it is refused, which allows no strain at all.
  static std::optional<Design> design_or_none(const io::Path& path, const CurveChoice& choice,
                                              bool safest = false) {
    try {
      return safest ? report::safest_design(path, choice) : design_of(path, choice);
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  Scratch scratch_;
};

TEST_F(AnyCampaign, TellsTheSameStoryInEveryOutput) {
  std::set<forming::Notice::Kind> seen;
  for (int trial = 0; trial < 150; ++trial) {
    SCOPED_TRACE(trial);
    const GeneratedCampaign made(Random(35).fork(trial)), other(Random(36).fork(trial));
    const forming::Reference reference = report::read_reference(stored("other", other), {});
    const report::Context context = context_of(made, reference);
    const report::StoredResult result(stored("own", made, reference));
    ASSERT_EQ(all_digits_of(CampaignSummary(result.record)), all_digits_of(context.summary));

    const forming::CurveSet certified = context.summary.certified();
    if (certified.points.size() < 2) continue;
    EXPECT_EQ(design_or_none(result.file, {}).has_value(), certified.gaps().empty());
    const Design design = design_of(result.file, CurveChoice{.accept_gaps = true});
    EXPECT_EQ(all_digits_of(design.measured), all_digits_of(certified.points));
    const std::string certificate = certificate_html(made.results, context), card = forming::listed(design.remarks);
    EXPECT_THAT(card, ::testing::HasSubstr(report::words_of(
                          context.summary.comparison.value_or(forming::Comparison()), report::kPlain)));
    for (const forming::Notice& notice : certified.notices) {
      EXPECT_EQ(card.find(words_of(notice, report::kPlain)) != std::string::npos,
                certificate.find(report::escaped(report::words_of(notice))) != std::string::npos)
          << code_of(notice.kind);
      seen.insert(notice.kind);
    }
  }
  using enum forming::Notice::Kind;
  EXPECT_THAT(seen, ::testing::IsSupersetOf({hidden_dip, neck_below, cut_short, other_windows, by_hand, cracked,
                                             without_limit, points_of_one_test, method_missing, no_mid_surface,
                                             rule_sees_no_neck}));
}

TEST_F(AnyCampaign, GetsNoHigherCardFromMoreDoubt) {
  // Two points that would be printed alike become one.
  constexpr double kMerging = 1e-4;
  std::map<std::string, int> lowered;
  for (int trial = 0; trial < 400; ++trial) {
    Random random = Random(37).fork(trial);
    GeneratedCampaign made(random.fork(1));
    const CurveChoice choice = any_choice(random);
    const bool safest = random.chance(0.3);
    const io::Path file = stored("own", made);
    const std::optional<Design> before = design_or_none(file, choice, safest);
    if (!before) continue;
    const auto expect_no_higher = [&](const char* doubt, const Curve& after) {
      if (after.empty()) return;
      EXPECT_LE(most_above(after, before->points), kMerging) << doubt << " in trial " << trial;
      lowered[doubt] += most_above(before->points, after) > 0.001 ? 1 : 0;
    };
    const auto points_of = [&](const io::Path& path, const CurveChoice& changed) {
      return design_or_none(path, changed, safest).value_or(Design()).points;
    };
    CurveChoice lower = choice, margin = choice;
    lower.lower = choice.lower ? io::Settings{.lower_share = 0.97} : io::Settings();
    margin.options.margin += random.uniform(0, 0.05);
    expect_no_higher("lower curve", points_of(file, lower));
    expect_no_higher("margin", points_of(file, margin));
    made.add_neck_below();
    expect_no_higher("gap", points_of(stored("gap", made), choice));
    if (const auto other = design_or_none(stored("other", GeneratedCampaign(random.fork(2))), choice, safest)) {
      const Curve both = report::envelope_of({*before, *other}, false);
      expect_no_higher("campaign", both);
      EXPECT_LE(most_above(report::envelope_of({*other, *before}, false), both), kMerging) << trial;
      if (const auto worse = design_or_none(scratch_ / "gap.json", lower, safest)) {
        EXPECT_LE(most_above(report::envelope_of({*worse, *other}, false), both), kMerging) << trial;
      }
    }
  }
  for (const char* doubt : {"lower curve", "margin", "gap", "campaign"}) EXPECT_GT(lowered[doubt], 80) << doubt;
}

/// As LS-DYNA holds the card: sampled at LCINT equal steps of engineering strain.
Curve as_ls_dyna_samples_it(const std::string& card) {
  std::istringstream lines(card.substr(card.find("LCINT\n") + 6 + 70));
  int samples = 0;
  Curve given, sampled;
  lines >> samples;
  for (double minor = 0, major = 0; lines >> minor >> major;) given.push_back({"", major / 100, minor / 100});
  for (int i = 0; i < samples; ++i) {
    const double minor = std::lerp(given.front().minor, given.back().minor, i / (samples - 1.0));
    sampled.push_back({"", std::log1p(major_at(given, minor)), std::log1p(minor)});
  }
  return sampled;
}

/// A card has no commas.
std::vector<std::string> letters_of(std::vector<std::string> sentences) {
  for (std::string& sentence : sentences) std::erase(sentence, ',');
  return sentences;
}

TEST_F(AnyCampaign, HasCardsThatAreReadBack) {
  // The rounding of an end segment, extrapolated.
  constexpr double kRounding = 3e-4;
  int read = 0;
  for (int trial = 0; trial < 120; ++trial) {
    Random random = Random(38).fork(trial);
    const GeneratedCampaign made(random.fork(1));
    const std::optional<Design> design = design_or_none(stored("own", made), any_choice(random));
    if (!design) continue;
    std::set<forming::Verdict> verdicts;
    for (const std::string& format : report::card_formats()) {
      SCOPED_TRACE(text("{} in trial {}", format, trial));
      const std::string card = report::solver_card({*design}, design->points, format, 7);
      scratch_.write("card", card);
      const Design back = design_of(scratch_ / "card", CurveChoice());
      EXPECT_LE(most_above(back.points, design->points), kRounding);
      EXPECT_LE(most_above(design->points, back.points), kRounding);
      EXPECT_EQ(std::tuple(back.material, back.thickness_mm, back.simulated, letters_of(back.cautions)),
                std::tuple("DP 800", 1.5, true, letters_of(design->cautions)));
      EXPECT_LE(most_above(report::safest_design(scratch_ / "card", {}).points, design->points), kRounding);
      verdicts.insert(context_of(made, report::read_reference(scratch_ / "card", {}))
                          .summary.comparison.value_or(forming::Comparison())
                          .verdict);
      if (format == "ls-dyna") {
        EXPECT_LE(most_above(as_ls_dyna_samples_it(card), design->points), 0.001);
      }
      ++read;
    }
    EXPECT_EQ(verdicts.size(), 1) << trial;
  }
  EXPECT_GT(read, 500);
}

}  // namespace
}  // namespace neckline::testing
