// Debian's static HDF5 is compiled for programs, so it expects `stdout` and `stderr` within the same file. The
// linker's --wrap points it to these copies, which lets a shared library hold it.

#include <cstdio>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names
extern "C" {
extern FILE *__real_stdout, *__real_stderr;
FILE *__wrap_stdout = __real_stdout, *__wrap_stderr = __real_stderr;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
