#pragma once

#include <any>
#include <span>

#include "forming/methods/loaded_model.h"
#include "forming/methods/onset.h"
#include "forming/specimen/neck_history.h"

namespace neckline::forming {

inline constexpr const char* kNetwork = "network";
inline constexpr const char* kPaper = "paper";
inline constexpr const char* kRateRise = "rate_rise";
inline constexpr const char* kLineFit = "line_fit";
inline constexpr const char* kRateRatio = "rate_ratio";
inline constexpr const char* kIso = "iso";

/// Among an answer's `doubts`. Stored results are searched for these words.
inline constexpr const char* kRuleSeesNoNeck = "neither the flanks nor the depth show a neck before the crack";

/// A method's answer for one specimen, before it has seen the others of that geometry.
struct PendingOnset {
  Onset onset;
  /// The data that the method's `finish` needs.
  std::any kept;
};

/// Answers include the uncertainty of the window. They are `no_neck` if there is no onset to find.
struct Method {
  const char* name;
  PendingOnset (*on_field)(const Specimen&, const Models&, Random);
  /// Null if it needs a field.
  Onset (*on_history)(const NeckHistory&) = nullptr;
  /// Completes the pending answers of one geometry together. Null if each answer is final already.
  void (*finish)(std::span<PendingOnset>) = nullptr;
  /// The recipe of its model's frames. Null if it has no model.
  const FrameRecipe* recipe = nullptr;
  /// False if the method finds no moment of onset, but reads its limit from the last stage.
  bool finds_onset = true;
  /// Whether reports show it first. The other methods are folded away.
  bool main = false;
};

/// The default comes first. The default for a history is the first that has `on_history`.
std::span<const Method> all_methods();
/// Throws `UsageError` for an unknown name.
const Method& method_named(std::string_view name);

std::vector<std::string> method_names();

/// The `wanted` methods in that order, or all if it is empty. Throws `UsageError` for an unknown name.
std::vector<std::string> chosen_methods(const std::vector<std::string>& wanted);

}  // namespace neckline::forming
