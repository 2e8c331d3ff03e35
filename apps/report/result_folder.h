#pragma once

// The folder that `flc`, `onset` and `stages` write to. It holds the files of one run, beside any that are not
// ours.

#include "io/files.h"

namespace neckline::report {

inline constexpr const char* kResultFile = "result.json";
inline constexpr const char* kReportFile = "report.html";
inline constexpr const char* kCertificateFile = "certificate.html";
inline constexpr const char* kCurvesFile = "flc.csv";
inline constexpr const char* kSpecimensFile = "specimens.csv";
inline constexpr const char* kDiagramFile = "flc.svg";
inline constexpr const char* kPicturesFolder = "necks";

/// What a page calls a result or a table: its folder or its file, without the lab's other folders.
std::string display_name(const io::Path& file);

/// Throws `UsageError` if a file that is not ours is in the way. For use before the work is done.
void require_result_folder(const io::Path& folder, bool with_curves);

/// Writes `files`, whose paths are relative to `folder`, and then removes what is left of earlier runs.
void replace_results(const io::Path& folder, std::map<io::Path, std::string> files);

/// The exported cards and paths in `folder`. The user has named them, so no run removes them.
std::vector<io::Path> exports_in(const io::Path& folder);

}  // namespace neckline::report
