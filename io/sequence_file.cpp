#include "io/sequence_file.h"

#include <algorithm>
#include <cstring>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "io/checksum.h"

namespace neckline::io {
namespace {

constexpr const char* kKind = "neckline-sequence";
constexpr int kVersion = 1;
constexpr std::string_view kSimulationPrefix = "simulation.";
/// One for each stage, and a last one for the metadata and all other arrays. The first release wrote none.
constexpr const char* kChecksums = "checksums";

std::string assumption_key(std::size_t index) { return text("assumption.{}", index); }

std::vector<float> flatten(const std::vector<Point>& points) {
  std::vector<float> values;
  values.reserve(3 * points.size());
  for (const Point& point : points) values.insert(values.end(), point.begin(), point.end());
  return values;
}

std::vector<Point> to_points(std::vector<float> values, float scale) {
  for (float& value : values) value *= scale;
  std::vector<Point> points(values.size() / 3);
  std::memcpy(points.data(), values.data(), points.size() * sizeof(Point));
  return points;
}

class SequenceFile final : public StageSource {
 public:
  SequenceFile(const Path& path, std::optional<double> mm_per_px) : file_(path) {
    file_.require_format(kKind, kVersion);
    recording_.format = "native sequence";
    recording_.stages = file_.integer("stages", 1, kMostStages);
    points_ = file_.integer("points", 1, kMostPoints);
    file_.require_array("position", {recording_.stages, points_, 3});
    if (file_.contains(kChecksums)) {
      checksums_ = file_.read(kChecksums, {recording_.stages + 1, 2});
      check_description();
    }
    const bool pixels = file_.word("length_unit") == "px";
    recording_.in_pixels = pixels && !mm_per_px;
    scale_ = pixels ? static_cast<float>(mm_per_px.value_or(1)) : 1;
    recording_.reference = to_points(file_.read("reference", {points_, 3}), scale_);
    recording_.material = file_.word("material");
    recording_.time_s = channel("time_s");
    recording_.travel_mm = channel("travel_mm");
    recording_.numbers = channel("numbers");
    for (const std::vector<double>* order : {&recording_.time_s, &recording_.numbers}) {
      if (std::ranges::adjacent_find(*order, std::greater_equal<>()) != order->end()) {
        throw InputError(text("{}: its stages are not in time order", path.string()));
      }
    }
    for (const auto& [key, value] : file_.metadata()) {
      if (key.starts_with(kSimulationPrefix)) {
        recording_.simulation[key.substr(kSimulationPrefix.size())] = file_.number(key);
      }
    }
    const Metadata& metadata = file_.metadata();
    recording_.simulated = !recording_.simulation.empty() || metadata.contains("simulated");
    if (metadata.contains("thickness_mm")) recording_.thickness_mm = file_.number("thickness_mm");
    if (metadata.contains("punch_speed_mm_s")) recording_.punch_speed_mm_s = file_.number("punch_speed_mm_s");
    if (metadata.contains("strain_source")) recording_.strain_source = file_.word("strain_source");
    for (int i = 0; metadata.contains(assumption_key(i)); ++i)
      recording_.assumptions.push_back(file_.word(assumption_key(i)));
  }

  [[nodiscard]] Stage read(int index) const override {
    std::vector<float> coordinates = file_.read_slice("position", {recording_.stages, points_, 3}, index);
    Stage stage;
    if (file_.contains("major")) {
      stage.major = file_.read_slice("major", {recording_.stages, points_}, index);
      stage.minor = file_.read_slice("minor", {recording_.stages, points_}, index);
    }
    if (!checksums_.empty()) {
      Checksum sum;
      for (const std::vector<float>* values : {&coordinates, &stage.major, &stage.minor}) sum.add(*values);
      require_stored(sum, index, text("stage {}", index));
    }
    stage.position = to_points(std::move(coordinates), scale_);
    lose_points_at_origin(stage.position, recording_.reference);
    return stage;
  }

 private:
  void check_description() const {
    Checksum sum;
    sum.add(file_.metadata());
    sum.add(file_.read("reference", {points_, 3}));
    for (const char* name : {"time_s", "travel_mm", "numbers"}) {
      if (file_.contains(name)) sum.add(file_.read(name, {recording_.stages}));
    }
    require_stored(sum, recording_.stages, "its description of the test");
  }

  void require_stored(const Checksum& sum, int row, std::string_view part) const {
    if (std::ranges::equal(sum.halves(), std::span(checksums_).subspan(2 * static_cast<std::size_t>(row), 2)))
      return;
    throw InputError(text("{}: damaged: {} does not match its checksum. Copy or convert the recording again",
                          file_.path().string(), part));
  }

  [[nodiscard]] std::vector<double> channel(const std::string& name) const {
    if (!file_.contains(name)) return {};
    const std::vector<float> values = file_.read(name, {recording_.stages});
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
      throw InputError(text("{}: \"{}\" holds a value that is not a number", file_.path().string(), name));
    }
    return {values.begin(), values.end()};
  }

  SafetensorsFile file_;
  std::vector<float> checksums_;
  int points_ = 0;
  float scale_ = 1;
};

}  // namespace

std::unique_ptr<StageSource> open_sequence(const Path& file, std::optional<double> mm_per_px) {
  return std::make_unique<SequenceFile>(file, mm_per_px);
}

void write_sequence(const Path& file, const StageSource& source) {
  write_sequence(file, source, source.recording());
}

void write_sequence(const Path& file, const StageSource& source, const Recording& recording) {
  const int stages = recording.stages;
  const int points = static_cast<int>(recording.reference.size());
  Metadata metadata{{"format", kKind},
                    {"version", std::to_string(kVersion)},
                    {"stages", std::to_string(stages)},
                    {"points", std::to_string(points)},
                    {"length_unit", recording.in_pixels ? "px" : "mm"},
                    {"material", recording.material}};
  for (const auto& [key, value] : recording.simulation)
    metadata[text("{}{}", kSimulationPrefix, key)] = text("{}", value);

  if (recording.simulated && recording.simulation.empty()) metadata["simulated"] = "yes";
  if (recording.thickness_mm) metadata["thickness_mm"] = text("{}", *recording.thickness_mm);
  if (recording.punch_speed_mm_s) metadata["punch_speed_mm_s"] = text("{}", *recording.punch_speed_mm_s);
  if (!recording.strain_source.empty()) metadata["strain_source"] = recording.strain_source;
  for (std::size_t i = 0; i < recording.assumptions.size(); ++i)
    metadata[assumption_key(i)] = recording.assumptions[i];

  // The checksums come last in the file, so they can grow while the other arrays are written.
  std::vector<Checksum> sums(stages + 1);
  sums.back().add(metadata);
  const auto summed = [&](int row, std::vector<float> values) {
    sums[row].add(values);
    return values;
  };
  std::vector<FloatArray> arrays{
      {"reference", {points, 3}, [&](int) { return summed(stages, flatten(recording.reference)); }},
      {"position",
       {stages, points, 3},
       [&](int stage) { return summed(stage, flatten(source.read(stage).position)); },
       stages}};
  if (!source.read(0).major.empty()) {
    arrays.push_back(
        {"major", {stages, points}, [&](int stage) { return summed(stage, source.read(stage).major); }, stages});
    arrays.push_back(
        {"minor", {stages, points}, [&](int stage) { return summed(stage, source.read(stage).minor); }, stages});
  }
  const auto add_channel = [&](const char* name, const std::vector<double>& values) {
    if (values.empty()) return;
    arrays.push_back(
        {name, {stages}, [&](int) { return summed(stages, std::vector<float>(values.begin(), values.end())); }});
  };
  add_channel("time_s", recording.time_s);
  add_channel("travel_mm", recording.travel_mm);
  add_channel("numbers", recording.numbers);
  const auto halves_of = [&](int row) {
    const auto [upper, lower] = sums[row].halves();
    return std::vector{upper, lower};
  };
  arrays.push_back({kChecksums, {stages + 1, 2}, halves_of, stages + 1});
  write_safetensors(file, metadata, arrays);
}

}  // namespace neckline::io
