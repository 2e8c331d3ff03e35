#pragma once

// Differentiable operations. Each throws `ShapeError` for shapes that do not fit, and `UsageError` for tensors of
// two back ends. Images are [n, h, w, c].

#include <array>
#include <cmath>

#include "engine/variable.h"

namespace neckline::engine {

/// 3 x 3 cross-correlation with one pixel of zero padding. `weight` is [3, 3, in, out], `bias` is [out].
Variable conv(const Variable& x, const Variable& weight, const Variable& bias, Activation activation);
/// `x` is [n, in], `weight` is [out, in], `bias` is [out].
Variable dense(const Variable& x, const Variable& weight, const Variable& bias, Activation activation);

/// 2 x 2, on an image of even height and width.
Variable max_pool(const Variable& x);
/// Repeats each pixel of `coarse` 2 x 2 and adds `skip`.
Variable upsample_add(const Variable& coarse, const Variable& skip);

/// `conv`, and its `max_pool`.
std::array<Variable, 2> conv_and_pool(const Variable& x, const Variable& weight, const Variable& bias,
                                      Activation activation);
/// `conv` of `upsample_add`.
Variable conv_of_sum(const Variable& coarse, const Variable& skip, const Variable& weight, const Variable& bias,
                     Activation activation);

Variable reshape(const Variable& x, Shape shape);
/// The first `count` items of the batch.
Variable first_items(const Variable& x, int count);
Variable weighted_sum(float a_weight, const Variable& a, float b_weight, const Variable& b);

/// Zeroes a share `rate` of the values and scales up the others.
Variable dropout(const Variable& x, float rate, Random random);
/// Over the last axis.
Variable l2_normalize(const Variable& x);
Variable softmax(const Variable& x);

/// Hadsell's loss, averaged over n pairs. `embeddings` is [2n, d], and rows i and n + i are a pair at distance E.
/// It costs E² / 2 where `unlike[i]` is 0, and max(0, margin - E)² / 2 where it is 1. In between,
/// it is (E - unlike[i] * margin)² / 2. An error beyond `tolerance` costs only linearly more, as in Huber's loss.
Variable contrastive_loss(const Variable& embeddings, const Tensor& unlike, float margin,
                          float tolerance = HUGE_VALF);
/// Binary cross entropy between the softmax of `logits` [n, h, w, 2] and `mask` [n, h, w], averaged over the
/// pixels. It takes logits because the logarithm of a saturated softmax has lost its digits.
Variable pixel_loss(const Variable& logits, const Tensor& mask);

}  // namespace neckline::engine
