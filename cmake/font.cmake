# Embeds the typeface that letters the pictures, as typeface().

find_file(NECKLINE_FONT OpenSans-Regular.ttf PATH_SUFFIXES share/fonts/truetype/open-sans REQUIRED)
file(READ ${NECKLINE_FONT} font_bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," font_bytes "${font_bytes}")
file(CONFIGURE OUTPUT typeface.cpp @ONLY CONTENT [[
#include "apps/report/page.h"
static const unsigned char kBytes[] = {@font_bytes@};
const unsigned char* neckline::report::typeface() { return kBytes; }
]])
target_sources(neckline_report PRIVATE ${PROJECT_BINARY_DIR}/typeface.cpp)
set_source_files_properties(${PROJECT_BINARY_DIR}/typeface.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(neckline_report PRIVATE stb)
