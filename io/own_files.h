#pragma once

// Recognises this program's outputs by a marker near their start. A name proves nothing, since `-o` takes any.

#include <cstdint>

#include "io/files.h"

namespace neckline::io {

enum class Output : std::uint8_t {
  /// A file that is not ours, or any recording, since that may be the only copy of a test.
  none,
  result,
  report,
  certificate,
  curves,
  diagram,
  picture,
  card,
  paths,
  maps,
  label_page,
  model,
  checkpoint,
  forests,
  crossval,
  validation,
  truth,
  check,
  check_table,
  curves_page,
  specimens,
};

/// The marker must be written within the first kilobyte, as a comment or a value. A table is recognised by its
/// header instead, and a safetensors file by its `format`.
std::string marker_of(Output kind);
/// A card is often edited, or becomes the start of a solver's deck. So its marker, which `card` must hold, gets a
/// digest of the rest, and a card that has changed is the user's.
std::string sealed(std::string card);

inline constexpr std::string_view kCurvesHeader = "method,reading,geometry,major,minor,major_deviation,",
                                  kPathsHeader = "specimen,stage,time [s],major [true],minor [true]",
                                  kSpecimensHeader = "specimen,geometry,method,status,major [true],minor [true],",
                                  kTruthHeader = "specimen,status,travel_mm,lead_mm,",
                                  kCheckHeader = "id,major [true],minor [true],limit,margin,class,";

/// The kind of a file, or of a folder for `maps`.
Output output_kind(const Path& path);

/// Throws `UsageError` unless nothing is at `file`, or an empty file, or an earlier output of one of these kinds.
/// Throws `OutputError` if another program holds it open.
void require_replaceable(const Path& file, std::initializer_list<Output> kinds);

}  // namespace neckline::io
