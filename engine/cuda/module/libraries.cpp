#include "engine/cuda/module/libraries.h"

#include <cudnn.h>

#include "engine/base/error.h"
#include "engine/base/platform.h"
#include "engine/base/text.h"

namespace neckline::engine::cuda {

void load_cudnn_parts() {
  const std::filesystem::path folder =
      library_holding(find_symbol("libcudnn.so.9", "cudnnGetVersion")).parent_path();
  const auto load = [](const std::string& name, const std::filesystem::path& likely_folder) {
    const std::string failure = load_library(
        std::filesystem::exists(likely_folder / name) ? likely_folder / name : std::filesystem::path(name));
    if (!failure.empty()) throw DeviceError(text("cuDNN is incomplete: {}", failure));
  };
  for (const char* part : {"graph", "heuristic", "engines_precompiled", "engines_runtime_compiled", "ops"})
    load(text("libcudnn_{}.so.9", part), folder);
  // 9.19 does not have this part, and 9.28 does.
  if (constexpr const char* kNewerPart = "libcudnn_engines_tensor_ir.so.9";
      cudnnGetVersion() >= 92800 || std::filesystem::exists(folder / kNewerPart))
    load(kNewerPart, folder);
  // Where NVIDIA's Python packages put it.
  load(text("libcublasLt.so.{}", CUDART_VERSION / 1000), folder / text("../../cu{}/lib", CUDART_VERSION / 1000));
}

}  // namespace neckline::engine::cuda
