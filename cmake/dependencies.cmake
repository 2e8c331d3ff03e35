# Everything is header-only or static, so that the program needs only the C and C++ runtimes.

find_package(Threads REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(nanoflann REQUIRED)
find_package(CLI11 2.1 REQUIRED)

# These packages' own targets would link a shared library.
function(neckline_headers target header)
  find_path(${target}_DIR ${header} REQUIRED)
  add_library(${target} INTERFACE)
  target_include_directories(${target} SYSTEM INTERFACE ${${target}_DIR})
endfunction()

neckline_headers(fmt_headers fmt/core.h)
neckline_headers(toml_headers toml++/toml.h)
neckline_headers(highway_headers hwy/highway.h)
# Kernels are built for AVX-512, AVX2 and the baseline. Highway's debug checks would need its library.
target_compile_definitions(highway_headers INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)"
  HWY_IS_DEBUG_BUILD=0)

neckline_headers(stb stb/stb_image.h)
find_library(stb_LIBRARY libstb.a REQUIRED)
target_link_libraries(stb INTERFACE ${stb_LIBRARY})

if(WIN32)
  add_library(cryptography INTERFACE)
  target_link_libraries(cryptography INTERFACE bcrypt crypt32)
else()
  neckline_headers(cryptography openssl/sha.h)
  # Debian keeps this one apart from the others.
  find_path(openssl_settings_DIR openssl/configuration.h REQUIRED)
  target_include_directories(cryptography SYSTEM INTERFACE ${openssl_settings_DIR})
  find_library(cryptography_LIBRARY libcrypto.a REQUIRED)
  target_link_libraries(cryptography INTERFACE ${cryptography_LIBRARY})
endif()

# The shared HDF5 would bring 36 other libraries with it.
set(hdf5_filters sz aec z)
if(WIN32)
  set(hdf5_filters z)
endif()
find_path(hdf5_DIR hdf5.h PATH_SUFFIXES hdf5/serial REQUIRED)
find_library(hdf5_LIBRARY NAMES libhdf5_serial.a libhdf5.a REQUIRED)
add_library(hdf5 INTERFACE)
target_include_directories(hdf5 SYSTEM INTERFACE ${hdf5_DIR})
target_link_libraries(hdf5 INTERFACE ${hdf5_LIBRARY})
foreach(name IN LISTS hdf5_filters)
  find_library(${name}_LIBRARY lib${name}.a REQUIRED)
  target_link_libraries(hdf5 INTERFACE ${${name}_LIBRARY})
endforeach()
target_link_libraries(hdf5 INTERFACE ${CMAKE_DL_LIBS})
