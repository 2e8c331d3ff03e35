#pragma once

#include "nn/inference.h"

namespace neckline::nn {

/// Selvaraju and others' Grad-CAM, without its mean of the gradients: where, in the encoder's last convolution, the
/// evidence lies that moves the embedding along `direction`. [side / 4, side / 4], from 0 to a largest value of 1;
/// all 0 if there is none.
std::vector<float> grad_cam(const SiameseUNet& network, const Frame& frame, const Embedding& direction);

}  // namespace neckline::nn
