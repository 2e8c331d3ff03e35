# What is particular to Linux in linking and packing.

# standard_streams.cpp says why.
target_link_options(neckline_library PRIVATE LINKER:--wrap=stdout,--wrap=stderr)
# older_glibc.cpp says why.
if(CMAKE_LIBRARY_ARCHITECTURE STREQUAL x86_64-linux-gnu)
  foreach(target neckline neckline_library)
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/apps/cli/linux/older_glibc.cpp)
    target_link_options(${target} PRIVATE LINKER:--wrap=hypot,--wrap=hypotf)
  endforeach()
endif()
set(weights_folder share/neckline/weights)
list(APPEND licensed_packages libaec-dev libssl-dev zlib1g-dev)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
# Named by hand, since a search would add cuDNN, which only the optional module needs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.36), libstdc++6 (>= 12), libgcc-s1")
