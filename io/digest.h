#pragma once

#include "io/files.h"

namespace neckline::io {

/// SHA-256, in hexadecimal.
std::string digest_of_file(const Path& file);
std::string digest_of_text(std::string_view content);
/// That of the lines "DIGEST  NAME", from digests by name.
std::string digest_of_listing(const std::map<std::string, std::string>& digests);

/// That of the lines "DIGEST  NAME" of these files, with names relative to `folder`, sorted by name as bytes: what
/// `sha256sum` would print for them.
std::string digest_of_files(const Path& folder, const std::vector<Path>& files, int threads);

}  // namespace neckline::io
