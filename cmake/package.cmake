# What `cmake --install` and CPack deliver. All of it can be moved to another prefix.

include(CMakePackageConfigHelpers)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/neckline)

install(TARGETS neckline)
install(TARGETS neckline_library EXPORT neckline FILE_SET HEADERS)
install(EXPORT neckline NAMESPACE neckline:: FILE neckline-targets.cmake DESTINATION ${config_folder})
configure_package_config_file(cmake/neckline-config.cmake.in neckline-config.cmake
  INSTALL_DESTINATION ${config_folder} PATH_VARS weights_folder)
write_basic_package_version_file(neckline-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/neckline-config.cmake ${PROJECT_BINARY_DIR}/neckline-config-version.cmake
  DESTINATION ${config_folder})
install(FILES ${models} weights/README.md DESTINATION ${weights_folder})
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs apps/api/examples TYPE DOC)

# The licences of what is linked in, as Debian has them. docs/dependencies.md lists them.
foreach(package IN LISTS licensed_packages ITEMS libeigen3-dev libstb-dev libhwy-dev libcli11-dev nlohmann-json3-dev
    libtomlplusplus-dev libfmt-dev libnanoflann-dev libhdf5-dev fonts-open-sans)
  file(REAL_PATH /usr/share/doc/${package}/copyright licence)
  install(FILES ${licence} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${package}.txt OPTIONAL)
endforeach()

set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Neckline developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Forming limit curves from DIC exports")
include(CPack)
