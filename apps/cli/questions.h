#pragma once

#include "io/settings.h"

namespace neckline::cli {

/// Tries to read a campaign, or one specimen if `alone`, and asks at the terminal for each missing setting. Offers
/// to keep the answers in campaign.toml, and returns them as flags.
std::vector<std::string> ask_for_missing(const io::Path& input, bool alone, const io::Settings& flags);

}  // namespace neckline::cli
