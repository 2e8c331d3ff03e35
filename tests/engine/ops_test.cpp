#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "engine/base/error.h"
#include "engine/cpu/cpu_backend.h"
#include "tests/engine/op_cases.h"

namespace neckline::testing {
namespace {

using namespace engine;

class EveryOp : public ::testing::TestWithParam<OpCase> {};
INSTANTIATE_TEST_SUITE_P(Engine, EveryOp, ::testing::ValuesIn(op_cases()), ::testing::PrintToStringParamName());

TEST_P(EveryOp, GradientMatchesFiniteDifferences) {
  constexpr float kStep = 1e-3F;
  ReferenceBackend backend;
  const Arrays inputs = random_inputs(GetParam());
  const Arrays results = run_case(backend, GetParam(), inputs);
  const std::vector<float> weights = output_gradient(results[0].size());
  Random random(3);
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    const auto loss_at = [&](int element, float offset) {
      Arrays moved = inputs;
      moved[input][element] += offset;
      const std::vector<float> y = run_case(backend, GetParam(), moved)[0];
      return std::inner_product(y.begin(), y.end(), weights.begin(), 0.0, std::plus<>(), std::multiplies<double>());
    };
    std::vector<float> numeric, analytic;
    for (int probe = 0; probe < 12; ++probe) {
      const int element = random.below(inputs[input].size());
      numeric.push_back(static_cast<float>((loss_at(element, kStep) - loss_at(element, -kStep)) / (2 * kStep)));
      analytic.push_back(results[input + 1][element]);
    }
    EXPECT_NE(analytic, std::vector<float>(analytic.size())) << "input " << input << " has no gradient to check";
    EXPECT_LT(relative_error(analytic, numeric), 5e-3) << "input " << input;
  }
}

TEST_P(EveryOp, MatchesTheReferenceOnEachInstructionSet) {
  ReferenceBackend reference;
  const Arrays wanted = run_case(reference, GetParam(), random_inputs(GetParam()));
  ThreadPool pool(2);
  for (const InstructionSet set : supported_instruction_sets()) {
    CpuBackend backend(pool, set);
    const Arrays got = run_case(backend, GetParam(), random_inputs(GetParam()));
    for (std::size_t i = 0; i < wanted.size(); ++i)
      EXPECT_LT(relative_error(got[i], wanted[i]), 1e-5) << name_of(set) << ", array " << i;
  }
}

TEST_P(EveryOp, GivesTheSameBitsOnAnyThreadCount) {
  const auto run_on = [&](int threads) {
    ThreadPool pool(threads);
    CpuBackend backend(pool);
    return run_case(backend, GetParam(), random_inputs(GetParam()));
  };
  EXPECT_EQ(run_on(1), run_on(2));
  EXPECT_EQ(run_on(1), run_on(5));
}

class Ops : public ::testing::Test {
 protected:
  Variable given(const Shape& shape, const std::vector<float>& values) {
    return Variable::parameter(backend_, backend_.upload(shape, values));
  }

  ThreadPool pool_{1};
  CpuBackend backend_{pool_};
};

TEST_F(Ops, ConvIsACrossCorrelationWithZeroPadding) {
  // Only the tap to the right is set, so each pixel takes its right neighbour.
  const Variable y = conv(given({1, 2, 2, 1}, {1, 2, 3, 4}), given({3, 3, 1, 1}, {0, 0, 0, 0, 0, 1, 0, 0, 0}),
                          given({1}, {10}), Activation::none);
  EXPECT_LT(relative_error(y.download(), {12, 10, 14, 10}), 1e-6);
}

TEST_F(Ops, ReluDoesNotHideNan) {
  for (const OpCase& layer : layers_with_relu()) EXPECT_TRUE(passes_nan(backend_, layer)) << layer;
}

TEST_F(Ops, SoftmaxOfTwoNeitherOverflowsNorHidesNan) {
  const std::vector<float> y = softmax(given({3, 2}, {1000, -1000, 0, std::log(3.0F), 1, NAN})).download();
  EXPECT_LT(relative_error({y.begin(), y.begin() + 4}, {1, 0, 0.25F, 0.75F}), 1e-6);
  EXPECT_TRUE(std::isnan(y[4]) && std::isnan(y[5]));
}

TEST_F(Ops, APoolingTieGoesToTheFirstPixel) {
  const Variable x = given({1, 2, 2, 1}, {1, 5, 5, 5});
  max_pool(x).backward(backend_.upload({1, 1, 1, 1}, std::vector{1.0F}));
  EXPECT_EQ(backend_.download(x.gradient()), (std::vector<float>{0, 1, 0, 0}));
}

TEST_F(Ops, LossesHaveTheirTextbookValues) {
  // A like pair 0.6 apart, an unlike pair 0.2 apart, and an unlike pair beyond the margin.
  const Variable pairs = contrastive_loss(given({6, 1}, {0, 0, 0, 0.6F, 0.2F, 3}),
                                          backend_.upload({3}, std::vector<float>{0, 1, 1}), 1);
  EXPECT_NEAR(pairs.download()[0], (0.18 + 0.32 + 0) / 3, 1e-6);
  const Variable pixels =
      pixel_loss(given({1, 1, 2, 2}, {0, 0, 200, 0}), backend_.upload({1, 1, 2}, std::vector<float>{0, 1}));
  EXPECT_NEAR(pixels.download()[0], (std::log(2) + 200) / 2, 1e-4);
}

// The CPU back end takes the next three ops from the reference, so only their formulas can check them.

TEST_F(Ops, DropoutZeroesAShareAndScalesTheRestAndItsGradientAlike) {
  const std::vector<float> values = normal_values(20000, Random(1)), dy = output_gradient(20000);
  const Variable x = given({20000}, values), dropped = dropout(x, 0.25F, Random(1));
  const std::vector<float> y = dropped.download();
  dropped.backward(backend_.upload({20000}, dy));
  std::vector<float> wanted(y.size()), wanted_gradient(y.size());
  for (std::size_t i = 0; i < y.size(); ++i) {
    if (y[i] == 0) continue;
    wanted[i] = values[i] * 4 / 3;
    wanted_gradient[i] = dy[i] * 4 / 3;
  }
  EXPECT_NEAR(std::ranges::count(y, 0.0F), 5000, 200);
  EXPECT_LT(relative_error(y, wanted), 1e-6);
  EXPECT_LT(relative_error(backend_.download(x.gradient()), wanted_gradient), 1e-6);
  EXPECT_NE(dropout(x, 0.25F, Random(2)).download(), y);
}

TEST_F(Ops, L2NormalizeDividesEachRowByItsLength) {
  const Variable x = given({3, 2}, {3, 4, -5, 12, 0, 0}), y = l2_normalize(x);
  EXPECT_LT(relative_error(y.download(), {0.6F, 0.8F, -5.0F / 13, 12.0F / 13, 0, 0}), 1e-6);
  // (dy - y (y . dy)) / |x|
  y.backward(backend_.upload({3, 2}, std::vector<float>{1, 0, 0, 1, 0, 0}));
  EXPECT_LT(relative_error(backend_.download(x.gradient()), {0.128F, -0.096F, 60.0F / 2197, 25.0F / 2197, 0, 0}),
            1e-6);
}

TEST_F(Ops, SoftmaxIsEachRowsShareOfItsExponentials) {
  // The second row would overflow if it were taken as it is.
  const Variable x = given({2, 3}, {0, std::log(2.0F), std::log(5.0F), 1000, 1000, -1000}), y = softmax(x);
  EXPECT_LT(relative_error(y.download(), {0.125F, 0.25F, 0.625F, 0.5F, 0.5F, 0}), 1e-6);
  // y (dy - y . dy)
  y.backward(backend_.upload({2, 3}, std::vector<float>{8, 0, 0, 0, 1, 0}));
  EXPECT_LT(relative_error(backend_.download(x.gradient()), {0.875F, -0.25F, -0.625F, -0.25F, 0.25F, 0}), 1e-6);
}

TEST_F(Ops, ASecondBackwardIsRefusedAndChangesNoGradient) {
  const Variable x = given({1}, {3}), twice = weighted_sum(1, x, 1, x);
  twice.backward();
  EXPECT_THROW(twice.backward(), UsageError);
  EXPECT_THROW(weighted_sum(1, twice, 1, x).backward(), UsageError);
  EXPECT_THROW(x.detached().backward(), UsageError);
  EXPECT_EQ(backend_.download(x.gradient()), std::vector{2.0F});
}

TEST_F(Ops, TensorsOfTwoBackEndsAreRefused) {
  ReferenceBackend other;
  const auto own = [&](const Shape& shape) { return given(shape, std::vector<float>(element_count(shape))); };
  const auto foreign = [&](const Shape& shape) { return Variable::constant(other, zeros_and_ones(other, shape)); };
  EXPECT_THROW(conv(own({1, 2, 2, 1}), foreign({3, 3, 1, 1}), own({1}), Activation::none), UsageError);
  EXPECT_THROW(dense(own({1, 2}), own({1, 2}), foreign({1}), Activation::none), UsageError);
  EXPECT_THROW(upsample_add(own({1, 1, 1, 1}), foreign({1, 2, 2, 1})), UsageError);
  EXPECT_THROW(weighted_sum(1, own({2}), 1, foreign({2})), UsageError);
  EXPECT_THROW(contrastive_loss(own({2, 3}), foreign({1}).value(), 1), UsageError);
  EXPECT_THROW(pixel_loss(own({1, 1, 1, 2}), foreign({1, 1, 1}).value()), UsageError);
  EXPECT_THROW(Variable::constant(backend_, foreign({2}).value().slice(0, 1)), UsageError);
  EXPECT_THROW(softmax(own({2})).backward(foreign({2}).value()), UsageError);
}

TEST_F(Ops, WrongShapesAreRefused) {
  const Variable x = given({1, 3}, {1, 2, 3});
  EXPECT_THROW(dense(x, given({1, 2}, {1, 2}), given({1}, {0}), Activation::none), ShapeError);
  EXPECT_THROW(conv(x, x, x, Activation::none), ShapeError);
  EXPECT_THROW(max_pool(reshape(x, {1, 3, 1, 1})), ShapeError);
  EXPECT_THROW(reshape(x, {2, 2}), ShapeError);
  EXPECT_THROW(first_items(x, 2), ShapeError);
  EXPECT_THROW(x.backward(), ShapeError);
}

TEST(FrozenWeights, GiveTheReferencesValuesAndAreForgottenWithTheirTensor) {
  ThreadPool pool(2);
  ReferenceBackend reference;
  for (const InstructionSet set : supported_instruction_sets()) {
    CpuBackend fast(pool, set);
    for (int seed = 0; seed < 3; ++seed) {
      const auto run_on = [&](Backend& backend) {
        const auto frozen = [&](const Shape& shape) {
          const Tensor values =
              backend.upload(shape, normal_values(element_count(shape), Random(seed).fork(shape[0])));
          backend.freeze(values);
          return Variable::constant(backend, values);
        };
        const Variable filters = frozen({3, 3, 20, 20}), bias = frozen({20});
        const Variable map =
            conv(conv(frozen({1, 10, 11, 20}), filters, bias, Activation::relu), filters, bias, Activation::relu);
        return dense(reshape(map, {1, 2200}), frozen({2051, 2200}), frozen({2051}), Activation::relu).download();
      };
      EXPECT_LT(relative_error(run_on(fast), run_on(reference)), 1e-5) << name_of(set);
    }
  }
}

TEST(ConvOfSum, MatchesTheReferenceOnEachInstructionSet) {
  // Tiles inside the image, at its border and over it; and a layer that takes small tiles.
  for (const Shape& coarse : {Shape{2, 10, 11, 21}, Shape{1, 2, 3, 40}}) {
    const int channels = coarse[3];
    const auto run = [&](Backend&& backend) {
      const auto drawn = [&](const Shape& shape) {
        return Variable::constant(
            backend,
            backend.upload(shape, normal_values(element_count(shape), Random(shape.back() + shape.size()))));
      };
      return conv_of_sum(drawn(coarse), drawn({coarse[0], 2 * coarse[1], 2 * coarse[2], channels}),
                         drawn({3, 3, channels, 17}), drawn({17}), Activation::relu)
          .download();
    };
    ThreadPool pool(2);
    for (const InstructionSet set : supported_instruction_sets())
      EXPECT_LT(relative_error(run(CpuBackend(pool, set)), run(ReferenceBackend())), 1e-5) << name_of(set);
  }
}

TEST(LargeMaps, AreTheSameWrittenPastTheCacheAsItemByItem) {
  constexpr int kItems = 14, kSide = 50, kChannels = 32;
  const Shape shape{kItems, kSide, kSide, kChannels};
  ASSERT_TRUE(outgrows_cache(Stride{kItems} * kSide * kSide, kChannels));
  ThreadPool pool(2);
  for (const InstructionSet set : supported_instruction_sets()) {
    CpuBackend backend(pool, set);
    const auto drawn = [&](const Shape& size) {
      return backend.upload(size, normal_values(element_count(size), Random(1)));
    };
    const Tensor x = drawn(shape), weight = drawn({3, 3, kChannels, kChannels}), bias = drawn({kChannels});
    const auto last_item_of = [&](const Tensor& batch) {
      const auto [map, pooled] = backend.conv_and_pool(batch, weight, bias, Activation::relu);
      Arrays results;
      for (const Tensor& y :
           {map, pooled, backend.upsample_add(pooled, map), backend.max_pool_backward(map, pooled)})
        results.push_back(backend.download(y.slice(y.dim(0) - 1, 1)));
      return results;
    };
    EXPECT_TRUE(last_item_of(x) == last_item_of(x.slice(kItems - 1, 1))) << name_of(set);
  }
}

TEST(AdamKernel, MatchesTheReferenceOnEachInstructionSet) {
  constexpr int kSize = 20'011;
  const auto run = [](Backend& backend) {
    const Tensor weight = backend.upload({kSize}, std::vector<float>(kSize));
    const Tensor mean = backend.upload({kSize}, std::vector<float>(kSize)),
                 variance = backend.upload({kSize}, std::vector<float>(kSize));
    for (int step = 0; step < 3; ++step) {
      backend.adam(weight, backend.upload({kSize}, normal_values(kSize, Random(step))), mean, variance,
                   {0.9F, 0.999F, 1e-8F, 0.01F, 2});
    }
    return backend.download(weight);
  };
  ReferenceBackend reference;
  ThreadPool pool(2);
  for (const InstructionSet set : supported_instruction_sets()) {
    CpuBackend backend(pool, set);
    EXPECT_LT(relative_error(run(backend), run(reference)), 1e-6) << name_of(set);
  }
}

}  // namespace
}  // namespace neckline::testing
