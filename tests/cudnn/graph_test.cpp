// What the real cuDNN can tell without a GPU.

#include "engine/cuda/module/graph.h"

#include <gtest/gtest.h>

#include <set>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/cuda/cuda_backend.h"
#include "engine/cuda/module/libraries.h"
#include "engine/cuda/module/plan.h"
#include "nn/pair_batch.h"

namespace neckline::engine::cuda {
namespace {

/// Computes nothing, and notes which convolutions it is asked about.
struct Recorder : Device {
  std::set<Convolution> asked;

  [[nodiscard]] std::string name() const override { return "recorder"; }
  [[nodiscard]] bool supports(Precision) const override { return true; }
  float* allocate(std::size_t count) override { return new float[count]; }
  void release(float* memory) noexcept override { delete[] memory; }
  void upload(std::span<const float>, float*) override {}
  void download(const float*, std::span<float>) override {}
  void launch(const Kernel&, Index) override {}
  std::optional<std::size_t> plan(const Convolution& convolution) override {
    asked.insert(convolution);
    return convolution.epilogue == Epilogue::none ? std::optional<std::size_t>(0) : std::nullopt;
  }
  void convolve(const Convolution&, const Operands&) override {}
};

/// Those of a training step and of one frame, in the networks of the self-check, the shipped models and the paper.
std::set<Convolution> convolutions_in(Precision precision) {
  const auto recorder = std::make_shared<Recorder>();
  CudaBackend backend(recorder, precision);
  for (const nn::Architecture architecture : {nn::Architecture{8, 16}, {16, 24}, {16, 72}, {64, 72}}) {
    nn::Weights weights;
    for (const nn::Parameter& parameter : parameters_of(architecture))
      weights.emplace_back(element_count(parameter.shape));
    const nn::SiameseUNet network(backend, architecture, weights, true);
    const auto images = [&](int items) {
      return backend.allocate({items, architecture.side, architecture.side, 3});
    };
    const Tensor masks = backend.allocate({16, architecture.side, architecture.side});
    pair_loss(network, {images(32), backend.allocate({16}), masks}, Random(1)).backward();
    static_cast<void>(network.decode(network.encode(Variable::constant(backend, images(1)))));
  }
  return recorder->asked;
}

TEST(Cudnn, FinalisesTheDescriptorsOfEveryLayer) {
  load_cudnn_parts();
  std::array<float, 1> memory{};
  for (const Precision precision : {Precision::fp32, Precision::tf32, Precision::bf16}) {
    const std::set<Convolution> all = convolutions_in(precision);
    EXPECT_GT(all.size(), 100);
    for (const Convolution& convolution : all) {
      EXPECT_NO_THROW(describe_graph(convolution, nullptr));
      EXPECT_NO_THROW(describe_operands(convolution, {&memory, &memory, &memory, &memory, &memory}));
    }
  }
}

TEST(Cudnn, RefusesShapesThatDoNotFit) {
  // A filter of even side cannot keep the image's size.
  for (const Direction direction : {Direction::forward, Direction::input_gradient, Direction::filter_gradient})
    EXPECT_THROW(describe_graph({.height = 8, .width = 8, .taps = 2, .direction = direction}, nullptr),
                 DeviceError);
}

TEST(Cudnn, TensorCoresAreOptInAndNondeterminismNever) {
  const std::array tensor_cores{CUDNN_NUMERICAL_NOTE_WINOGRAD, CUDNN_NUMERICAL_NOTE_TENSOR_CORE};
  EXPECT_FALSE(acceptable(tensor_cores, {.precision = Precision::fp32}));
  EXPECT_TRUE(acceptable(tensor_cores, {.precision = Precision::tf32}));
  EXPECT_FALSE(acceptable(std::array{CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC}, {.precision = Precision::bf16}));
}

TEST(Cudnn, FusesReluOnlyWithAPromiseToPassNanOn) {
  EXPECT_TRUE(acceptable({}, {.epilogue = Epilogue::bias}));
  EXPECT_FALSE(acceptable({}, {.epilogue = Epilogue::bias_relu}));
  EXPECT_TRUE(acceptable(std::array{CUDNN_NUMERICAL_NOTE_STRICT_NAN_PROP}, {.epilogue = Epilogue::bias_relu}));
}

/// cuDNN plans ahead of time from such a description. The figures beside the capability are merely plausible.
Descriptor described_gpu(int capability) {
  const std::string json = text(
      R"({{"cudnnVersion": {}, "schemaVersion": 4, "deviceName": "described",
      "deviceVer": {}, "multiProcessorCount": 100, "warpSize": 32,
      "maxSharedMemoryPerBlock": 49152, "maxSharedMemoryPerBlockOptin": {}, "reservedSharedMemoryPerBlock": 1024,
      "maxRegistersPerSM": 65536, "maxCtasPerSM": 16, "maxThreadsPerBlock": 1024, "maxBlockSize": [1024, 1024, 64],
      "maxThreadsPerSM": 1024, "regsPerBlock": 65536, "totalGlobalMem": 16000000000, "smClockRateKHz": 1500000,
      "l2CacheSize": 4194304, "maxGridSize": [2147483647, 65535, 65535], "memClockRateKHz": 1500000,
      "memoryBusWidth": 384, "supportCoopLaunch": 1, "pciDeviceId": 0, "isTccDriver": 0, "cudaDeviceId": 0, "driverVer": 13000}})",
      cudnnGetVersion(), 10 * capability, capability == 90 ? 232448 : 65536);
  return Descriptor(CUDNN_BACKEND_DEVICEPROP_DESCRIPTOR)
      .set_all(CUDNN_ATTR_DEVICEPROP_JSON_REPRESENTATION, CUDNN_TYPE_CHAR, json.size(), json.c_str())
      .finalize();
}

class CudnnPlans : public ::testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Capability, CudnnPlans, ::testing::Values(75, 86, 90),
                         ::testing::PrintToStringParamName());

TEST_P(CudnnPlans, ExistForEveryLayer) {
  const Descriptor gpu = described_gpu(GetParam());
  for (const Precision precision : {Precision::fp32, Precision::tf32, Precision::bf16}) {
    if (GetParam() < 80 && precision != Precision::fp32) continue;
    for (const Convolution& c : convolutions_in(precision)) {
      if (c.epilogue == Epilogue::bias_relu) continue;
      EXPECT_TRUE(make_plan(c, gpu)) << text("{}: {} x {} pixels, {} to {}, direction {}", name_of(precision),
                                             c.items, c.width * c.height, c.inputs, c.outputs,
                                             static_cast<int>(c.direction));
    }
  }
}

}  // namespace
}  // namespace neckline::engine::cuda
