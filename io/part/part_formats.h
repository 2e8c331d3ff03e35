#pragma once

// One function for each kind of file. Several files are the steps of one part, in their order.

#include <functional>

#include "io/part/rows.h"

namespace neckline::io {

/// LS-DYNA's dynain.
std::unique_ptr<PartSource> dynain_source(std::vector<Path> files, const PartOptions& options);

/// Any of the tables below. Each function opens one of them anew.
using OpenRows = std::function<std::unique_ptr<Rows>()>;
std::unique_ptr<PartSource> table_source(std::vector<OpenRows> tables, const PartOptions& options);

/// A text table, with the mesh if its table of nodes lies beside it. Null if no header names strains.
std::unique_ptr<Rows> csv_rows(const Path& file, const Settings& settings);
/// One stage of a DIC system, whose reader knows its units and its layout.
std::unique_ptr<Rows> dic_rows(const Path& file, const Settings& settings);
/// Abaqus's field report in its annotated form.
std::unique_ptr<Rows> report_rows(const Path& file, const Settings& settings);
/// The cells of a legacy VTK file.
std::unique_ptr<Rows> vtk_rows(const Path& file);

/// Null if `path` is a DIC recording, whose strains need its positions. Throws `InputError` for a format that is
/// not read, and says what to export instead.
std::unique_ptr<PartSource> open_part(const Path& path, const PartOptions& options);

}  // namespace neckline::io
