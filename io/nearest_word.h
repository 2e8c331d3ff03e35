#pragma once

#include <string>
#include <vector>

namespace neckline::io {

/// A sentence, after a space, that suggests the `known` word nearest to `typed`. Empty if none is near.
std::string did_you_mean(const std::string& typed, const std::vector<std::string>& known);

}  // namespace neckline::io
