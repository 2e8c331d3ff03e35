#include "forming/flc/evaluation.h"

#include <algorithm>
#include <set>
#include <utility>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/flc/repeats.h"
#include "forming/methods/neck_verdict.h"
#include "forming/specimen/failure_place.h"
#include "io/open_source.h"

namespace neckline::forming {
namespace {

/// By method: the answers that wait for the other specimens of their geometry.
using PendingOnsets = std::map<std::string, PendingOnset>;

void describe(const Specimen& specimen, SpecimenResult& result) {
  const io::Recording& recording = specimen.fields.recording();
  result.has_field = true;
  result.format = recording.format;
  result.material = specimen.material.empty() ? result.entry.material : specimen.material;
  result.simulated = recording.simulated;
  result.stages = recording.stages;
  result.ending = specimen.ending;
  result.thickness_mm = specimen.thickness_mm;
  result.pitch_mm = specimen.pitch_mm();
  result.time_s = specimen.time_s;
  result.assumptions = specimen.assumptions;
  result.flaws = specimen.quality.flaws;
  result.travel_refused = specimen.travel_refused;
  for (int stage = 0; stage <= specimen.last(); ++stage)
    result.filled_nodes += specimen.fields.summary(stage).disturbed_nodes;
  result.neck_mm = specimen.fields.grid().position_of(specimen.core.centre);
  result.curvature = curvature_at(specimen.fields, specimen.core, specimen.last());
  result.core = specimen.core.nodes;
  result.core_path = specimen.core_path;
  result.depths = specimen.depths;
  for (const double now : specimen.monotone_major)
    result.flank_share.push_back(specimen.flanks.ratio(now - kRatioHalfSpan, now + kRatioHalfSpan));
  result.simulation = recording.simulation;
}

/// Says why a specimen does not count, unless the user keeps it.
void judge_validity(Exclusion exclusion, const std::string& words, SpecimenResult& result) {
  if (words.empty() || !result.left_out.empty()) return;
  result.exclusion = exclusion;
  if (result.settings.keep) {
    result.set_by_hand.push_back("it counts, although " + words);
  } else {
    result.left_out = words;
  }
}

/// A neck that shows only in a long last step may be the crack itself. Returns that reason, or an empty string.
std::string too_few_stages_in(const SpecimenResult& result) {
  const Onset& onset = result.answer();
  const std::vector<double>& major = result.core_path.major;
  const bool only_the_last = onset.status == Status::necked &&
                             onset.limit.stage > result.ending.last_valid_stage - 1 &&
                             major.back() - major.end()[-2] > kRatioHalfSpan;
  const bool has_onset = onset.set_by_hand || method_named(result.default_method).finds_onset;
  return only_the_last && has_onset ? "only its last stage shows the neck; record faster" : "";
}

void note_section(int number, const io::SectionSettings& section, std::vector<std::string>& notes) {
  if (section.shift_mm) notes.push_back(text("section {} is moved by {} mm", number, *section.shift_mm));
  if (const auto& mm = section.windows_mm)
    notes.push_back(text("section {} has its windows from {} to {} mm and from {} to {} mm", number, (*mm)[0],
                         (*mm)[1], (*mm)[2], (*mm)[3]));
  if (section.use) notes.push_back(text("section {} is {}", number, *section.use ? "accepted" : "dropped"));
}

void note_hand_settings(SpecimenResult& result) {
  const io::Settings& settings = result.settings;
  if (settings.last_stage)
    result.set_by_hand.push_back(text("the last stage before the crack is {}", *settings.last_stage));
  if (!settings.sections.empty() && !result.has_field)
    throw InputError("its sections are set by hand, but a history has none");
  for (const auto& [number, section] : settings.sections) note_section(number, section, result.set_by_hand);
  if (!settings.onset_stage) return;
  const double stage = *settings.onset_stage;
  if (!(stage > 0 && stage <= result.ending.last_valid_stage))
    throw InputError(
        text("its onset is set to stage {}, but must lie between 0 and {}", stage, result.ending.last_valid_stage));
}

/// Replaces the onset of the default method, and of the certified method, by the one that the user has set.
void apply_hand_onset(SpecimenResult& result) {
  const std::string certified = certified_method(result, result.default_method, result.settings);
  for (const std::string& method : std::set{result.default_method, certified}) {
    if (!result.settings.onset_stage || !result.error.empty()) break;
    const Onset own = result.methods[method];
    Onset& onset = result.methods[method] = {.set_by_hand = true, .series = own.series, .area = own.area};
    onset.settle(result.core_path, *result.settings.onset_stage);
    // A person sees the same images as the program, so the uncertainty is no smaller.
    onset.uncertainty = std::fmax(onset.uncertainty, own.uncertainty);
    onset.widen_for({own});
    if (method != certified) continue;
    result.set_by_hand.push_back(text(
        "the onset is at stage {} (major strain {:.3f}). The automatic result was {}", *result.settings.onset_stage,
        onset.limit.major,
        own.status == Status::necked ? text("stage {:.1f} (major strain {:.3f})", own.limit.stage, own.limit.major)
                                     : std::string(name_of(own.status))));
  }
  if (result.settings.reason && !result.set_by_hand.empty())
    result.set_by_hand.back() += ". Reason: " + *result.settings.reason;
}

/// Whether the error comes from the machine or the command, so that all other specimens would fail too. The only
/// flag that can still be wrong here is `--grad-cam`. Any other bad setting comes from a native file.
bool ends_the_campaign(const std::exception& error, const EvaluationOptions& options) {
  if (dynamic_cast<const UsageError*>(&error) != nullptr) return !options.explained_stages.empty();
  return dynamic_cast<const DeviceError*>(&error) != nullptr ||
         dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
}

std::string cause_of(const std::exception& error) {
  const bool ours = dynamic_cast<const std::logic_error*>(&error) != nullptr ||
                    dynamic_cast<const ShapeError*>(&error) != nullptr;
  return ours ? text("Neckline itself has failed, and the specimen is not at fault. Please report this: {}",
                     error.what())
              : error.what();
}

PendingOnsets evaluate_history(const EvaluationOptions& options, SpecimenResult& result) {
  const io::History stored = io::read_history(result.entry.path, result.settings);
  const NeckHistory history(stored, result.settings);
  result.format = stored.recording.format;
  result.material = result.settings.material.value_or(result.entry.material);
  result.thickness_mm = result.settings.thickness_mm.value_or(NAN);
  result.stages = stored.recording.stages;
  result.ending = history.ending;
  result.time_s = history.time_s;
  result.assumptions = history.assumptions;
  result.travel_refused = history.travel_refused;
  result.core_path = history.core_path;
  bool answered = false;
  for (const std::string& name : options.methods) {
    const auto on_history = method_named(name).on_history;
    result.methods[name] = on_history != nullptr
                               ? on_history(history.steady_part())
                               : Onset::invalid("it needs a strain field, and a history has only one point");
    if (on_history != nullptr && !std::exchange(answered, true)) result.default_method = name;
  }
  note_hand_settings(result);
  result.failed = result.ending.cracked || result.answer().status == Status::necked || result.settings.onset_stage;
  return {};
}

PendingOnsets evaluate_field(const Specimen& specimen, const Models& models, const EvaluationOptions& options,
                             SpecimenResult& result) {
  describe(specimen, result);
  PendingOnsets pending;
  for (const std::string& name : options.methods) {
    const Method& method = method_named(name);
    try {
      PendingOnset answer = method.on_field(specimen, models, Random(options.seed));
      result.methods[name] = std::move(answer.onset);
      if (method.finish != nullptr) pending[name].kept = std::move(answer.kept);
    } catch (const std::exception& error) {
      if (name == result.default_method || ends_the_campaign(error, options)) throw;
      result.methods[name] = Onset::invalid(cause_of(error));
    }
  }
  if (result.methods.contains(kIso) && !result.methods[kIso].window.empty())
    result.sections = iso_sections(specimen);
  note_hand_settings(result);
  const double onset_stage = result.settings.onset_stage.value_or(result.answer().limit.stage);
  result.failed = specimen.ending.cracked || !refuse_without_neck(specimen) || result.settings.onset_stage;
  if (result.failed) {
    judge_validity(Exclusion::off_the_apex, off_the_apex(specimen), result);
    judge_validity(Exclusion::at_the_edge, at_the_edge(specimen), result);
  }
  if (onset_stage < specimen.last()) result.views.push_back(view_at(specimen, onset_stage));
  result.views.push_back(view_at(specimen, specimen.last()));
  if (options.makes_film) result.film = film_of(specimen, onset_stage, models);
  for (const int stage : options.explained_stages) {
    if (stage < 0 || stage > specimen.last())
      throw UsageError(
          text("--grad-cam is {}, but the stages before the crack run from 0 to {}", stage, specimen.last()));
    result.explained.push_back(explained_view_at(specimen, stage, models));
  }
  if (options.also) options.also(specimen, result);
  return pending;
}

/// Runs `work`, which fills in `result`. If this specimen's data makes it fail, the result holds only the error.
template <class Work>
PendingOnsets or_refused(const EvaluationOptions& options, SpecimenResult& result, const Work& work) {
  result.default_method = options.methods.front();
  try {
    return work();
  } catch (const std::exception& error) {
    if (ends_the_campaign(error, options)) throw;
    result = {.entry = result.entry, .error = cause_of(error), .default_method = options.methods.front()};
    for (const std::string& method : options.methods) result.methods[method] = Onset::invalid(result.error);
    return {};
  }
}

/// `members` are the repeats of one geometry. Their answers are final, and can be judged, only after this step.
void finish_together(const std::vector<std::size_t>& members, const EvaluationOptions& options,
                     std::span<PendingOnsets> pending, std::span<SpecimenResult> results) {
  for (const Method& method : all_methods()) {
    std::vector<PendingOnset> together;
    std::vector<Onset*> places;
    for (const std::size_t member : members) {
      if (!pending[member].contains(method.name)) continue;
      together.push_back(std::move(pending[member][method.name]));
      places.push_back(&results[member].methods[method.name]);
    }
    try {
      if (!together.empty()) method.finish(together);
    } catch (const std::exception& error) {
      if (ends_the_campaign(error, options)) throw;
      for (PendingOnset& answer : together) answer.onset = Onset::invalid(cause_of(error));
    }
    for (std::size_t i = 0; i < places.size(); ++i) *places[i] = std::move(together[i].onset);
  }
  for (const std::size_t member : members) {
    apply_hand_onset(results[member]);
    if (options.judges_onset)
      judge_validity(Exclusion::too_slow, too_few_stages_in(results[member]), results[member]);
  }
}

std::string thickness_of(const SpecimenResult& result) {
  return std::isnan(result.thickness_mm) ? "" : text("{:g}", result.thickness_mm);
}

void require_same(const std::string& what, const std::string& first, const std::string& second,
                  const SpecimenEntry& a, const SpecimenEntry& b) {
  if (first.empty() || second.empty() || lower_case(first) == lower_case(second)) return;
  throw InputError(
      text("{} and {} differ in {} ({} and {}). A curve is for one sheet: put each sheet into a separate folder",
           a.name, b.name, what, first, second));
}

}  // namespace

std::string default_method(const std::vector<SpecimenResult>& results) {
  return std::ranges::max_element(
             results, {},
             [](const SpecimenResult& result) { return std::pair(result.has_field, result.error.empty()); })
      ->default_method;
}

std::string certified_method(const SpecimenResult& any, const std::string& usual, const io::Settings& settings) {
  const std::string wanted = settings.certificate.method.value_or(usual);
  return any.methods.contains(wanted) ? wanted : usual;
}

const SpecimenResult* first_evaluated(const std::vector<SpecimenResult>& results) {
  const auto found = std::ranges::find(results, "", &SpecimenResult::error);
  return found == results.end() ? nullptr : &*found;
}

std::vector<std::string> methods_in(const SpecimenResult& result) {
  std::vector<std::string> names = method_names();
  std::erase_if(names, [&](const std::string& name) { return !result.methods.contains(name); });
  return names;
}

SpecimenResult evaluate_alone(const std::shared_ptr<const io::StageSource>& source, const io::Settings& settings,
                              const Models& models, const EvaluationOptions& options) {
  SpecimenResult result{.settings = settings};
  PendingOnsets pending = or_refused(
      options, result, [&] { return evaluate_field(Specimen(source, settings), models, options, result); });
  finish_together({0}, options, {&pending, 1}, {&result, 1});
  return result;
}

std::vector<SpecimenResult> evaluate(const Campaign& campaign, const std::vector<Models>& workers,
                                     const EvaluationOptions& options, const Progress& progress) {
  if (const auto& shown = campaign.settings.certificate.method) method_named(*shown);
  std::vector<SpecimenResult> results;
  for (const SpecimenEntry& entry : campaign.specimens) {
    for (const SpecimenResult& earlier : results)
      require_same("the material that their names give", earlier.entry.material, entry.material, earlier.entry,
                   entry);
    results.push_back({.entry = entry, .settings = campaign.settings.of_specimen(entry.name)});
    require_same("rolling direction", results.front().settings.rolling_direction.value_or("not given"),
                 results.back().settings.rolling_direction.value_or("not given"), results.front().entry, entry);
  }

  // The neck's profiles need the points of many late stages, which would otherwise be read again.
  constexpr std::size_t kPointBytes = std::size_t{24} << 20U;
  const auto resources_for = [&](std::size_t item) -> FieldSequence::Resources {
    // The last round may have fewer specimens than workers. They read with the threads of the idle workers.
    const std::size_t in_round = std::min(workers.size(), results.size() - item / workers.size() * workers.size());
    return {.threads = static_cast<int>(options.reading_threads * workers.size() / in_round),
            .window_bytes = FieldSequence::kWindowBytes / workers.size(),
            .point_bytes = kPointBytes / workers.size()};
  };
  std::vector<PendingOnsets> pending(results.size());
  ThreadPool pool(static_cast<int>(workers.size()));
  for_each_with_progress(pool, static_cast<int>(results.size()), progress, [&](int item, int worker) {
    SpecimenResult& result = results[item];
    pending[item] = or_refused(options, result, [&] {
      const io::Path& path = result.entry.path;
      const io::Settings& settings = result.settings;
      PendingOnsets onsets;
      if (!path.empty() && io::is_history_file(path, settings)) {
        onsets = evaluate_history(options, result);
      } else {
        const Specimen specimen(
            options.open ? options.open(result.entry, settings) : io::open_source(path, settings), settings,
            resources_for(item));
        onsets = evaluate_field(specimen, workers[worker], options, result);
      }
      if (options.digest) result.sha256 = options.digest(result.entry, settings);
      return onsets;
    });
  });
  for (const SpecimenResult& result : results) {
    for (const SpecimenResult& other : results) {
      require_same("material", result.material, other.material, result.entry, other.entry);
      require_same("thickness", thickness_of(result), thickness_of(other), result.entry, other.entry);
    }
  }
  check_repeats(results);
  // Specimens are grouped by geometry. One that is not a real repeat gets a group by its name.
  std::map<std::pair<std::string, std::string>, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < results.size(); ++i)
    groups[{results[i].entry.geometry, results[i].no_repeat() ? results[i].entry.name : ""}].push_back(i);
  pool.for_each(static_cast<int>(groups.size()), [&](int item, int) {
    finish_together(std::next(groups.begin(), item)->second, options, pending, results);
  });
  return results;
}

}  // namespace neckline::forming
