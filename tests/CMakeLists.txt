find_package(GTest REQUIRED)
include(GoogleTest)

# One program per layer.
foreach(layer engine nn stats io forming apps)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  set(systems linux windows)
  list(REMOVE_ITEM systems ${platform})
  list(FILTER sources EXCLUDE REGEX "/${systems}/[^/]*$")
  # Those that run the program need a Linux shell. `./run wine` has them run the Windows program from one.
  foreach(source IN LISTS sources)
    file(STRINGS ${source} runs_program REGEX tests/apps/program.h)
    if(runs_program AND WIN32)
      list(REMOVE_ITEM sources ${source})
    endif()
  endforeach()
  add_executable(${layer}_tests ${sources})
  target_link_libraries(${layer}_tests PRIVATE neckline_options GTest::gtest_main GTest::gmock)
  target_compile_options(${layer}_tests PRIVATE -O1)
  target_compile_definitions(${layer}_tests PRIVATE NECKLINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    NECKLINE_BUILD_DIR="${PROJECT_BINARY_DIR}")
  gtest_discover_tests(${layer}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${layer})
endforeach()
foreach(layer engine nn stats io)
  target_link_libraries(${layer}_tests PRIVATE neckline_${layer})
endforeach()
target_link_libraries(forming_tests PRIVATE neckline_study neckline_stages neckline_part)

# To write exports, and read pictures.
target_link_libraries(io_tests PRIVATE hdf5 stb)
target_link_libraries(forming_tests PRIVATE hdf5)
target_link_libraries(apps_tests PRIVATE neckline_job neckline::neckline nlohmann_json::nlohmann_json)
# Whatever links `neckline_job` must say where its own file is.
target_sources(apps_tests PRIVATE ${PROJECT_SOURCE_DIR}/apps/cli/program/own_file.cpp)
target_compile_definitions(apps_tests PRIVATE NECKLINE_PROGRAM="$<TARGET_FILE:neckline>")
add_dependencies(apps_tests neckline)

file(ARCHIVE_EXTRACT INPUT ${PROJECT_SOURCE_DIR}/examples/surfalex.tar.xz DESTINATION ${PROJECT_BINARY_DIR}/examples)

# The rest tests nothing that differs between the systems.
if(WIN32)
  # Beside the library.
  set_target_properties(apps_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  return()
endif()

if(TARGET neckline_cuda)
  add_executable(cudnn_tests cudnn/graph_test.cpp)
  target_link_libraries(cudnn_tests PRIVATE neckline_options neckline_cudnn neckline_nn GTest::gtest_main)
  gtest_discover_tests(cudnn_tests DISCOVERY_MODE PRE_TEST)
endif()

# Gives the scripts in oracles/ our side of each comparison.
add_executable(oracle_probe oracles/probe.cpp)
target_link_libraries(oracle_probe PRIVATE neckline_options neckline_stages)

# So that the linter sees it, and it keeps compiling. `./run fuzz` builds the program.
add_library(fuzz_target OBJECT fuzz/readers.cpp)
target_link_libraries(fuzz_target PRIVATE neckline_options neckline_part)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME Layers.IncludesPointOneWay COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_layers.py)
add_test(NAME GpuQualification.JudgesEachStep COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_qualify_gpu.py)
add_test(NAME Report.WorksInChromium
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/report/check_page.py $<TARGET_FILE:neckline>)
add_test(NAME Stages.AreLabelledInChromium
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/report/check_labelling.py $<TARGET_FILE:neckline>)
add_test(NAME Certificate.PrintsOnTwoPages
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/report/check_certificate.py $<TARGET_FILE:neckline>)
# `./run test` installs PyDYNA and meshio there.
if(EXISTS ${PROJECT_SOURCE_DIR}/.venv)
  add_test(NAME Cards.AreReadByPyDyna
    COMMAND ${PROJECT_SOURCE_DIR}/.venv/bin/python ${CMAKE_CURRENT_SOURCE_DIR}/report/check_cards.py $<TARGET_FILE:neckline>)
  add_test(NAME Parts.AreExchangedWithPyDynaAndMeshio
    COMMAND ${PROJECT_SOURCE_DIR}/.venv/bin/python ${CMAKE_CURRENT_SOURCE_DIR}/parts/check_files.py $<TARGET_FILE:neckline>)
  add_test(NAME Parts.AreShownInChromium
    COMMAND ${PROJECT_SOURCE_DIR}/.venv/bin/python ${CMAKE_CURRENT_SOURCE_DIR}/parts/check_page.py $<TARGET_FILE:neckline>)
endif()
add_test(NAME DroppedFolder.AsksOnlyAtATerminal
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_dropped.py $<TARGET_FILE:neckline>)
if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  add_test(NAME Package.RunsAndLinksElsewhere COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_package.sh ${PROJECT_BINARY_DIR})
  add_test(NAME Python.WheelInstallsAndPasses COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/python/check_wheel.sh ${PROJECT_BINARY_DIR})
  # The longest test starts first, so that no core idles at the end.
  set_tests_properties(Python.WheelInstallsAndPasses PROPERTIES COST 100)
endif()

# So that the linter sees the examples, which are built only against an installed library.
enable_language(C)
add_library(c_example OBJECT ../apps/api/examples/follow.c ../apps/api/examples/evaluate.c)
set_target_properties(c_example PROPERTIES UNITY_BUILD OFF)
target_link_libraries(c_example PRIVATE neckline::neckline)
target_compile_definitions(c_example PRIVATE MODEL="")
