# A project of its own, built against an installed Neckline: cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.20)
project(neckline_examples C)

find_package(neckline 0.1 REQUIRED)
add_executable(follow follow.c)
target_link_libraries(follow PRIVATE neckline::neckline m)
target_compile_definitions(follow PRIVATE MODEL="${neckline_MODEL}")
add_executable(evaluate evaluate.c)
target_link_libraries(evaluate PRIVATE neckline::neckline)
