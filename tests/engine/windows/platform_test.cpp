#include "engine/base/platform.h"

#include <gtest/gtest.h>

#include "engine/base/terminal.h"

namespace neckline {
namespace {

TEST(WindowsPaths, KeepTheirServer) {
  EXPECT_EQ(full_path(R"(\\lab\dic\DP800\.\S050-1\..\S070-1)").string(), R"(\\lab\dic\DP800\S070-1)");
  EXPECT_EQ(full_path("//lab/dic/DP800/S070-1").parent_path().string(), R"(\\lab\dic\DP800)");
}

TEST(WindowsPaths, AreMadeFromUtf8) {
  const std::filesystem::path path = std::string("Prüf 试样 😀");
  EXPECT_EQ(path.native(), L"Prüf 试样 😀");
  EXPECT_EQ(path.string(), "Prüf 试样 😀");
}

TEST(WindowsShell, TakesAWordAsText) {
  EXPECT_EQ(shell_word(R"(D:\dic\DP800)"), R"(D:\dic\DP800)");
  EXPECT_EQ(shell_word("Prüf & co"), "\"Prüf & co\"");
  EXPECT_EQ(shell_word("$(kim's ’)"), "'$(kim''s ’’)'");
}

}  // namespace
}  // namespace neckline
