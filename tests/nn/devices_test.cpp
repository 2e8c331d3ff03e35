#include "engine/cpu/cpu_backend.h"
#include "nn/device_choice.h"
#include "nn/pair_batch.h"
#include "nn/self_check.h"
#include "tests/nn/toy.h"
#include "tests/support/gpus.h"
#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

using namespace nn;
using engine::Precision;

std::optional<Model> train_on(engine::Backend&& backend, const TrainingOptions& options,
                              const TrainingObserver& observer = {}) {
  return train(backend, untrained(), toy_examples(20, 1), toy_examples(6, 2), options, observer);
}

class CudaTraining : public OnDevice, public ::testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override { open(GetParam()); }
  engine::CpuBackend cpu() { return engine::CpuBackend(pool_); }

  ThreadPool pool_{2};
};
INSTANTIATE_TEST_SUITE_P(Nn, CudaTraining, both_devices(), [](const auto& test) { return test.param; });

TEST_P(CudaTraining, DrawsTheSamePixelsAsTheCpu) {
  const std::vector<Example> examples = toy_examples(8, 1);
  const auto drawn = [&](engine::Backend&& backend) {
    const PairBatch batch = PairSampler(backend, examples, kSmall.side).draw(70, Random(1));
    return std::array{backend.download(batch.images), backend.download(batch.masks),
                      backend.download(batch.unlike)};
  };
  const auto got = drawn(backend()), wanted = drawn(cpu());
  for (std::size_t i = 0; i < got.size(); ++i) EXPECT_LT(relative_error(got[i], wanted[i]), 1e-6) << i;
}

TEST_P(CudaTraining, PassesTheCheckAtEachPrecision) {
  engine::CpuBackend trusted = cpu();
  for (const Precision precision : {Precision::fp32, Precision::tf32, Precision::bf16}) {
    if (!device_->supports(precision)) continue;
    engine::cuda::CudaBackend candidate = backend(precision);
    EXPECT_NO_THROW(check_against(trusted, candidate));
  }
}

TEST_P(CudaTraining, LossFollowsTheCpusAcrossAChangeOfDevice) {
  const Scratch scratch;
  TrainingOptions options{.steps = 24, .pairs = 4, .log_interval = 1};
  std::vector<float> losses;
  const auto until = [&](int last) {
    return [&, last](const TrainingStatus& status) {
      losses.push_back(static_cast<float>(status.loss));
      return status.step != last;
    };
  };
  train_on(cpu(), options, until(0));
  const std::vector<float> wanted = std::exchange(losses, {});
  options.checkpoint = scratch / "checkpoint";
  train_on(cpu(), options, until(4));
  train_on(backend(), options, until(20));
  train_on(cpu(), options, until(0));
  EXPECT_LT(relative_error(losses, wanted), 1e-2);
}

TEST_P(CudaTraining, RepeatsToTheBit) {
  const auto weights = [&] { return train_on(backend(), {.steps = 5, .pairs = 2}).value_or(Model{}).weights; };
  const Weights first = weights();
  EXPECT_FALSE(first.empty());
  EXPECT_EQ(first, weights());
}

TEST_P(CudaTraining, FullSizeNetworkMatchesTheCpu) {
  // The stand-in would take minutes at the paper's size.
  const Architecture architecture = GetParam() == "RealGpu" ? Architecture{} : Architecture{.width = 8, .side = 24};
  const Weights weights = initial_weights(architecture, Random(1));
  std::vector<Frame> frames(5);
  for (std::size_t i = 0; i < frames.size(); ++i)
    frames[i] = normal_values(architecture.side * architecture.side * kInputChannels, Random(i));
  const auto run_on = [&](engine::Backend&& backend) {
    return predict(SiameseUNet(backend, architecture, weights, false), frames);
  };
  const std::vector<Prediction> got = run_on(backend()), wanted = run_on(cpu());
  for (std::size_t i = 0; i < frames.size(); ++i) {
    EXPECT_LT(relative_error(got[i].embedding, wanted[i].embedding), 1e-4);
    EXPECT_LT(relative_error(got[i].probability, wanted[i].probability), 1e-4);
  }
}

TEST(CudaSteps, AllocateNothingAndWaitOnlyToLog) {
  const auto device = std::make_shared<HostDevice>();
  std::vector<std::pair<int, int>> counts;
  train_on(engine::cuda::CudaBackend(device, Precision::fp32, 1000), {.steps = 40, .pairs = 2},
           [&](const TrainingStatus& status) {
             counts.emplace_back(device->allocations, device->waits);
             return status.step < 35;
           });
  // Between steps 15 and 35, the loss was read at 20 and 30.
  EXPECT_EQ(counts.at(34), std::pair(counts.at(14).first, counts.at(14).second + 2));
}

TEST(CudaSteps, RunningOutOfMemoryKeepsTheCheckpoint) {
  const Scratch scratch;
  const TrainingOptions options{.steps = 6, .pairs = 2, .checkpoint = scratch / "checkpoint"};
  const auto device = std::make_shared<HostDevice>();
  train_on(engine::cuda::CudaBackend(device, Precision::bf16, 0), options,
           [](const TrainingStatus& status) { return status.step < 3; });
  const std::string before = scratch.read("checkpoint");
  device->floats_left = 60'000;
  EXPECT_THAT([&] { train_on(engine::cuda::CudaBackend(device, Precision::bf16, 0), options); },
              refuses<DeviceError>("out of memory"));
  EXPECT_EQ(scratch.read("checkpoint"), before);
  EXPECT_EQ(train_on(engine::ReferenceBackend(), options).value_or(Model{}).provenance["precision"], "bf16,fp32");
}

/// Runs only the first third of one kind of kernel's threads.
struct FaultyDevice : HostDevice {
  std::size_t broken = 0;
  bool used = false;

  float* allocate(std::size_t count) override { return new float[count](); }
  void launch(const engine::cuda::Kernel& kernel, Index threads) override {
    used = used || kernel.index() == broken;
    HostDevice::launch(kernel, kernel.index() == broken ? threads / 3 : threads);
  }
};

TEST(DeviceChoice, NeverTakesAGpuWithABrokenKernel) {
  ThreadPool pool(1);
  engine::CpuBackend cpu(pool);
  int caught = 0;
  for (std::size_t broken = 0; broken < std::variant_size_v<engine::cuda::Kernel>; ++broken) {
    const auto device = std::make_shared<FaultyDevice>();
    device->broken = broken;
    device->fuses = false;
    engine::cuda::CudaBackend gpu(device, Precision::fp32, 0);
    try {
      check_against(cpu, gpu);
      EXPECT_FALSE(device->used) << "kernel " << broken;
    } catch (const DeviceError&) {
      ++caught;
    }
  }
  // The network has no use for the gradient of softmax, nor in fp32 for copies.
  EXPECT_EQ(caught, std::variant_size_v<engine::cuda::Kernel> - 2);
}

/// Rounds each layer differently, by several times what another order of summation would.
struct RoundingDevice : HostDevice {
  Random random{1};

  void convolve(const Convolution& c, const engine::cuda::Operands& operands) override {
    HostDevice::convolve(c, operands);
    if (c.direction != engine::cuda::Direction::forward) return;
    for (float& value : std::span(static_cast<float*>(operands.y), c.items * c.y().strides[0]))
      value += static_cast<float>(2e-6 * random.normal());
  }
};

TEST(DeviceChoice, RoundingDoesNotFailTheCheck) {
  ThreadPool pool(1);
  engine::CpuBackend cpu(pool);
  const auto device = std::make_shared<RoundingDevice>();
  device->fuses = false;
  engine::cuda::CudaBackend gpu(device, Precision::fp32, 0);
  for (int round = 0; round < 10; ++round) EXPECT_NO_THROW(check_against(cpu, gpu));
}

TEST(DeviceChoice, OpensNoGpuForAShortJobAndChecksOneOnlyOnce) {
  ThreadPool pool(1);
  std::vector<std::shared_ptr<HostDevice>> opened;
  DeviceRequest request{.multiplications = 1e9,
                        .open_gpu = [&] { return opened.emplace_back(std::make_shared<HostDevice>()); }};
  EXPECT_THAT(choose_device(request, pool).another(pool)->name(), ::testing::StartsWith("cpu"));
  EXPECT_TRUE(opened.empty());

  request.multiplications = 1e13;
  EXPECT_THAT(choose_device(request, pool).another(pool)->name(), ::testing::StartsWith("cuda"));
  ASSERT_EQ(opened.size(), 2);
  EXPECT_GT(opened[0]->waits, 0);
  EXPECT_EQ(opened[1]->waits, 0);

  request.multiplications = 1e9;
  request.wish = DeviceWish::cuda;
  EXPECT_THAT(choose_device(request, pool).backend->name(), ::testing::StartsWith("cuda"));
  request.precision = Precision::int16;
  EXPECT_THAT([&] { choose_device(request, pool); }, refuses<UsageError>("is the CPU's"));
}

TEST(DeviceChoice, FallsBackOrFailsWithTheCause) {
  ThreadPool pool(1);
  DeviceRequest request{.precision = Precision::bf16, .open_gpu = [] { return std::make_shared<HostDevice>(); }};
  EXPECT_EQ(choose_device(request, pool).backend->precision(), Precision::bf16);

  request.open_gpu = [] { return std::make_shared<FaultyDevice>(); };
  const ChosenDevice fallback = choose_device(request, pool);
  EXPECT_THAT(fallback.backend->name(), ::testing::StartsWith("cpu"));
  EXPECT_EQ(fallback.backend->precision(), Precision::fp32);
  EXPECT_THAT(fallback.reason, ::testing::HasSubstr("computes wrongly"));

  request.wish = DeviceWish::cuda;
  EXPECT_THAT([&] { choose_device(request, pool); }, refuses<DeviceError>("computes wrongly"));
  request.wish = DeviceWish::cpu;
  EXPECT_THAT([&] { choose_device(request, pool); }, refuses<UsageError>("needs a GPU"));
}

}  // namespace
}  // namespace neckline::testing
