#include <gtest/gtest.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "engine/base/error.h"
#include "engine/base/thread_pool.h"

namespace neckline {
namespace {

/// With address space for three more stacks, so that some threads start and the next cannot.
[[noreturn]] void start_too_many_threads() {
  constexpr std::size_t kStackBytes = 256 << 20;
  alarm(20);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_setattr_default_np(&attributes);
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit limit{pages * getpagesize() + 7 * kStackBytes / 2, RLIM_INFINITY};
  setrlimit(RLIMIT_AS, &limit);
  try {
    const ThreadPool pool(64);
  } catch (const ResourceError& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
  }
  std::_Exit(0);
}

TEST(ThreadPool, ThrowsAndDoesNotHangIfAThreadCannotStart) {
  EXPECT_EXIT(start_too_many_threads(), ::testing::ExitedWithCode(0), "only [2-4] of 64 threads");
}

}  // namespace
}  // namespace neckline
