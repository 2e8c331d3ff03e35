# What is particular to Windows in linking and packing.

# engine/base/windows/file_calls.cpp says why. It is asked for by name, since only later libraries refer to it.
set(file_calls CreateFileW DeleteFileW MoveFileExW RemoveDirectoryW _wfopen _wmkdir _wopen _wstat64)
list(TRANSFORM file_calls PREPEND __imp_)
list(APPEND file_calls fopen64 _wopendir _wreaddir _wclosedir _ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
list(TRANSFORM file_calls PREPEND LINKER:--wrap=)
target_link_options(neckline_options INTERFACE ${file_calls} LINKER:--undefined=__wrap__wopendir
  # As much as Linux gives.
  LINKER:--stack,8388608)
# Else toml++ brings windows.h and its macros into a whole layer.
target_compile_definitions(toml_headers INTERFACE TOML_ENABLE_WINDOWS_COMPAT=0)
set_target_properties(neckline_library PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
# By the linker, since `strip` would put the time of day into them.
set(CMAKE_STRIP "")
foreach(target neckline neckline_library)
  target_link_options(${target} PRIVATE LINKER:--strip-all)
endforeach()

# The program lies at the top of the archive, where a folder can be dropped on it.
set(CMAKE_INSTALL_BINDIR .)
set(CMAKE_INSTALL_DOCDIR .)
set(weights_folder weights)
list(APPEND licensed_packages libz-mingw-w64-dev mingw-w64-x86-64-dev gcc-mingw-w64-base)

set(CPACK_GENERATOR ZIP)
set(CPACK_PACKAGE_FILE_NAME neckline-${PROJECT_VERSION}-windows)
