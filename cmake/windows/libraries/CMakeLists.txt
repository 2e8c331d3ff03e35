# The libraries that Debian has not built for Windows, from its sources. `./run windows` unpacks those into SOURCES.
cmake_minimum_required(VERSION 3.25)
project(neckline_windows_libraries C)

include(ExternalProject)
set(for_windows --toolchain ${CMAKE_TOOLCHAIN_FILE} -DCMAKE_BUILD_TYPE=Release --install-prefix ${CMAKE_INSTALL_PREFIX}
  -Wno-dev --log-level=WARNING)

# HDF5 1.10.8 includes this wherever there is a unistd.h, and uses nothing of it.
file(CONFIGURE OUTPUT absent/sys/wait.h CONTENT "")
# Each of its 300 files includes windows.h, and would spend two thirds of its time on the intrinsics in there.
ExternalProject_Add(hdf5 SOURCE_DIR ${SOURCES}/hdf5
  CMAKE_ARGS ${for_windows}
    "-DCMAKE_C_FLAGS=-D_X86INTRIN_H_INCLUDED -ffile-prefix-map=${SOURCES}/= -I${PROJECT_BINARY_DIR}/absent"
    "-DCMAKE_C_FLAGS_RELEASE=-O1 -DNDEBUG"
    -DHDF5_DISABLE_COMPILER_WARNINGS=ON -DHDF5_ENABLE_Z_LIB_SUPPORT=ON -DHDF5_ENABLE_EMBEDDED_LIBINFO=OFF
    -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF -DHDF5_BUILD_UTILS=OFF -DHDF5_BUILD_TOOLS=OFF -DHDF5_BUILD_EXAMPLES=OFF
    -DHDF5_BUILD_HL_LIB=OFF
  LOG_CONFIGURE ON LOG_BUILD ON LOG_INSTALL ON LOG_OUTPUT_ON_FAILURE ON)

ExternalProject_Add(googletest SOURCE_DIR /usr/src/googletest CMAKE_ARGS ${for_windows} -DCMAKE_CXX_FLAGS_RELEASE=-O0
  EXCLUDE_FROM_ALL ON)

file(CONFIGURE OUTPUT stb.c CONTENT [[
#define STBI_ONLY_PNG
#define STB_IMAGE_IMPLEMENTATION
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_truetype.h>
]])
add_library(stb STATIC ${PROJECT_BINARY_DIR}/stb.c)
target_include_directories(stb PRIVATE ${CMAKE_INSTALL_PREFIX}/include)
target_compile_options(stb PRIVATE -O2)

install(TARGETS stb)
