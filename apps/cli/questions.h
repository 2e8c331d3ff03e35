#pragma once

#include "io/settings.h"

namespace neckline::cli {

/// Tries a campaign, or a specimen if it is `alone`, and asks at the terminal for each setting that it is refused
/// for. Offers to keep the answers in campaign.toml, and gives them as flags.
std::vector<std::string> ask_for_missing(const io::Path& input, bool alone, const io::Settings& flags);

}  // namespace neckline::cli
