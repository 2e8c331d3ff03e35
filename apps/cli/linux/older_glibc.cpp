// glibc 2.35 gave these two functions new versions, which RHEL 9 and Rocky Linux 9 do not have. The linker's --wrap
// points all calls to the first versions, which calculate the same.

asm(".symver first_hypot, hypot@GLIBC_2.2.5");
asm(".symver first_hypotf, hypotf@GLIBC_2.2.5");

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names
extern "C" {
double first_hypot(double, double);
float first_hypotf(float, float);
double __wrap_hypot(double x, double y) { return first_hypot(x, y); }
float __wrap_hypotf(float x, float y) { return first_hypotf(x, y); }
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
