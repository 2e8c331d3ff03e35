#include "forming/methods/loaded_model.h"

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::forming {

nn::Model read_model(const io::Path& file) {
  nn::Model model = nn::load_model(file);
  try {
    recipe_named(model.recipe);
  } catch (const InputError& error) {
    throw InputError(text("{}: {}", file.string(), error.what()));
  }
  return model;
}

LoadedModel::LoadedModel(engine::Backend& backend, const nn::Model& model, FrameRecipe::Input input)
    : recipe(recipe_named(model.recipe)),
      network(backend, model.architecture, model.weights, false),
      class_centres(model.class_centres) {
  if (recipe.input != input)
    throw InputError(text("the model takes \"{}\" frames, which are another method's", recipe.name));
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
    throw NumericError("the model has not learned to tell a neck from none; train it for longer");
  return along / length_squared;
}

Image probability_map(const LoadedModel& model, const Window& window, const nn::Frame& frame, const Image& field) {
  Image map(window.side(), window.side());
  map.values = nn::predict(model.network, {&frame, 1}).front().probability;
  return window.paste(map, field);
}

}  // namespace neckline::forming
