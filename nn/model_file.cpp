#include "nn/model_file.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::nn {
namespace {

constexpr const char* kModelKind = "neckline-model";
constexpr const char* kCheckpointKind = "neckline-checkpoint";
constexpr int kVersion = 1;
constexpr const char* kNetwork = "siamese-unet-vgg16";
constexpr std::string_view kProvenancePrefix = "training.", kCalibrationPrefix = "calibration.";
constexpr std::array kCentreNames{"centre.before", "centre.after"};

io::Metadata header(const char* kind, const Architecture& architecture, const std::string& recipe) {
  return {{"format", kind},
          {"version", std::to_string(kVersion)},
          {"network", kNetwork},
          {"width", std::to_string(architecture.width)},
          {"side", std::to_string(architecture.side)},
          {"recipe", recipe}};
}

Architecture read_architecture(const io::SafetensorsFile& file, const char* kind) {
  file.require_format(kind, kVersion);
  const Architecture architecture{file.integer("width", 1, 128), file.integer("side", 8, 256)};
  if (file.word("network") != kNetwork || architecture.side % 8 != 0) {
    throw InputError(text("{}: holds a kind of network that this program does not have", file.path().string()));
  }
  return architecture;
}

void add_arrays(std::vector<io::FloatArray>& arrays, const std::string& prefix, const Architecture& architecture,
                const Weights& weights) {
  std::size_t index = 0;
  for (const auto& [name, shape, side] : parameters_of(architecture)) {
    arrays.push_back({prefix + name, shape, [&values = weights.at(index++)](int) { return values; }});
  }
}

std::vector<float> read_finite(const io::SafetensorsFile& file, const std::string& name,
                               const engine::Shape& shape) {
  std::vector<float> values = file.read(name, shape);
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
    throw InputError(text("{}: damaged: \"{}\" holds a value that is not a number", file.path().string(), name));
  }
  return values;
}

Weights read_arrays(const io::SafetensorsFile& file, const std::string& prefix, const Architecture& architecture) {
  Weights weights;
  for (const auto& [name, shape, side] : parameters_of(architecture))
    weights.push_back(read_finite(file, prefix + name, shape));
  return weights;
}

io::Metadata provenance_in(const io::SafetensorsFile& stored) {
  io::Metadata provenance;
  for (const auto& [key, value] : stored.metadata()) {
    if (key.starts_with(kProvenancePrefix)) provenance[key.substr(kProvenancePrefix.size())] = value;
  }
  return provenance;
}

}  // namespace

void save_model(const io::Path& file, const Model& model) {
  io::Metadata metadata = header(kModelKind, model.architecture, model.recipe);
  for (const auto& [key, value] : model.provenance) metadata[text("{}{}", kProvenancePrefix, key)] = value;
  for (const auto& [key, value] : model.calibration)
    metadata[text("{}{}", kCalibrationPrefix, key)] = text("{}", value);
  std::vector<io::FloatArray> arrays;
  add_arrays(arrays, "", model.architecture, model.weights);
  for (int i = 0; i < 2; ++i) {
    arrays.push_back({kCentreNames[i], {model.architecture.embedding_size()}, [&model, i](int) {
                        return model.class_centres[i];
                      }});
  }
  io::write_safetensors(file, metadata, arrays);
}

Model load_model(const io::Path& file) {
  const io::SafetensorsFile stored(file);
  Model model;
  model.architecture = read_architecture(stored, kModelKind);
  model.recipe = stored.word("recipe");
  model.weights = read_arrays(stored, "", model.architecture);
  for (int i = 0; i < 2; ++i)
    model.class_centres[i] = read_finite(stored, kCentreNames[i], {model.architecture.embedding_size()});
  model.provenance = provenance_in(stored);
  for (const auto& [key, value] : stored.metadata()) {
    if (key.starts_with(kCalibrationPrefix))
      model.calibration[key.substr(kCalibrationPrefix.size())] = stored.number(key);
  }
  return model;
}

void save_checkpoint(const io::Path& file, const Checkpoint& checkpoint) {
  io::Metadata metadata = header(kCheckpointKind, checkpoint.architecture, checkpoint.recipe);
  metadata.insert({{"fingerprint", checkpoint.fingerprint},
                   {"step", std::to_string(checkpoint.optimiser.steps)},
                   {"precision", checkpoint.precisions},
                   {"best_step", std::to_string(checkpoint.best_step)},
                   {"best_loss", text("{}", checkpoint.best_loss)}});
  for (const auto& [key, value] : checkpoint.first_part) metadata[text("{}{}", kProvenancePrefix, key)] = value;
  std::vector<io::FloatArray> arrays;
  add_arrays(arrays, "", checkpoint.architecture, checkpoint.weights);
  add_arrays(arrays, "adam.mean.", checkpoint.architecture, checkpoint.optimiser.mean);
  add_arrays(arrays, "adam.variance.", checkpoint.architecture, checkpoint.optimiser.variance);
  add_arrays(arrays, "best.", checkpoint.architecture, checkpoint.best_weights);
  io::write_safetensors(file, metadata, arrays);
}

Checkpoint load_checkpoint(const io::Path& file) {
  constexpr int kMostSteps = std::numeric_limits<int>::max();
  const io::SafetensorsFile stored(file);
  const Architecture architecture = read_architecture(stored, kCheckpointKind);
  return {.architecture = architecture,
          .recipe = stored.word("recipe"),
          .fingerprint = stored.word("fingerprint"),
          .weights = read_arrays(stored, "", architecture),
          .optimiser = {stored.integer("step", 0, kMostSteps), read_arrays(stored, "adam.mean.", architecture),
                        read_arrays(stored, "adam.variance.", architecture)},
          .best_weights = read_arrays(stored, "best.", architecture),
          .best_step = stored.integer("best_step", 0, kMostSteps),
          .best_loss = stored.number("best_loss"),
          .precisions = stored.metadata().contains("precision") ? stored.word("precision") : "fp32",
          .first_part = provenance_in(stored)};
}

bool is_model_file(const io::Path& file) {
  const io::SafetensorsFile stored(file);
  return stored.metadata().contains("format") && stored.word("format") == kModelKind;
}

void copy_fitting_layers(const Model& from, Model& to) {
  const std::vector<Parameter> have = parameters_of(from.architecture), want = parameters_of(to.architecture);
  for (std::size_t weight = 0; weight < want.size(); weight += 2) {
    if (have[weight].shape != want[weight].shape) continue;
    to.weights[weight] = from.weights[weight];
    to.weights[weight + 1] = from.weights[weight + 1];
  }
}

void import_vgg16(const io::Path& file, const Architecture& architecture, Weights& weights) {
  if (architecture.width != Architecture{}.width) {
    throw UsageError(
        text("ImageNet weights fit a width of {} only, not {}", Architecture{}.width, architecture.width));
  }
  const io::SafetensorsFile stored(file);
  const std::vector<Parameter> parameters = parameters_of(architecture);
  std::size_t index = 0;
  for (const int layer : {0, 2, 5, 7, 10, 12, 14}) {
    const int inputs = parameters[index].shape[2], outputs = parameters[index].shape[3];
    const std::vector<float> filters =
        read_finite(stored, text("features.{}.weight", layer), {outputs, inputs, 3, 3});
    for (int o = 0; o < outputs; ++o) {
      for (int i = 0; i < inputs; ++i) {
        for (int tap = 0; tap < 9; ++tap)
          weights[index][(tap * inputs + i) * outputs + o] = filters[(o * inputs + i) * 9 + tap];
      }
    }
    weights[index + 1] = read_finite(stored, text("features.{}.bias", layer), {outputs});
    index += 2;
  }
}

}  // namespace neckline::nn
