#pragma once

#include <string>
#include <vector>

namespace neckline::io {

/// A sentence that suggests the one of `known` which `typed` may be a slip for, after a space. Empty if none is
/// near.
std::string did_you_mean(const std::string& typed, const std::vector<std::string>& known);

}  // namespace neckline::io
