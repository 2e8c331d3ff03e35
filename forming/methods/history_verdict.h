#pragma once

#include "forming/methods/onset.h"

namespace neckline::forming {

/// Major strain. Before it, a history may hold any wait for the press.
inline constexpr double kStartedStrain = 0.03;

/// How long the point has strained since then, in the unit of the `time_axis`.
double straining_time(const Timeline& timeline);

/// Returns the method's answer if a history shows no neck, and otherwise nothing.
std::optional<Onset> refuse_without_neck(const NeckHistory& history);

}  // namespace neckline::forming
