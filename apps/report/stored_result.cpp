#include "apps/report/stored_result.h"

#include <algorithm>

#include "apps/report/record_json.h"
#include "apps/report/record_migration.h"
#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::report {
namespace {

using forming::Curve;

constexpr std::size_t kMostResultBytes = 256 << 20;
constexpr int kDeepestNesting = 16;

std::vector<std::string> decisions_in(const Json& result) {
  std::vector<std::string> lines;
  for (const Json& entry : result.value("excluded", Json::array()))
    lines.push_back(text("{}: left out; {}", entry.value("name", ""), entry.value("reason", "")));
  for (const Json& specimen : result.at("specimens")) {
    for (const Json& words : specimen.value("set_by_hand", Json::array()))
      lines.push_back(text("{}: {}", specimen.value("name", ""), words.get<std::string>()));
  }
  return lines;
}

}  // namespace

StoredResult::StoredResult(io::Path path) : file(std::move(path)) {
  if (std::filesystem::is_directory(file)) file /= "result.json";
  const auto refusal = [&](std::string_view cause) { return InputError(text("{}: {}", file.string(), cause)); };
  if (std::error_code absent; std::filesystem::file_size(file, absent) > kMostResultBytes && !absent)
    throw refusal("is larger than 256 MiB, which is the limit");
  const std::string content = io::read_bytes(file, kMostResultBytes);
  try {
    const Json json = Json::parse(content, [&](int depth, Json::parse_event_t, Json&) {
      if (depth > kDeepestNesting) throw InputError("is nested too deeply to be a result");
      return true;
    });
    if (json.at("format") != 1) throw InputError("was written by a newer Neckline");
    record = record_in(json);
    for (const char* group : {"curves", "paper_curves"}) {
      const Json found = json.value(group, Json::object());
      for (const auto& [name, points] : found.items()) means_[name] = curve_in(points);
    }
    if (!means_.contains(record.default_method)) throw InputError("has no curve of its default method");
    default_fractures_ = curve_in(json.value("fractures", Json::array()));
    if (json.contains(Json::json_pointer("/comparison/verdict"))) comparison = comparison_in(json["comparison"]);
    if (comparison && !json.contains("requested")) revise_earlier_verdict(record, *comparison);
    batch = json.value(Json::json_pointer("/provenance/settings/batch"), "");
    date = json.value(Json::json_pointer("/provenance/settings/date"), "");
    set_by_hand = decisions_in(json);
  } catch (const InputError& error) {
    throw refusal(error.what());
  } catch (const Json::parse_error& error) {
    throw refusal(
        error.byte <= 1
            ? "is not a result of Neckline. Give the output folder of `flc`, its result.json, a table or a card"
            : "is not a complete result of Neckline. Evaluate the campaign again");
  } catch (const Json::exception& error) {
    throw refusal(text("is not a complete result of Neckline: {}", error.what()));
  }
}

forming::CurveSet StoredResult::curves_of(const forming::LimitChoice& choice) const {
  const auto means = means_.find(choice.reading.empty() ? choice.method : choice.reading);
  if (means == means_.end()) throw UsageError(text("{}: has no curve of \"{}\"", file.string(), choice.method));
  if (limit_curve(record.specimens, choice.method, choice.reading).size() == means->second.size() &&
      std::ranges::count(record.methods(), choice.method) > 0)
    return {record, choice};
  const bool with_cracks = choice.with_cracks && choice.method == record.default_method;
  return {record, choice.method, means->second, with_cracks ? default_fractures_ : Curve()};
}

forming::Reference StoredResult::as_reference() const {
  if (std::ranges::all_of(means_, [](const auto& entry) { return entry.second.empty(); }))
    throw InputError(text("{}: holds no curve to compare with", file.string()));
  const forming::SpecimenRecord sheet = record.sheet();
  forming::Reference reference{.thickness_mm = sheet.thickness_mm};
  for (const auto& [method, limits] : means_) {
    const forming::CurveSet set = curves_of({method});
    reference.curves[lower_case(sheet.material)][method] = set.points;
    if (std::ranges::any_of(set.notices, &forming::Notice::is_outdated)) reference.outdated.push_back(method);
  }
  return reference;
}

}  // namespace neckline::report
