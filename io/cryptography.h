#pragma once

// What comes from a cryptographic library: OpenSSL on Linux, and the system's own on Windows.

#include <array>
#include <functional>
#include <string>
#include <string_view>

namespace neckline::io {

using Sha256 = std::array<unsigned char, 32>;

/// Of the blocks that `next` gives, until it gives an empty one.
Sha256 sha256(const std::function<std::string_view()>& next);

std::string base64(std::string_view bytes);

}  // namespace neckline::io
