#include "forming/stages/model_file.h"

#include <sstream>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "io/safetensors.h"

namespace neckline::stages {
namespace {

constexpr const char* kForestsFormat = "neckline-forests";
constexpr int kForestsVersion = 1;
/// Feature, threshold, child and the shares.
constexpr int kNodeFloats = 3 + stats::kClasses;
/// Indices are stored as floats.
constexpr int kMostNodes = 1 << 24;

io::FloatArray whole_array(std::string name, std::vector<int> shape, std::vector<float> values) {
  return {std::move(name), std::move(shape), [values = std::move(values)](int) { return values; }};
}

/// Checks all that a walk through the trees relies on.
stats::Forest read_forest(const io::SafetensorsFile& file, const std::string& key, int columns) {
  const auto whole = [&](float value, int lowest, int highest) {
    if (!(value >= static_cast<float>(lowest) && value <= static_cast<float>(highest)))
      throw InputError(text("{}: a tree of {} is damaged", file.path().string(), file.word(key + "geometry")));
    return static_cast<int>(value);
  };
  int left = file.integer(key + "nodes", 1, kMostNodes);
  const std::vector<float> values = file.read(key + "nodes", {left, kNodeFloats});
  const float* next = values.data();
  stats::Forest forest{columns};
  for (const float size : file.read(key + "sizes", {file.integer(key + "trees", 1, kMostNodes)})) {
    const int count = whole(size, 1, left);
    left -= count;
    stats::Forest::Tree& tree = forest.trees.emplace_back(count);
    for (int i = 0; i < count; ++i, next += kNodeFloats) {
      tree[i] = {whole(next[0], -1, columns - 1), next[1]};
      whole(next[1], INT32_MIN / 2, INT32_MAX / 2);
      if (tree[i].feature >= 0) tree[i].child = whole(next[2], i + 1, count - 2);
      for (int kind = 0; kind < stats::kClasses; ++kind) whole(tree[i].shares[kind] = next[3 + kind], 0, 1);
    }
  }
  return forest;
}

}  // namespace

void save_model(const io::Path& file, const StageModel& model) {
  io::Metadata metadata{{"format", kForestsFormat},
                        {"version", std::to_string(kForestsVersion)},
                        {"feature", model.descriptor.feature->name},
                        {"area", model.descriptor.area->name},
                        {"material", model.material},
                        {"forests", std::to_string(model.forests.size())},
                        {"simulated_data", model.simulated_data ? "yes" : "no"},
                        {"simulated_raters", model.simulated_raters ? "yes" : "no"},
                        {"trained_on", ""}};
  if (!std::isnan(model.thickness_mm)) metadata["thickness_mm"] = text("{}", model.thickness_mm);
  for (const std::string& digest : model.trained_on) metadata["trained_on"] += digest + ' ';
  std::vector<io::FloatArray> arrays;
  for (const auto& [geometry, tuned] : model.forests) {
    std::vector<float> sizes, nodes;
    for (const stats::Forest::Tree& tree : tuned.forest.trees) {
      sizes.push_back(static_cast<float>(tree.size()));
      for (const auto& [feature, threshold, child, shares] : tree) {
        nodes.insert(nodes.end(), {static_cast<float>(feature), threshold, static_cast<float>(child)});
        nodes.insert(nodes.end(), shares.begin(), shares.end());
      }
    }
    const std::string key = text("forest.{}.", arrays.size() / 2);
    const int trees = static_cast<int>(sizes.size()), count = static_cast<int>(nodes.size() / kNodeFloats);
    metadata[key + "geometry"] = geometry;
    for (const auto& [name, value] : {std::pair{"trees", trees},
                                      {"nodes", count},
                                      {"depth", tuned.options.depth},
                                      {"leaf", tuned.options.leaf}})
      metadata[key + name] = std::to_string(value);
    arrays.push_back(whole_array(key + "sizes", {trees}, std::move(sizes)));
    arrays.push_back(whole_array(key + "nodes", {count, kNodeFloats}, std::move(nodes)));
  }
  io::write_safetensors(file, metadata, arrays);
}

StageModel load_model(const io::Path& path) {
  const io::SafetensorsFile file(path);
  file.require_format(kForestsFormat, kForestsVersion);
  StageModel model{.material = file.word("material"),
                   .thickness_mm = file.metadata().contains("thickness_mm") ? file.number("thickness_mm") : NAN,
                   .simulated_data = file.word("simulated_data") == "yes",
                   .simulated_raters = file.word("simulated_raters") == "yes"};
  try {
    model.descriptor = descriptors_of({file.word("feature")}, {file.word("area")}).front();
  } catch (const UsageError& error) {
    throw InputError(text("{}: {}", path.string(), error.what()));
  }
  std::istringstream digests(file.word("trained_on"));
  for (std::string digest; digests >> digest;) model.trained_on.insert(digest);
  for (int i = 0; i < file.integer("forests", 1, 1000); ++i) {
    const std::string key = text("forest.{}.", i);
    model.forests[file.word(key + "geometry")] = {
        {file.integer(key + "trees", 1, kMostNodes), file.integer(key + "depth", 1, kMostNodes),
         file.integer(key + "leaf", 1, kMostNodes)},
        read_forest(file, key, model.descriptor.columns())};
  }
  return model;
}

}  // namespace neckline::stages
