# Joins each page's HTML, CSS and scripts, and embeds them as <name>_page().

set(page_folder ${PROJECT_SOURCE_DIR}/apps/report/page)
set(pages "")

function(embed_page name kind_of_output title)
  cmake_parse_arguments(files "" "" "PAGE;STYLE;SCRIPT" ${ARGN})
  list(PREPEND files_PAGE head.html)
  foreach(kind PAGE STYLE SCRIPT)
    list(TRANSFORM files_${kind} PREPEND ${page_folder}/)
    set(files "")
    # One pattern at a time, since GLOB sorts what it finds.
    foreach(pattern IN LISTS files_${kind})
      file(GLOB found CONFIGURE_DEPENDS ${pattern})
      list(APPEND files ${found})
    endforeach()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
    set(${kind} "")
    foreach(file IN LISTS files)
      file(READ ${file} part)
      string(APPEND ${kind} "${part}\n")
    endforeach()
  endforeach()
  string(REPLACE @KIND@ "${kind_of_output}" PAGE "${PAGE}")
  string(REPLACE @TITLE@ "${title}" PAGE "${PAGE}")
  string(REPLACE @STYLE@ "${STYLE}" PAGE "${PAGE}")
  string(REPLACE @SCRIPT@ "${SCRIPT}" PAGE "${PAGE}")
  set(pages "${pages}const char* neckline::report::${name}_page() { return R\"page(${PAGE})page\"; }\n" PARENT_SCOPE)
endfunction()

embed_page(report report "Neckline report" PAGE report.html STYLE report.css work.css SCRIPT *.js)
embed_page(certificate certificate "Neckline certificate" PAGE certificate.html STYLE certificate.css)
embed_page(check check "Neckline check" PAGE check/check.html STYLE report.css plain.css check/check.css
  SCRIPT check/*.js)
embed_page(curves curves "Neckline curves" PAGE certificate.html STYLE report.css plain.css)
embed_page(label labelling "Label the failure stages" PAGE stages/label.html STYLE report.css stages/stages.css
  SCRIPT 1-elements.js 3-maps.js stages/classes.js stages/label-*.js)
embed_page(stages report "Failure stages" PAGE stages/results.html STYLE report.css stages/stages.css
  SCRIPT 1-elements.js stages/classes.js stages/results.js)

file(CONFIGURE OUTPUT report_page.cpp @ONLY CONTENT [[
#include "apps/report/page.h"
@pages@]])
target_sources(neckline_report PRIVATE ${PROJECT_BINARY_DIR}/report_page.cpp)
set_source_files_properties(${PROJECT_BINARY_DIR}/report_page.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

include(${CMAKE_CURRENT_LIST_DIR}/font.cmake)
