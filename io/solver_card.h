#pragma once

// The forming limit curves in a solver's input: LS-DYNA, Abaqus, Radioss, Dynaform and AutoForm.

#include <optional>

#include "io/files.h"

namespace neckline::io {

/// Our LS-DYNA and Dynaform cards name their measure in a comment, since the formats have no field for it.
inline constexpr std::string_view kEngineeringNote = "Minor and major engineering strain in %",
                                  kTrueNote = "Minor and major true strain; check that measure in your manual",
                                  kDynaformNote =
                                      "For Dynaform's post-processor: minor and major true strain (type 0)";

struct CardCurve {
  struct Row {
    /// In the card's own measure.
    double major, minor;
    int line;
  };

  /// What tells it from the card's other curves, and what kind of thing that is.
  std::string name, named_by;
  std::vector<Row> rows;
  /// In the words of `read_strain_words`: the measure that the card states, and one to assume if nobody states any.
  std::optional<std::string> strain, usual_strain;
  /// Its title in Radioss, and the comments between the curve before it and its own first row.
  std::vector<std::string> comments;
};

/// Nothing if `content` has none of those solvers' keywords. Throws `InputError`, naming file and line.
std::optional<std::vector<CardCurve>> curves_in_card(std::string_view content, const Path& file);

/// Adds the line without its mark. If the last comment ends with a blank, the line continues it.
void add_comment(std::string_view line, std::vector<std::string>& comments);

}  // namespace neckline::io
