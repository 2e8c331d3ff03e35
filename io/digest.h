#pragma once

#include <stop_token>

#include "io/files.h"

namespace neckline::io {

/// SHA-256, in hexadecimal. After a `stop` it throws `InputError`.
std::string digest_of_file(const Path& file, const std::stop_token& stop = {});
std::string digest_of_text(std::string_view content);
/// The digest of the lines "DIGEST  NAME", from digests by name.
std::string digest_of_listing(const std::map<std::string, std::string>& digests);

/// The digest of the lines "DIGEST  NAME" that `sha256sum` would print for these files. The names are relative to
/// `folder`, and sorted as bytes.
std::string digest_of_files(const Path& folder, const std::vector<Path>& files, int threads,
                            const std::stop_token& stop);

}  // namespace neckline::io
