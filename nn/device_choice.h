#pragma once

#include <cmath>
#include <functional>
#include <memory>

#include "engine/backend.h"
#include "engine/base/instruction_set.h"
#include "engine/base/thread_pool.h"

namespace neckline::engine::cuda {
class Device;
}

namespace neckline::nn {

enum class DeviceWish : std::uint8_t { automatic, cpu, cuda };

struct DeviceRequest {
  DeviceWish wish = DeviceWish::automatic;
  engine::Precision precision = engine::Precision::fp32;
  InstructionSet instruction_set = best_instruction_set();
  /// About how many the whole job needs; see `multiplications_for`.
  double multiplications = HUGE_VAL;
  /// Throws `DeviceError` if there is none.
  std::function<std::shared_ptr<engine::cuda::Device>()> open_gpu;
};

struct ChosenDevice {
  std::unique_ptr<engine::Backend> backend;
  std::string reason;
  /// Makes one more of the same kind, without another check, for work side by side. The CPU's uses the pool.
  std::function<std::unique_ptr<engine::Backend>(ThreadPool&)> another;
};

/// A GPU is taken only after `check_against` the CPU. If there is none that passes, `automatic` takes the CPU and
/// `cuda` throws. Nor does `automatic` open a GPU for a job too short to repay that, unless the precision needs
/// one.
ChosenDevice choose_device(const DeviceRequest& request, ThreadPool& pool);

}  // namespace neckline::nn
