#pragma once

// Finds what a reader of a curve must know.

#include "forming/flc/curve.h"

namespace neckline::forming {

inline constexpr int kLeastGeometries = 5, kLeastRepeats = 3;

/// The geometries of the specimens, and of those `unevaluated` names that name a specimen.
std::vector<std::string> tested_geometries(const Records& records,
                                           const std::vector<std::string>& unevaluated = {});

/// All notices about one method's whole `curve`, except the gaps.
Notices notices_about(const Curve& curve, const std::string& method, const CampaignRecord& campaign);

/// The methods whose major limit differs from the default's by more than the sum of the two uncertainties, or
/// that differ from it on whether there is a neck.
std::vector<std::string> disagreeing_methods(const SpecimenResult& result);

}  // namespace neckline::forming
