#pragma once

namespace neckline::report {

/// The files of page/ joined by the build, each with @DATA@ where its data goes.
const char* report_page();
const char* certificate_page();
const char* check_page();
const char* curves_page();
const char* label_page();
const char* stages_page();

/// Open Sans, as a TrueType file.
const unsigned char* typeface();

}  // namespace neckline::report
