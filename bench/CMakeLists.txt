find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(benchmarks ${sources})
target_link_libraries(benchmarks PRIVATE neckline_options neckline_study benchmark::benchmark_main)
target_compile_definitions(benchmarks PRIVATE NECKLINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
