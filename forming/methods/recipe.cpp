#include "forming/methods/recipe.h"

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::forming {

const FrameRecipe& recipe_named(std::string_view name) {
  for (const FrameRecipe* recipe : {&kDifferenceRecipe, &kRateRecipe, &kSquareRateRecipe}) {
    if (recipe->name == name) return *recipe;
  }
  throw InputError(text("the model takes \"{}\" frames, which this version cannot make", name));
}

}  // namespace neckline::forming
