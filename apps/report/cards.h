#pragma once

// A curve for a forming simulation, in each solver's order and measure.

#include "apps/report/design.h"

namespace neckline::report {

std::vector<std::string> card_formats();
/// Whether a comment of a card only explains its format, and says nothing of the curve.
bool is_format_note(const std::string& comment);
/// Chooses the format by the file's extension. A file without an extension gets a table.
std::string card_format_for(const io::Path& file);

/// `curve` is the envelope of the `designs`. `id` is that of the curve, and of the material that it belongs to.
std::string solver_card(const std::vector<Design>& designs, const forming::Curve& curve, const std::string& format,
                        int id);

}  // namespace neckline::report
