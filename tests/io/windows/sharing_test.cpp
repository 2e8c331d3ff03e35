// Files that another program has open.

#include <share.h>

#include <cstdio>
#include <thread>

#include "io/digest.h"
#include "io/folder_watch.h"
#include "io/own_files.h"
#include "tests/io/lattice.h"

namespace neckline::testing {
namespace {

class Sharing : public Lattice {
 protected:
  using Held = std::unique_ptr<FILE, int (*)(FILE*)>;

  /// Excel denies writing, and an exporting program may deny reading too.
  [[nodiscard]] Held hold(const std::string& name, int denied, const char* mode = "r+b") const {
    Held file(_fsopen((scratch_ / name).string().c_str(), mode, denied), std::fclose);
    EXPECT_TRUE(file) << name;
    return file;
  }
  static std::vector<double> pulled(const Node& n) { return {n.x * (1 + 0.01 * n.stage), n.y}; }
  static std::string next_name(io::FolderWatch& watch, bool final = false) {
    const std::optional<io::FolderWatch::File> file = watch.next(final);
    return file ? file->path.filename().string() + file->error : "";
  }
};

TEST_F(Sharing, AFileThatIsOpenInExcelLeavesAllEarlierOnes) {
  for (const char* name : {"a", "flc.csv", "z"}) scratch_.write(name, "old");
  const auto write_all = [&] {
    io::write_together({{scratch_ / "a", "new"}, {scratch_ / "flc.csv", "new"}, {scratch_ / "z", "new"}});
  };
  Held excel = hold("flc.csv", _SH_DENYWR);
  const auto names_it = refuses<OutputError>("flc.csv: is open in another program");
  EXPECT_THAT(write_all, names_it);
  EXPECT_THAT([&] { io::write_atomically(scratch_ / "flc.csv", "new"); }, names_it);
  EXPECT_THAT([&] { io::require_replaceable(scratch_ / "flc.csv", {io::Output::curves}); }, names_it);
  for (const char* name : {"a", "flc.csv", "z"}) EXPECT_EQ(scratch_.read(name), "old") << name;
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch_.path()), {}), 3);
  excel.reset();
  write_all();
  EXPECT_EQ(scratch_.read("flc.csv"), "new");
}

TEST_F(Sharing, AVirusScannerIsWaitedFor) {
  scratch_.write("result", "old");
  const std::jthread scanner([file = hold("result", _SH_DENYRW)]() mutable {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    file.reset();
  });
  io::write_atomically(scratch_ / "result", "new");
  EXPECT_EQ(scratch_.read("result"), "new");
}

TEST_F(Sharing, ALockedInputIsNamed) {
  write("x,y", pulled);
  const Held other = hold("s_3.csv", _SH_DENYRW);
  const auto names_it = refuses("s_3.csv: cannot be read: another program has it open");
  EXPECT_THAT(opening(), names_it);
  EXPECT_THAT([&] { io::digest_of_file(scratch_ / "s_3.csv"); }, names_it);
}

TEST_F(Sharing, ReadingDoesNotKeepAWriterFromRenaming) {
  scratch_.write("draft.csv", "x");
  std::ifstream reader = io::open_to_read(scratch_ / "draft.csv");
  std::filesystem::rename(scratch_ / "draft.csv", scratch_ / "s_0.csv");
  EXPECT_EQ(reader.get(), 'x');
}

TEST_F(Sharing, WatchTakesAStageOnceItsWriterLetsGo) {
  write("x,y", pulled, 2);
  io::FolderWatch watch(scratch_.path(), {});
  for (const char* name : {"s_0.csv", "s_1.csv", "s_2.csv"}) ASSERT_EQ(next_name(watch, true), name);

  Held writer = hold("s_3.csv", _SH_DENYRW, "wb");
  std::fputs(table("x,y", pulled, 3).c_str(), writer.get());
  std::fflush(writer.get());
  EXPECT_EQ(next_name(watch), "");
  // It has not grown since.
  writer.reset();
  EXPECT_EQ(next_name(watch), "s_3.csv");

  writer = hold("s_4.csv", _SH_DENYWR, "wb");
  std::fputs(table("x,y", pulled, 4).c_str(), writer.get());
  std::fflush(writer.get());
  EXPECT_EQ(next_name(watch), "s_4.csv");
}

}  // namespace
}  // namespace neckline::testing
