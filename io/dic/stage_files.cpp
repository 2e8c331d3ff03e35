#include "io/dic/stage_files.h"

#include <algorithm>

#include "engine/base/text.h"
#include "io/dic/text_header.h"
#include "io/dic/text_table.h"

namespace neckline::io {
namespace {

struct Candidate {
  Path file;
  /// The name with '#' for each number, and those numbers.
  std::string pattern;
  std::vector<double> name_numbers;
  /// NaN if unknown.
  double time_s = NAN, travel_mm = NAN, number = NAN;
};

Candidate candidate_for(const Path& file) {
  constexpr std::string_view kDigits = "0123456789";
  Candidate candidate{.file = file};
  const std::string name = lower_case(file.stem().string());
  for (std::size_t at = 0; at < name.size();) {
    std::size_t end = std::min(name.find_first_not_of(kDigits, at), name.size());
    if (end == at) {
      candidate.pattern += name[at++];
      continue;
    }
    // Only a time has decimals: "test1.10" is the tenth stage.
    if (end < name.size() && (name[end] == '.' || name[end] == ',')) {
      const std::size_t after = std::min(name.find_first_not_of(kDigits, end + 1), name.size());
      if (name.substr(after) == " s" || name.substr(after) == "s") end = after;
    }
    std::string digits = name.substr(at, end - at);
    std::ranges::replace(digits, ',', '.');
    candidate.name_numbers.push_back(parse_number(digits).value_or(0));
    candidate.pattern += '#';
    at = end;
  }
  if (candidate.pattern.ends_with("# s") || candidate.pattern.ends_with("#s"))
    candidate.time_s = candidate.name_numbers.back();
  return candidate;
}

void take_head(Candidate& candidate, const PointTable& head) {
  candidate.time_s = head.time_s.value_or(candidate.time_s);
  candidate.number = head.number.value_or(NAN);
  if (const std::vector<double>& travel = head[Quantity::travel].values; !travel.empty())
    candidate.travel_mm = travel.front() * millimetres_of_travel(head);
}

std::vector<double> channel(const std::vector<Candidate>& stages, double Candidate::* member) {
  std::vector<double> values;
  for (const Candidate& stage : stages) {
    if (std::isnan(stage.*member)) return {};
    values.push_back(stage.*member);
  }
  return values;
}

bool same_values(const PointTable& a, const PointTable& b) {
  return std::ranges::equal(
      a.columns, b.columns, [](const PointTable::Column& one, const PointTable::Column& other) {
        return std::ranges::equal(one.values, other.values,
                                  [](double u, double v) { return u == v || (std::isnan(u) && std::isnan(v)); });
      });
}

void leave_out(const Candidate& copy, const Candidate& kept, Recording& recording) {
  recording.assumptions.push_back(
      text("{} is a copy of {} and was left out", copy.file.filename().string(), kept.file.filename().string()));
}

/// A file manager names a copy by adding to the name, as in "stage_7 (1)" or "stage_7 - Kopie".
void drop_named_copies(std::vector<Candidate>& stages, const StageReader& reader, Recording& recording) {
  std::map<std::string, Candidate> by_stem;
  for (const Candidate& stage : stages) by_stem.emplace(stage.file.stem().string(), stage);
  std::erase_if(stages, [&](const Candidate& stage) {
    const std::string stem = stage.file.stem().string();
    for (std::size_t end = stem.find_first_of(" _-("); end != std::string::npos;
         end = stem.find_first_of(" _-(", end + 1)) {
      const auto original = by_stem.find(stem.substr(0, end));
      if (original == by_stem.end() || !same_values(reader.read(stage.file), reader.read(original->second.file)))
        continue;
      leave_out(stage, original->second, recording);
      return true;
    }
    return false;
  });
}

/// Takes the one number that differs between the names.
void number_by_name(std::vector<Candidate>& stages) {
  const Candidate first = stages.front();
  std::set<std::size_t> changing;
  for (Candidate& stage : stages) {
    for (std::size_t i = 0; stage.pattern == first.pattern && i < first.name_numbers.size(); ++i) {
      if (stage.name_numbers[i] != first.name_numbers[i]) changing.insert(i);
    }
    if (stage.pattern != first.pattern || changing.size() > 1) {
      throw InputError(
          text("{} and {}: the files give no time, and their names differ by more than one number, so their order "
               "is unknown",
               first.file.string(), stage.file.filename().string()));
    }
  }
  for (Candidate& stage : stages) stage.number = changing.empty() ? 0 : stage.name_numbers[*changing.begin()];
}

void sort_stages(std::vector<Candidate>& stages, double Candidate::* key, const StageReader& reader,
                 Recording& recording) {
  // Two images may have the same time stamp. Their names then give the order, if they do so for all stages.
  std::ranges::stable_sort(stages, {}, &Candidate::name_numbers);
  const bool named_in_order =
      key == &Candidate::time_s && std::ranges::is_sorted(stages, {}, key) &&
      std::ranges::count(stages, stages.front().pattern, &Candidate::pattern) == std::ssize(stages);
  std::ranges::stable_sort(stages, {}, key);
  for (auto twin = stages.begin();
       (twin = std::ranges::adjacent_find(twin, stages.end(), {}, key)) != stages.end();) {
    if (!same_values(reader.read(twin->file), reader.read(twin[1].file))) {
      if (const auto next = std::ranges::upper_bound(stages, twin->time_s, {}, key);
          named_in_order && next != stages.end()) {
        twin[1].time_s = std::lerp(twin->time_s, next->time_s, 1.0 / static_cast<double>(next - twin));
        for (auto later = twin + 2; later != next; ++later) later->time_s = twin[1].time_s;
        recording.assumptions.push_back(
            text("{} has the time of the stage before it, and was put between its neighbours",
                 twin[1].file.filename().string()));
        continue;
      }
      throw InputError(text("{} and {}: both are {} {:g}; remove one", twin->file.string(),
                            twin[1].file.filename().string(),
                            key == &Candidate::time_s ? "the stage at second" : "stage", (*twin).*key));
    }
    leave_out(twin[1], *twin, recording);
    twin = stages.erase(twin + 1) - 1;
  }
}

void note_gaps(const std::vector<Candidate>& stages, Recording& recording) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < stages.size(); ++i) steps.push_back(stages[i].number - stages[i - 1].number);
  const double usual = median_of(steps);
  const auto gaps = std::ranges::count_if(steps, [&](double step) { return step > usual; });
  if (gaps > 0)
    recording.assumptions.push_back(
        text("the stages' numbers have {} gap{}; the rates take that into account", gaps, gaps == 1 ? "" : "s"));
}

/// Moves the tables of points that are not stages to `others`.
void set_side_tables_apart(std::vector<Candidate>& stages, std::vector<Candidate>& others) {
  std::map<Path, std::uintmax_t> bytes;
  std::error_code gone;
  for (const Candidate& stage : stages) bytes[stage.file] = std::filesystem::file_size(stage.file, gone);
  const std::set<std::string> side = side_patterns(bytes);
  const auto is_side = [&](const Candidate& table) { return side.contains(table.pattern); };
  std::ranges::copy_if(stages, std::back_inserter(others), is_side);
  std::erase_if(stages, is_side);
}

void note_others(const std::vector<Candidate>& others, Recording& recording) {
  std::map<std::string, std::vector<Path>> series;
  for (const Candidate& other : others) series[other.pattern].push_back(other.file.filename());
  for (const auto& [pattern, names] : series) {
    recording.assumptions.push_back(names.size() == 1
                                        ? text("{} is not a stage and was left out", names.front().string())
                                        : text("the {} files {} to {} are not stages and were left out",
                                               names.size(), names.front().string(), names.back().string()));
  }
}

}  // namespace

std::string name_pattern(const Path& file) { return candidate_for(file).pattern; }

std::set<std::string> side_patterns(const std::map<Path, std::uintmax_t>& tables) {
  struct Bytes {
    std::uintmax_t total = 0, largest = 0;
  };
  std::map<std::string, Bytes> series;
  Bytes stages;
  for (const auto& [file, size] : tables) {
    Bytes& bytes = series[name_pattern(file)];
    bytes = {bytes.total + size, std::max(bytes.largest, size)};
    if (bytes.total > stages.total) stages = bytes;
  }
  // An undeformed stage with a different name may lack most columns, but it is never this much smaller.
  constexpr std::uintmax_t kFarSmaller = 6;
  std::set<std::string> side;
  for (const auto& [pattern, bytes] : series) {
    if (bytes.largest < stages.largest / kFarSmaller) side.insert(pattern);
  }
  return side;
}

StageTables order_stage_files(const std::vector<Path>& files, const StageReader& reader) {
  if (files.size() > kMostStages)
    throw InputError(
        text("{}: more than {} stages, which is the limit", files.front().parent_path().string(), kMostStages));
  Recording recording;
  std::vector<Candidate> stages, others;
  bool coarse_clock = false;
  for (const Path& file : files) {
    const std::optional<PointTable> head = reader.peek(file);
    Candidate& candidate = (head ? stages : others).emplace_back(candidate_for(file));
    if (!head) continue;
    take_head(candidate, *head);
    coarse_clock = coarse_clock || head->system == kAramis;
  }
  set_side_tables_apart(stages, others);
  std::set<std::string> patterns;
  for (const Candidate& stage : stages) patterns.insert(stage.pattern);
  for (const Candidate& other : others) {
    // A file that is named like a stage is a damaged one. Reading it whole raises the error that says how.
    if (stages.empty() || patterns.contains(other.pattern)) reader.read(other.file);
  }
  note_others(others, recording);
  if (stages.empty()) throw InputError(text("{}: is not a table of points", files.front().string()));
  drop_named_copies(stages, reader, recording);

  const std::vector<double> times = channel(stages, &Candidate::time_s);
  // ARAMIS may stamp its stages in whole seconds.
  const bool timed =
      !times.empty() && !(coarse_clock && std::set(times.begin(), times.end()).size() < times.size() &&
                          std::ranges::all_of(times, [](double time) { return time == std::round(time); }));
  if (!timed && channel(stages, &Candidate::number).empty()) number_by_name(stages);
  const auto key = timed ? &Candidate::time_s : &Candidate::number;
  sort_stages(stages, key, reader, recording);
  note_gaps(stages, recording);
  std::vector<double>& clock = timed ? recording.time_s : recording.numbers;
  clock = channel(stages, key);
  count_from_start(clock);
  recording.travel_mm = channel(stages, &Candidate::travel_mm);
  recording.stages = static_cast<int>(stages.size());
  return {recording, [stages, read = reader.read](int stage) { return read(stages.at(stage).file); }};
}

void count_from_start(std::vector<double>& clock) {
  if (const double start = clock.front(); start > 1e5)
    std::ranges::transform(clock, clock.begin(), [&](double time) { return time - start; });
}

double time_of_stage(const Path& file, const PointTable& head) {
  return head.time_s.value_or(candidate_for(file).time_s);
}

}  // namespace neckline::io
