# Puts the program, the library and the models into the wheel. pyproject.toml adds the Python files.
cmake_minimum_required(VERSION 3.25)
project(neckline_wheel NONE)

set(NECKLINE_BUILD "" CACHE PATH "A finished build to take them from, instead of compiling them")
if(NOT NECKLINE_BUILD)
  set(NECKLINE_CUDA OFF)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
  set(NECKLINE_BUILD ${PROJECT_BINARY_DIR}/neckline)
  add_subdirectory(.. ${NECKLINE_BUILD} EXCLUDE_FROM_ALL)
  add_custom_target(native ALL)
  add_dependencies(native neckline neckline_library)
endif()

install(CODE "set(build [[${NECKLINE_BUILD}]])\nset(staged [[${PROJECT_BINARY_DIR}/staged]])")
install(SCRIPT gather.cmake)
