#pragma once

// Tells this program's outputs, of any version, by their content. A name proves nothing: `-o` takes any.

#include <cstdint>

#include "io/files.h"

namespace neckline::io {

enum class Output : std::uint8_t {
  /// Not ours, or a recording, which may be the only copy of a test whoever wrote it.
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
};

/// Of a file, or for `maps` of a folder.
Output output_kind(const Path& path);

/// Throws `UsageError` unless nothing is at `file`, or an empty file, or an earlier output of one of these kinds.
/// Throws `OutputError` if another program holds it open.
void require_replaceable(const Path& file, std::initializer_list<Output> kinds);

}  // namespace neckline::io
