#include <gtest/gtest.h>

#include <latch>

#include "engine/base/error.h"
#include "engine/base/platform.h"
#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/base/thread_pool.h"

namespace neckline {
namespace {

TEST(ThreadPool, RunsEachItemOnceInEveryRound) {
  ThreadPool pool(4);
  std::vector<int> calls(100);
  const auto count = [&](int item, int) { ++calls[item]; };
  for (int round = 0; round <= 100; ++round) {
    pool.for_each(round, count);
    pool.for_each_by_stretch(round, count);
  }
  for (int item = 0; item < 100; ++item) EXPECT_EQ(calls[item], 2 * (100 - item));
}

TEST(ThreadPool, StartsEachThreadOnItsOwnStretch) {
  ThreadPool pool(3);
  std::vector<int> first(3, -1);
  std::latch begun(3);
  pool.for_each_by_stretch(30, [&](int item, int thread) {
    if (first[thread] >= 0) return;
    first[thread] = item;
    begun.count_down();
    while (!begun.try_wait()) std::this_thread::yield();
  });
  EXPECT_EQ(first, (std::vector{0, 10, 20}));
}

TEST(ThreadPool, PassesAnErrorOnAndStaysUsable) {
  ThreadPool pool(3);
  const auto fail = [](int item, int) {
    if (item == 17) throw NumericError("item 17");
  };
  EXPECT_THROW(pool.for_each(50, fail), NumericError);
  EXPECT_THROW(pool.for_each_by_stretch(50, fail), NumericError);
  std::atomic<int> calls = 0;
  pool.for_each(50, [&](int, int) { ++calls; });
  EXPECT_EQ(calls, 50);
}

TEST(ThreadPool, WakesThoseThatHaveFallenAsleep) {
  ThreadPool pool(3);
  std::atomic<int> calls = 0;
  for (int round = 0; round < 60; ++round) {
    // On either side of the moment at which they stop polling.
    const std::chrono::microseconds pause(round * round);
    std::this_thread::sleep_for(pause);
    pool.for_each(3, [&](int, int thread) {
      if (thread > 0) std::this_thread::sleep_for(pause);
      ++calls;
    });
  }
  EXPECT_EQ(calls, 180);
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

TEST(Text, ConvertsEncodingsAlikeOnEverySystem) {
  using namespace std::string_view_literals;
  EXPECT_EQ(to_utf8("\xB5m \x80", "windows-1252"), "µm €");
  EXPECT_EQ(to_utf8("\xE4", "ISO-8859-1"), "ä");
  EXPECT_EQ(to_utf8("\xFF\xFEx\0\xE4\0"sv, "utf-16"), "xä");
  EXPECT_EQ(to_utf8("\xFE\xFF\0x"sv, "utf-16"), "x");
  EXPECT_EQ(to_utf8("\xD3\xA6\xB1\xE4", "gbk"), "应变");
  EXPECT_EQ(to_utf8("", "cp1251"), "");
  // Cut off in the middle of a character.
  EXPECT_EQ(to_utf8("x\xE5\xBA", "UTF-8"), "x");
  EXPECT_EQ(to_utf8("\xD3\xA6\xB1", "gbk"), "应");
  EXPECT_EQ(to_utf8("x\0\x3D\xD8\0"sv, "utf-16le"), "x");
  EXPECT_FALSE(to_utf8("x [\xB5m]", "UTF-8"));
  EXPECT_FALSE(to_utf8("20 \xB0", "UTF-8"));
  EXPECT_FALSE(to_utf8("\x3D\xD8x\0"sv, "utf-16le"));
  for (const char* unknown : {"klingon", "windows-9", "cp"}) EXPECT_FALSE(to_utf8("", unknown)) << unknown;
}

TEST(Text, OrdersDigitsByValue) {
  EXPECT_TRUE(natural_less("S9-2", "S10-1"));
  EXPECT_FALSE(natural_less("S050-10", "S050-9"));
}

}  // namespace
}  // namespace neckline
