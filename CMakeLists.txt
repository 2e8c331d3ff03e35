cmake_minimum_required(VERSION 3.25)
project(neckline VERSION 0.3.0 LANGUAGES CXX)

option(NECKLINE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(NECKLINE_BENCHMARKS "Build the benchmarks" OFF)
option(NECKLINE_FUZZ "Build the fuzzer, which needs clang" OFF)
option(NECKLINE_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The layers go into shared libraries too.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)
# Names the folders that hold what is particular to this system.
string(TOLOWER ${CMAKE_SYSTEM_NAME} platform)

neckline_layer(base FOLDERS engine/base engine/base/${platform} PUBLIC Threads::Threads fmt_headers PRIVATE ${CMAKE_DL_LIBS})
neckline_layer(engine FOLDERS engine engine/cpu engine/cuda PUBLIC neckline_base PRIVATE highway_headers)
neckline_layer(stats FOLDERS stats PUBLIC neckline_base PRIVATE Eigen3::Eigen highway_headers)
neckline_layer(io FOLDERS io io/dic io/${platform} PUBLIC neckline_base
  PRIVATE nlohmann_json::nlohmann_json stb cryptography toml_headers hdf5 Eigen3::Eigen nanoflann::nanoflann)
neckline_layer(part_files FOLDERS io/part PUBLIC neckline_io)
neckline_layer(nn FOLDERS nn PUBLIC neckline_engine neckline_io)
neckline_layer(field FOLDERS forming/field PUBLIC neckline_io neckline_stats
  PRIVATE Eigen3::Eigen nanoflann::nanoflann highway_headers)
neckline_layer(neck FOLDERS forming/neck PUBLIC neckline_field PRIVATE Eigen3::Eigen)
neckline_layer(specimen FOLDERS forming/specimen PUBLIC neckline_neck)
neckline_layer(methods FOLDERS forming/methods forming/methods/network forming/methods/paper forming/methods/classical
  PUBLIC neckline_specimen neckline_nn)
neckline_layer(flc FOLDERS forming/flc PUBLIC neckline_methods)
neckline_layer(part FOLDERS forming/part PUBLIC neckline_flc neckline_part_files PRIVATE nanoflann::nanoflann)
neckline_layer(sim FOLDERS forming/sim PUBLIC neckline_neck PRIVATE Eigen3::Eigen highway_headers)
neckline_layer(study FOLDERS forming/study PUBLIC neckline_flc neckline_sim)
neckline_layer(stages FOLDERS forming/stages PUBLIC neckline_flc)
neckline_layer(report FOLDERS apps/report PUBLIC neckline_study neckline_stages neckline_part PRIVATE nlohmann_json::nlohmann_json)
neckline_layer(job FOLDERS apps/job PUBLIC neckline_report nlohmann_json::nlohmann_json)

# So that their kernels give the same bits with and without fused multiplications.
target_compile_options(neckline_stats PRIVATE -ffp-contract=off)
target_compile_options(neckline_field PRIVATE -ffp-contract=off)

include(cmake/page.cmake)
include(cmake/cuda.cmake)

# The program's subcommands.
file(GLOB cli_sources CONFIGURE_DEPENDS apps/cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/main.cpp$")
add_library(neckline_commands STATIC ${cli_sources})
target_link_libraries(neckline_commands PUBLIC neckline_job PRIVATE neckline_options CLI11::CLI11)

# Code that takes little time is kept small. Two files of the report go through every pixel, and stay fast.
neckline_optimise(-Os TARGETS neckline_commands neckline_job neckline_report neckline_flc neckline_specimen neckline_study
  SOURCES io/settings_file.cpp io/safetensors.cpp io/checksum.cpp io/folder_watch.cpp io/dic/stage_files.cpp
    io/dic/text_header.cpp io/settings.cpp io/stage_labels.cpp io/own_files.cpp forming/stages/model_file.cpp
    nn/model_file.cpp io/${platform}/cryptography.cpp)
neckline_optimise(-O2 TARGETS neckline_part_files neckline_part SOURCES apps/report/check_tables.cpp)
neckline_optimise(-O3 SOURCES apps/report/atlas.cpp apps/report/canvas.cpp)

file(GLOB api_sources CONFIGURE_DEPENDS apps/api/*.cpp apps/api/${platform}/*.cpp)
add_library(neckline_library SHARED ${api_sources})
add_library(neckline::neckline ALIAS neckline_library)
set_target_properties(neckline_library PROPERTIES OUTPUT_NAME neckline EXPORT_NAME neckline
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_sources(neckline_library PUBLIC FILE_SET HEADERS BASE_DIRS apps/api FILES apps/api/neckline.h apps/api/neckline.hpp)
target_link_libraries(neckline_library PRIVATE neckline_job neckline_options)
target_link_options(neckline_library PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/apps/api/exports.map)
if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  target_link_options(neckline_library PRIVATE LINKER:--no-undefined)
endif()

add_executable(neckline apps/cli/main.cpp apps/cli/program/own_file.cpp)
target_link_libraries(neckline PRIVATE neckline_commands neckline_options)

# The program looks for its models in `weights` beside it, then in `../share/neckline/weights`.
file(GLOB models CONFIGURE_DEPENDS weights/*.safetensors)
foreach(model IN LISTS models)
  cmake_path(GET model FILENAME name)
  configure_file(${model} weights/${name} COPYONLY)
endforeach()
include(cmake/${platform}/platform.cmake)
include(cmake/package.cmake)

if(NECKLINE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(NECKLINE_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(NECKLINE_FUZZ)
  add_executable(fuzz_readers tests/fuzz/readers.cpp)
  target_link_libraries(fuzz_readers PRIVATE neckline_options neckline_part -fsanitize=fuzzer)
endif()
