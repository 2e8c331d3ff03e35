#include "nn/device_choice.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/cpu/cpu_backend.h"
#include "engine/cuda/cuda_backend.h"
#include "nn/self_check.h"

namespace neckline::nn {

namespace {

using engine::Precision;

/// Starting CUDA, planning the layers and the check take seconds. A core does about so many multiplications in
/// five.
constexpr double kWorthAGpuPerThread = 2.5e11;

ChosenDevice on_cpu(InstructionSet set, Precision precision, ThreadPool& pool, std::string reason) {
  const auto make = [=](ThreadPool& own) { return std::make_unique<engine::CpuBackend>(own, set, precision); };
  return {make(pool), std::move(reason), make};
}

ChosenDevice on_gpu(const DeviceRequest& request, ThreadPool& pool) {
  const std::shared_ptr<engine::cuda::Device> device = request.open_gpu();
  engine::CpuBackend cpu(pool, request.instruction_set);
  // The check is sharpest in fp32, so our own kernels always take that one.
  auto gpu = std::make_unique<engine::cuda::CudaBackend>(device, Precision::fp32);
  check_against(cpu, *gpu);
  if (request.precision != Precision::fp32) {
    gpu = std::make_unique<engine::cuda::CudaBackend>(device, request.precision);
    check_against(cpu, *gpu);
  }
  return {std::move(gpu), "it passed its check against the CPU", [request](ThreadPool&) {
            return std::make_unique<engine::cuda::CudaBackend>(request.open_gpu(), request.precision);
          }};
}

}  // namespace

ChosenDevice choose_device(const DeviceRequest& request, ThreadPool& pool) {
  const InstructionSet set = request.instruction_set;
  if (request.wish == DeviceWish::cuda && request.precision == Precision::int16)
    throw UsageError("--precision int16 is the CPU's; a GPU computes in fp32, tf32 or bf16");
  if (request.wish == DeviceWish::cpu || request.precision == Precision::int16)
    return on_cpu(set, request.precision, pool, "it was asked for");
  if (request.wish == DeviceWish::automatic && request.precision == Precision::fp32 &&
      request.multiplications < kWorthAGpuPerThread * pool.size()) {
    return on_cpu(set, Precision::fp32, pool, "the job is too short to gain from a GPU");
  }
  try {
    return on_gpu(request, pool);
  } catch (const DeviceError& error) {
    if (request.wish == DeviceWish::cuda) throw DeviceError(text("--device cuda: {}", error.what()));
    return on_cpu(set, Precision::fp32, pool, error.what());
  }
}

}  // namespace neckline::nn
