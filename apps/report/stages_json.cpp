#include "apps/report/page.h"
#include "apps/report/parts.h"
#include "apps/report/result_folder.h"
#include "apps/report/stages_report.h"
#include "forming/stages/comparison.h"

namespace neckline::report {
namespace {

Json marks_json(const stages::StageMarks& marks) {
  Json json;
  for (int mark = 0; mark < std::ssize(io::kMarkNames); ++mark)
    json[io::kMarkNames[mark]] = marks.has(mark) ? Json(marks.first[mark]) : Json();
  return json;
}

Json sequence_json(const stages::Sequence& sequence, const StagesOutcome& outcome) {
  const forming::SpecimenResult& result = sequence.result;
  Json json{{"name", result.entry.name}, {"geometry", result.entry.geometry}};
  if (!result.error.empty()) {
    json["error"] = result.error;
    return json;
  }
  json.update({{"stages", result.stages},
               {"last_valid_stage", result.ending.last_valid_stage},
               {"material", result.material},
               {"simulated", result.simulated},
               {"sha256", result.sha256},
               {"assumptions", result.assumptions},
               {"set_by_hand", result.set_by_hand}});
  if (!result.left_out.empty()) json["left_out"] = result.left_out;
  if (!sequence.refusal.empty()) json["refusal"] = sequence.refusal;
  for (const auto& [rater, marks] : sequence.ratings)
    json["labels"][outcome.study.raters.name(rater)] = marks_json(marks);
  if (!sequence.ratings.empty()) json["majority"] = marks_json(stages::majority_of(sequence.ratings));
  if (!sequence.probabilities.empty()) {
    json["predicted"] = marks_json(stages::connected_runs(sequence.probabilities));
    if (outcome.cross_validation != nullptr) {
      const stats::ForestOptions& options = outcome.cross_validation->options.at(result.entry.name);
      json["forest"] = {{"depth", options.depth}, {"leaf", options.leaf}};
    }
  }
  for (const auto& [name, onset] : result.methods)
    json["limits"][name] =
        onset.status == forming::Status::necked ? limit_json(onset.limit, result) : Json{{"reason", onset.reason}};
  for (const stats::Shares& shares : sequence.probabilities) {
    for (int kind = 0; kind < stats::kClasses; ++kind)
      json["probabilities"][stages::kClassNames[kind]].push_back(rounded(shares[kind]));
  }
  json["time"] = list_of(result.time_s);
  json["strain_path"] = {{"major", list_of(sequence.zone.major)}, {"minor", list_of(sequence.zone.minor)}};
  return json;
}

Json agreement_json(const stages::Study& study) {
  Json list = Json::array();
  for (const stages::Geometry& geometry : study.geometries) {
    if (geometry.labelled.empty()) continue;
    const stages::Agreement agreement = agreement_on(geometry);
    Json json{{"geometry", geometry.name}, {"kappa", rounded(agreement.kappa)}, {"majority", agreement.majority}};
    for (const auto& [rater, counts] : agreement.by_rater) json["raters"][study.raters.name(rater)] = counts;
    list.push_back(json);
  }
  return list;
}

Json descriptor_json(const stages::Descriptor& descriptor) {
  return {{"feature", descriptor.feature->name}, {"area", descriptor.area->name}};
}

Json score_json(const stages::DescriptorScore& score) {
  Json json = descriptor_json(score.descriptor);
  json.update({{"auc", rounded(score.auc)}, {"biaxial_auc", rounded(score.biaxial_auc)}});
  return json;
}

Json confusion_json(const stages::Confusion& confusion) {
  Json json{{"sequences", confusion.sequences}, {"counts", confusion.counts}};
  for (int kind = 0; kind < stats::kClasses; ++kind) {
    json["precision"].push_back(rounded(confusion.precision(kind)));
    json["recall"].push_back(rounded(confusion.recall(kind)));
  }
  for (std::size_t mark = 0; mark < io::kMarkNames.size(); ++mark) {
    json["errors"][io::kMarkNames[mark]] = {{"stages", rounded(confusion.confused[mark].stages)},
                                            {"mm", rounded(confusion.confused[mark].mm)},
                                            {"connected_stages", rounded(confusion.connected[mark].stages)},
                                            {"connected_mm", rounded(confusion.connected[mark].mm)}};
  }
  return json;
}

/// Laid out like those of `flc`, so that `export` and `--compare` read them.
void add_curves(const StagesOutcome& outcome, Json& json) {
  forming::Records records = records_of(outcome.study.results());
  for (const std::string prefix : {"", stages::kByRaters}) {
    for (const char* mark : io::kMarkNames)
      json["curves"][prefix + mark] = curve_json(limit_curve(records, prefix + mark));
  }
  for (const char* method : {forming::kLineFit, "iso"})
    json["curves"][method] = curve_json(limit_curve(records, method));
  const std::string prefix = outcome.has_answers() ? "" : stages::kByRaters;
  const std::string local = prefix + io::kMarkNames[1];
  json["default_method"] = local;
  std::erase_if(records, [&](const forming::SpecimenRecord& record) {
    return !record.methods.contains(local) || record.methods.at(local).status != forming::Status::no_neck;
  });
  json["fractures"] = curve_json(limit_curve(records, prefix + io::kMarkNames[2]));
}

}  // namespace

void write_stages_results(const StagesOutcome& outcome, const Context& context, const io::Path& folder) {
  const stages::Study& study = outcome.study;
  Json json = output_json(io::Output::result);
  json.update({{"kind", "stages"},
               {"default_method", nullptr},
               {"provenance", provenance_of(context)},
               {"notices", outcome.notices()},
               {"excluded", excluded_json(context.settings)},
               {"left_out", left_out_json(context)},
               {"raters", Json::array()}});
  for (int rater = 0; rater < std::ssize(study.raters.files()); ++rater)
    json["raters"].push_back(
        {{"name", study.raters.name(rater)}, {"simulated", study.raters.files()[rater].simulated}});
  add_curves(outcome, json);
  json["agreement"] = agreement_json(study);
  for (const stages::Geometry& geometry : study.geometries)
    json["geometries"][geometry.name]["biaxial"] = geometry.biaxial;
  if (outcome.model != nullptr) json["recipe"] = descriptor_json(outcome.model->descriptor);
  if (const stages::CrossValidation* scored = outcome.cross_validation) {
    json["recipe"] = score_json(scored->best);
    for (const auto& [geometry, auc] : scored->auc_by_geometry) json["geometries"][geometry]["auc"] = rounded(auc);
    for (const stages::DescriptorScore& score : scored->ranking) json["ranking"].push_back(score_json(score));
  }
  if (const stages::Confusion confusion(study); confusion.sequences > 0)
    json["confusion"] = confusion_json(confusion);
  for (const stages::Sequence& sequence : study.sequences)
    json["specimens"].push_back(sequence_json(sequence, outcome));
  replace_results(folder,
                  {{kResultFile, json_text(json)}, {kReportFile, filled_page(stages_page(), {{"result", json}})}});
}

}  // namespace neckline::report
