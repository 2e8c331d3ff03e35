#include <gtest/gtest.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "engine/base/error.h"
#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/base/thread_pool.h"

namespace neckline {
namespace {

TEST(ThreadPool, RunsEachItemOnceInEveryRound) {
  ThreadPool pool(4);
  std::vector<int> calls(100);
  for (int round = 0; round <= 100; ++round) pool.for_each(round, [&](int item, int) { ++calls[item]; });
  for (int item = 0; item < 100; ++item) EXPECT_EQ(calls[item], 100 - item);
}

TEST(ThreadPool, PassesAnErrorOnAndStaysUsable) {
  ThreadPool pool(3);
  const auto fail = [](int item, int) {
    if (item == 17) throw NumericError("item 17");
  };
  EXPECT_THROW(pool.for_each(50, fail), NumericError);
  std::atomic<int> calls = 0;
  pool.for_each(50, [&](int, int) { ++calls; });
  EXPECT_EQ(calls, 50);
}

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
  EXPECT_EXIT(start_too_many_threads(), testing::ExitedWithCode(0), "only [2-4] of 64 threads");
}

TEST(Random, ForksAreIndependentNormals) {
  constexpr int kDraws = 20'000;
  double sum = 0, squares = 0, products = 0;
  for (int i = 0; i < kDraws; ++i) {
    const double a = Random(1).fork(i).normal(), b = Random(1).fork(i + 1).normal();
    sum += a;
    squares += a * a;
    products += a * b;
  }
  EXPECT_NEAR(sum / kDraws, 0, 0.03);
  EXPECT_NEAR(squares / kDraws, 1, 0.04);
  EXPECT_NEAR(products / kDraws, 0, 0.03);
}

TEST(Text, ParsesOnlyWholeFiniteNumbers) {
  EXPECT_EQ(parse_number("+1.5e2"), 150);
  for (const char* word : {"", "1.5x", "1,5", "nan", "inf", "1e999", "+-1"})
    EXPECT_FALSE(parse_number(word)) << word;
}

TEST(Text, OrdersDigitsByValue) {
  EXPECT_TRUE(natural_less("S9-2", "S10-1"));
  EXPECT_FALSE(natural_less("S050-10", "S050-9"));
}

}  // namespace
}  // namespace neckline
