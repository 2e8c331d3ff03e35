#pragma once

#include "forming/methods/onset.h"

namespace neckline::forming {

/// Longer than the other methods' window, since its first half must be free of the neck.
inline constexpr double kHogWindowMm = 6;

/// After Jaremenko and others (2018): a one-class SVM learns the oriented gradients of the strain's increments
/// around its maximum, over the first half of the window. Onset is where the later increments leave that class and
/// do not return.
Onset hog_svm(const Specimen& specimen, double window_mm = kHogWindowMm);

}  // namespace neckline::forming
