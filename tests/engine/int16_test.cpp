#include <gtest/gtest.h>

#include "engine/base/error.h"
#include "engine/cpu/cpu_backend.h"
#include "tests/engine/op_cases.h"

namespace neckline::testing {
namespace {

using namespace engine;

std::vector<InstructionSet> sets_with_int16() {
  std::vector sets = supported_instruction_sets();
  std::erase(sets, InstructionSet::portable);
  return sets;
}

class Int16 : public ::testing::TestWithParam<InstructionSet> {
 protected:
  static Arrays run_on(int threads, const OpCase& c, const Arrays& inputs) {
    ThreadPool pool(threads);
    CpuBackend backend(pool, GetParam(), Precision::int16);
    return run_case(backend, c, inputs);
  }
  /// The output and the gradients of the input and the filters. A small error would mean that nothing was rounded.
  static void expect_reference(const OpCase& c, const Arrays& inputs, double least_error = 2e-5) {
    ReferenceBackend reference;
    const Arrays wanted = run_case(reference, c, inputs), got = run_on(2, c, inputs);
    for (std::size_t i = 0; i < wanted.size(); ++i) EXPECT_LT(relative_error(got[i], wanted[i]), 3e-3) << c << i;
    EXPECT_GE(relative_error(got[0], wanted[0]), least_error) << c;
    EXPECT_EQ(got, run_on(3, c, inputs)) << c;
  }
};

TEST_P(Int16, IsCloseToTheReferenceAndTheSameOnAnyThreadCount) {
  for (const OpCase& c : {conv_case("LargeTiles", {3, 13, 14, 64}, 96, Activation::none),
                          conv_case("SmallTiles", {1, 7, 5, 160}, 70, Activation::none),
                          conv_case("SeveralBlocks", {151, 2, 1, 64}, 64, Activation::none),
                          conv_case("Narrow", {3, 13, 14, 32}, 32, Activation::none)}) {
    expect_reference(c, random_inputs(c));
  }
}

TEST_P(Int16, OverflowsNeitherWhereAllTermsAgreeNorWhereOneStandsAlone) {
  const OpCase c = conv_case("Extreme", {20, 3, 3, 64}, 64, Activation::none);
  Arrays inputs = random_inputs(c);
  for (const bool alone : {false, true}) {
    for (std::size_t i = 0; i < inputs[0].size(); ++i) inputs[0][i] = !alone || i % 64 == 5 ? 1e6F : 0;
    for (std::size_t i = 0; i < inputs[1].size(); ++i) inputs[1][i] = !alone || i / 64 % 64 == 5 ? 1e-3F : 0;
    expect_reference(c, inputs, 0);
  }
}

TEST_P(Int16, RoundsFrozenDenseWeights) {
  // For one item: sums in several parts, columns in several tasks, and outputs that cannot be paired. For more
  // items: a part of a vector, several tasks, and inputs that cannot be paired.
  for (const auto& size :
       {std::array{64, 2100, 1}, {4160, 70, 1}, {70, 64, 1}, {70, 2112, 3}, {33, 64, 70}, {64, 70, 5}}) {
    const Shape shape{size[0], size[1]};
    const int items = size[2];
    std::vector<float> x = normal_values(element_count({items, shape[1]}), Random(1));
    for (float& value : x) value = std::max(value, 0.0F);
    std::vector<float> weights = normal_values(element_count(shape), Random(2));
    const auto layer = [&](Backend& backend) {
      const Tensor weight = backend.upload(shape, weights);
      backend.freeze(weight);
      return backend.download(backend.dense(backend.upload({items, shape[1]}, x), weight,
                                            backend.upload({shape[0]}, normal_values(shape[0], Random(3))),
                                            Activation::relu));
    };
    const auto layer_on = [&](int threads) {
      ThreadPool pool(threads);
      CpuBackend backend(pool, GetParam(), Precision::int16);
      return layer(backend);
    };
    ReferenceBackend reference;
    const double error = relative_error(layer_on(2), layer(reference));
    EXPECT_LT(error, 3e-3) << describe(shape);
    EXPECT_EQ(error > 2e-5, shape[items == 1 ? 0 : 1] % 32 == 0) << describe(shape);
    EXPECT_EQ(layer_on(2), layer_on(3)) << describe(shape);
    x[0] = 1;
    weights[0] = NAN;
    EXPECT_TRUE(std::isnan(layer_on(2)[0])) << describe(shape);
  }
}

TEST_P(Int16, DoesNotHideNan) {
  ThreadPool pool(1);
  CpuBackend backend(pool, GetParam(), Precision::int16);
  for (const OpCase& layer : layers_with_relu()) EXPECT_TRUE(passes_nan(backend, layer)) << layer;
}

INSTANTIATE_TEST_SUITE_P(EachSet, Int16, ::testing::ValuesIn(sets_with_int16()));
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Int16);

TEST(Precision, IsRefusedWhereTheProcessorLacksIt) {
  ThreadPool pool(1);
  EXPECT_THROW(CpuBackend(pool, InstructionSet::portable, Precision::int16), UsageError);
  EXPECT_THROW(CpuBackend(pool, InstructionSet::portable, Precision::bf16), UsageError);
}

}  // namespace
}  // namespace neckline::testing
