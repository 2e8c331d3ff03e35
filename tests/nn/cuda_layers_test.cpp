#include "engine/cpu/cpu_backend.h"
#include "nn/siamese_unet.h"
#include "tests/engine/op_cases.h"
#include "tests/support/gpus.h"

namespace neckline::testing {
namespace {

using engine::Precision;

class CudaLayers : public OnDevice, public ::testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override { open(GetParam()); }

  /// Calls `check(backend, tolerance)` at each precision that the device has.
  template <class Check>
  void at_each_precision(const Check& check) const {
    for (const auto& [precision, tolerance] :
         {std::pair{Precision::fp32, 1e-4}, {Precision::tf32, 5e-3}, {Precision::bf16, 2e-2}}) {
      if (!device_->supports(precision)) continue;
      SCOPED_TRACE(name_of(precision));
      engine::cuda::CudaBackend gpu = backend(precision);
      check(gpu, tolerance);
    }
  }
};
INSTANTIATE_TEST_SUITE_P(Nn, CudaLayers, both_devices(), [](const auto& test) { return test.param; });

/// Without ReLU, where a rounding would tip whole gradients.
std::vector<OpCase> layers_of(const nn::Architecture& architecture, int items) {
  constexpr engine::Activation kNone = engine::Activation::none;
  std::vector<OpCase> layers;
  for (const auto& [name, shape, side] : parameters_of(architecture)) {
    if (shape.size() == 4) layers.push_back(conv_case(name, {items, side, side, shape[2]}, shape[3], kNone));
    if (shape.size() == 2) layers.push_back(dense_case(name, items, shape[1], shape[0], kNone));
  }
  return layers;
}

TEST_P(CudaLayers, MatchTheCpuInAllDirectionsAtTheSizesThatWeRun) {
  // The paper's, and the shipped ones. The stand-in would take hours for them.
  std::vector<nn::Architecture> architectures{{64, 72}, {16, 72}, {16, 24}};
  if (GetParam() != "RealGpu") architectures = {{2, 8}};
  ThreadPool pool;
  engine::CpuBackend cpu(pool);
  for (const nn::Architecture& architecture : architectures) {
    for (const int items : {1, 16, 32}) {
      for (const OpCase& layer : layers_of(architecture, items)) {
        SCOPED_TRACE(layer.name + " of " + engine::describe(layer.inputs[0]));
        const Arrays inputs = random_inputs(layer), wanted = run_case(cpu, layer, inputs);
        at_each_precision([&](engine::Backend& gpu, double tolerance) {
          const Arrays got = run_case(gpu, layer, inputs);
          for (std::size_t i = 0; i < wanted.size(); ++i)
            EXPECT_LT(relative_error(got[i], wanted[i]), tolerance) << i;
          EXPECT_TRUE(got == run_case(gpu, layer, inputs)) << "a second run gives other bits";
        });
      }
    }
  }
}

TEST_P(CudaLayers, PassNanThroughRelu) {
  at_each_precision([](engine::Backend& gpu, double) {
    for (const OpCase& layer : layers_with_relu()) EXPECT_TRUE(passes_nan(gpu, layer)) << layer;
  });
}

}  // namespace
}  // namespace neckline::testing
