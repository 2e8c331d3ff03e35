#include <algorithm>

#include "apps/report/parts.h"
#include "apps/report/stages_report.h"
#include "engine/base/text.h"
#include "forming/stages/comparison.h"

namespace neckline::report {
namespace {

using Cells = std::vector<std::string>;

/// Aligns the first `words` columns to the left, and the numbers to the right.
std::string aligned(const std::string& title, const std::vector<Cells>& rows, std::size_t words = 1) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Cells& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string table = title + '\n';
  for (const Cells& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      table += i < words ? text("{:<{}}", row[i], widths[i] + 2)
                         : text("{:>{}}", row[i].empty() ? "-" : row[i], widths[i] + 2);
    table += '\n';
  }
  return rows.size() > 1 ? table + '\n' : "";
}

template <class Values>
Cells joined(Cells cells, const Values& values) {
  for (const auto& value : values) cells.push_back(text("{}", value));
  return cells;
}

std::string agreement_tables(const stages::Study& study, bool with_raters) {
  std::vector<Cells> kappas{{"geometry", "raters", "kappa"}},
      counts{joined({"geometry", "rater"}, stages::kClassNames)};
  for (const stages::Geometry& geometry : study.geometries) {
    if (geometry.labelled.empty()) continue;
    const stages::Agreement agreement = agreement_on(geometry);
    kappas.push_back(
        {geometry.name, std::to_string(agreement.by_rater.size()), optional_figure(agreement.kappa, 2)});
    for (const auto& [rater, own] : agreement.by_rater)
      counts.push_back(joined({geometry.name, study.raters.name(rater)}, own));
    counts.push_back(joined({geometry.name, "(majority)"}, agreement.majority));
  }
  return aligned("Agreement of the raters, by Fleiss' kappa", kappas) +
         (with_raters ? aligned("Stages in each class", counts, 2) : "");
}

std::string ranking_tables(const stages::CrossValidation& scored) {
  constexpr std::size_t kShown = 10;
  std::string tables;
  for (const auto& [name, auc] : {std::pair{"up to plane strain", &stages::DescriptorScore::auc},
                                  {"biaxial", &stages::DescriptorScore::biaxial_auc}}) {
    std::vector<stages::DescriptorScore> ranking = scored.ranking;
    std::erase_if(ranking, [auc = auc](const stages::DescriptorScore& score) { return std::isnan(score.*auc); });
    std::ranges::stable_sort(ranking, std::greater<>(), auc);
    std::vector<Cells> rows{{"feature", "area", "AUC"}};
    for (std::size_t i = 0; i < std::min(kShown, ranking.size()); ++i)
      rows.push_back({ranking[i].descriptor.feature->name, ranking[i].descriptor.area->name,
                      optional_figure(ranking[i].*auc, 3)});
    tables += aligned(text("The best of {} on held-out specimens, {}", ranking.size(), name), rows, 2);
  }
  return tables + text("The results below use the feature {} on the area {}.\n\n",
                       scored.best.descriptor.feature->name, scored.best.descriptor.area->name);
}

std::string confusion_tables(const stages::Confusion& confusion) {
  if (confusion.sequences == 0) return {};
  std::vector<Cells> matrix{joined(joined({""}, stages::kClassNames), std::array{"precision", "recall"})};
  for (int kind = 0; kind < stats::kClasses; ++kind) {
    matrix.push_back(joined(
        joined({stages::kClassNames[kind]}, confusion.counts[kind]),
        std::array{optional_figure(confusion.precision(kind), 2), optional_figure(confusion.recall(kind), 2)}));
  }
  std::vector<Cells> errors{{"start of", "stages", "mm", "connected runs: stages", "mm"}};
  for (std::size_t mark = 0; mark < io::kMarkNames.size(); ++mark) {
    Cells& row = errors.emplace_back(Cells{io::kMarkNames[mark]});
    for (const stages::MeanError& error : {confusion.confused[mark], confusion.connected[mark]})
      row.insert(row.end(), {optional_figure(error.stages, 1), optional_figure(error.mm, 2)});
  }
  return aligned("Stages by the raters' majority (rows) and by the forest (columns)", matrix) +
         aligned("Mean error per specimen, in stages and in punch travel", errors);
}

std::string marks_table(const StagesOutcome& outcome) {
  std::vector<Cells> rows{joined({"specimen"}, io::kMarkNames)};
  for (const stages::Sequence& sequence : outcome.study.sequences) {
    if (outcome.has_answers() ? sequence.probabilities.empty() : sequence.ratings.empty()) continue;
    const stages::StageMarks marks = outcome.has_answers() ? stages::connected_runs(sequence.probabilities)
                                                           : stages::majority_of(sequence.ratings);
    Cells& row = rows.emplace_back(Cells{sequence.result.entry.name});
    for (int mark = 0; mark < std::ssize(marks.first); ++mark)
      row.push_back(marks.has(mark) ? std::to_string(marks.first[mark]) : "");
  }
  return aligned(text("First stage of each class, by the {}", outcome.has_answers() ? "forest" : "majority"), rows);
}

std::string curves_table(const stages::Study& study) {
  const forming::Records records = records_of(study.results());
  std::vector<Cells> rows{{"curve"}};
  for (const stages::Geometry& geometry : study.geometries) rows[0].push_back(geometry.name);
  for (const char* mark : io::kMarkNames) {
    for (const std::string prefix : {"", stages::kByRaters}) {
      const forming::Curve curve = limit_curve(records, prefix + mark);
      if (curve.empty()) continue;
      Cells& row = rows.emplace_back(Cells{text("{}, {}", mark, prefix.empty() ? "forest" : "raters")});
      for (const stages::Geometry& geometry : study.geometries) {
        const auto point = std::ranges::find(curve, geometry.name, &forming::CurvePoint::geometry);
        row.push_back(point == curve.end() ? "" : optional_figure(point->major, 3));
      }
    }
  }
  return aligned("True major strain", rows);
}

}  // namespace

std::vector<std::string> StagesOutcome::notices() const {
  std::vector<std::string> said;
  const auto say_of = [&](std::string_view words, const auto& holds) {
    std::string names;
    for (const stages::Sequence& sequence : study.sequences) {
      if (sequence.result.error.empty() && holds(sequence))
        names += (names.empty() ? "" : ", ") + sequence.result.entry.name;
    }
    if (!names.empty()) said.push_back(text("{}: {}", words, names));
  };
  if (std::ranges::any_of(study.sequences,
                          [](const stages::Sequence& sequence) { return sequence.result.simulated; }))
    said.emplace_back("these results are from simulated data");
  if (study.raters.any_simulated())
    said.emplace_back("the labels include those of simulated raters, who are not people");
  if (model != nullptr && model->simulated_data) said.emplace_back("the forests were trained on simulated data");
  if (model != nullptr && model->simulated_raters) said.emplace_back("the forests learnt from simulated raters");
  if (model != nullptr) {
    say_of("the forests were trained on these specimens, so the answers do not test the forests",
           [&](const stages::Sequence& sequence) { return model->trained_on.contains(sequence.result.sha256); });
  } else {
    say_of("no rater has labelled these specimens",
           [](const stages::Sequence& sequence) { return sequence.ratings.empty(); });
  }
  say_of("these specimens are copies of one another, which makes every score too good",
         [&](const stages::Sequence& sequence) {
           return std::ranges::count(study.sequences, sequence.result.sha256,
                                     [](const stages::Sequence& other) { return other.result.sha256; }) > 1;
         });
  say_of("in these specimens a class begins where the strain is unknown, so that class counts for no curve",
         [](const stages::Sequence& sequence) {
           return std::ranges::any_of(sequence.result.methods, [](const auto& entry) {
             return entry.second.status == forming::Status::invalid &&
                    std::ranges::any_of(io::kMarkNames,
                                        [&](const char* mark) { return entry.first.ends_with(mark); });
           });
         });
  if (cross_validation != nullptr && cross_validation->ranking.size() > 1)
    said.emplace_back(
        "the best feature and area were picked by the held-out scores, so the scores of that pair are a little "
        "optimistic");
  return said;
}

std::string stages_tables(const StagesOutcome& outcome) {
  const stages::Study& study = outcome.study;
  std::string tables = agreement_tables(study, !outcome.has_answers());
  if (outcome.cross_validation != nullptr) tables += ranking_tables(*outcome.cross_validation);
  tables += confusion_tables(stages::Confusion(study)) + marks_table(outcome) + curves_table(study);
  for (const stages::Sequence& sequence : study.sequences) {
    if (!sequence.result.left_out.empty())
      tables += text("{} counts for no curve: {}.\n", sequence.result.entry.name, sequence.result.left_out);
  }
  for (const std::string& notice : outcome.notices()) tables += text("Note: {}.\n", notice);
  return tables;
}

}  // namespace neckline::report
