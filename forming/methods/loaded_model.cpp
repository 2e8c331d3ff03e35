#include "forming/methods/loaded_model.h"

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::forming {

nn::Model read_model(const io::Path& file) {
  nn::Model model = nn::load_model(file);
  if (model.recipe == "trailing-rates-1" || model.recipe == "trailing-rates-2") {
    throw InputError(text(
        "{}: this model learnt an earlier definition of the onset, whose limits are too high to design with. Use "
        "the shipped model, or train yours again: neckline train CAMPAIGN --init THIS_MODEL -o NEW.safetensors",
        file.string()));
  }
  if (model.recipe != kRateRecipe.name && model.recipe != kDifferenceRecipe.name)
    throw InputError(
        text("{}: the model takes \"{}\" frames, which this version cannot make", file.string(), model.recipe));
  return model;
}

void Calibration::store_in(nn::Model& model) const {
  model.calibration = {{"bias", bias}, {"uncertainty", uncertainty}};
}

LoadedModel::LoadedModel(engine::Backend& backend, const nn::Model& model, const FrameRecipe& recipe,
                         PaperVariant paper_variant)
    : network(backend, model.architecture, model.weights, false),
      class_centres(model.class_centres),
      variant(paper_variant) {
  if (model.recipe != recipe.name)
    throw InputError(text("the model takes \"{}\" frames, which belong to another method", model.recipe));
  if (model.calibration.contains("bias") && model.calibration.contains("uncertainty"))
    calibration = {model.calibration.at("bias"), model.calibration.at("uncertainty")};
  if (model.architecture.side != recipe.side) {
    throw InputError(text("the model takes frames of side {}, but \"{}\" frames have {}", model.architecture.side,
                          recipe.name, recipe.side));
  }
}

double LoadedModel::score(const nn::Embedding& embedding) const {
  const auto& [before, after] = class_centres;
  double along = 0, length_squared = 0;
  for (std::size_t i = 0; i < embedding.size(); ++i) {
    along += (embedding[i] - before[i]) * (after[i] - before[i]);
    length_squared += (after[i] - before[i]) * (after[i] - before[i]);
  }
  // Training pushes the centres to a distance of about 1.
  if (!(length_squared > 0.01))
    throw NumericError("the model has not learned to recognise a neck; train it for longer");
  return along / length_squared;
}

Image probability_map(const LoadedModel& model, const Window& window, const nn::Frame& frame, const Image& field) {
  Image map(window.side(), window.side());
  map.values = nn::predict(model.network, {&frame, 1}).front().probability;
  return window.paste(map, field);
}

}  // namespace neckline::forming
