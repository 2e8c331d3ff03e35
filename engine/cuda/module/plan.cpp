#include "engine/cuda/module/plan.h"

#include <algorithm>

#include "engine/cuda/module/graph.h"

namespace neckline::engine::cuda {
namespace {

constexpr std::int64_t kMostWorkspaceBytes = std::int64_t{1} << 30U;

bool usable(const Descriptor& configuration, const Convolution& convolution) {
  const Descriptor engine =
      configuration.parts(CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_BACKEND_ENGINE_DESCRIPTOR, 1).at(0);
  const auto notes = engine.get<cudnnBackendNumericalNote_t>(
      CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, CUDNN_TYPE_NUMERICAL_NOTE, CUDNN_NUMERICAL_NOTE_TYPE_COUNT);
  const auto behaviour = engine.get<cudnnBackendBehaviorNote_t>(
      CUDNN_ATTR_ENGINE_BEHAVIOR_NOTE, CUDNN_TYPE_BEHAVIOR_NOTE, CUDNN_BEHAVIOR_NOTE_TYPE_COUNT);
  // Compiling an engine would hold up every new batch size, and need a compiler on the user's machine.
  return acceptable(notes, convolution) &&
         std::ranges::count(behaviour, CUDNN_BEHAVIOR_NOTE_RUNTIME_COMPILATION) == 0;
}

std::vector<Descriptor> candidates(const Convolution& convolution, const Target& target) {
  const auto* const handle = std::get_if<cudnnHandle_t>(&target);
  const Descriptor graph = describe_graph(convolution, handle != nullptr ? *handle : nullptr);
  std::vector<Descriptor> found;
  for (const cudnnBackendHeurMode_t mode : {CUDNN_HEUR_MODE_A, CUDNN_HEUR_MODE_FALLBACK}) {
    Descriptor heuristic(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
    heuristic.set(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, {graph})
        .set(CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_TYPE_HEUR_MODE, mode);
    if (handle == nullptr) heuristic.set(CUDNN_ATTR_ENGINEHEUR_DEVICEPROP, {std::get<Descriptor>(target)});
    if (!heuristic.try_finalize()) continue;
    for (const Descriptor& configuration :
         heuristic.parts(CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR,
                         heuristic.count(CUDNN_ATTR_ENGINEHEUR_RESULTS))) {
      if (usable(configuration, convolution)) found.push_back(configuration);
    }
  }
  return found;
}

}  // namespace

bool acceptable(std::span<const cudnnBackendNumericalNote_t> notes, const Convolution& convolution) {
  // A ReLU that turned NaN into zero would hide a fault behind a plausible result. Ours does not.
  if (convolution.epilogue == Epilogue::bias_relu &&
      std::ranges::count(notes, CUDNN_NUMERICAL_NOTE_STRICT_NAN_PROP) == 0)
    return false;
  return std::ranges::none_of(notes, [&](cudnnBackendNumericalNote_t note) {
    switch (note) {
      case CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC:
      case CUDNN_NUMERICAL_NOTE_REDUCED_PRECISION_REDUCTION:
      case CUDNN_NUMERICAL_NOTE_DOWN_CONVERT_INPUTS:
      case CUDNN_NUMERICAL_NOTE_WINOGRAD_TILE_13x13:
        return true;
      case CUDNN_NUMERICAL_NOTE_TENSOR_CORE:
        return convolution.precision == Precision::fp32;
      default:
        return false;
    }
  });
}

std::optional<Plan> make_plan(const Convolution& convolution, const Target& target) {
  for (const Descriptor& configuration : candidates(convolution, target)) {
    Descriptor plan(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
    if (const auto* handle = std::get_if<cudnnHandle_t>(&target)) {
      plan.set(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, CUDNN_TYPE_HANDLE, *handle);
    } else {
      plan.set(CUDNN_ATTR_EXECUTION_PLAN_DEVICEPROP, {std::get<Descriptor>(target)});
    }
    plan.set(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, {configuration});
    if (!plan.try_finalize()) continue;
    const auto bytes = plan.get<std::int64_t>(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, CUDNN_TYPE_INT64, 1).at(0);
    if (bytes <= kMostWorkspaceBytes) return Plan{plan, static_cast<std::size_t>(bytes)};
  }
  return std::nullopt;
}

}  // namespace neckline::engine::cuda
