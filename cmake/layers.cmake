add_library(neckline_options INTERFACE)
target_compile_options(neckline_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -fno-math-errno
  -fno-semantic-interposition -ffunction-sections -fdata-sections
  # So that the binary is the same wherever it is built.
  -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=
  $<$<BOOL:${NECKLINE_WERROR}>:-Werror>)
target_link_options(neckline_options INTERFACE LINKER:--gc-sections)
target_compile_definitions(neckline_options INTERFACE NECKLINE_VERSION="${PROJECT_VERSION}")

# One static library, neckline_<name>, from the sources in FOLDERS.
function(neckline_layer name)
  cmake_parse_arguments(layer "" "" "FOLDERS;PUBLIC;PRIVATE" ${ARGN})
  list(TRANSFORM layer_FOLDERS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${layer_FOLDERS})
  add_library(neckline_${name} STATIC ${sources})
  target_include_directories(neckline_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(neckline_${name} PUBLIC ${layer_PUBLIC} PRIVATE neckline_options ${layer_PRIVATE})
  # Highway includes a kernel's file again for each instruction set, and fmt must be compiled alone.
  list(FILTER sources INCLUDE REGEX "(_kernels?|/text)\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Gives these another optimisation level in a release.
function(neckline_optimise level)
  cmake_parse_arguments(given "" "" "TARGETS;SOURCES" ${ARGN})
  foreach(target IN LISTS given_TARGETS)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${level}>)
  endforeach()
  set_source_files_properties(${given_SOURCES} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS $<$<CONFIG:Release>:${level}>)
endfunction()
