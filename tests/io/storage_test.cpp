#include <stb/stb_image.h>

#include <atomic>
#include <future>

#include "engine/base/random.h"
#include "io/cryptography.h"
#include "io/digest.h"
#include "io/gom_writer.h"
#include "io/open_source.h"
#include "io/png.h"
#include "io/safetensors.h"
#include "io/sequence_file.h"
#include "tests/support/motion.h"
#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

Motion stretching() {
  return {4,
          [](double x, double y, int stage) {
            return stage == 2 && x == 0 && y == 0 ? io::kLostPoint : point(x * (1 + 0.1 * stage), y, stage);
          },
          2.5};
}

void expect_same_test(const io::StageSource& got, const io::StageSource& wanted, float tolerance) {
  EXPECT_THAT(got.recording().time_s, ::testing::Pointwise(::testing::DoubleNear(1e-6), wanted.recording().time_s));
  EXPECT_EQ(got.recording().reference, wanted.recording().reference);
  for (int stage = 0; stage < wanted.recording().stages; ++stage) {
    const std::vector<io::Point> a = got.read(stage).position, b = wanted.read(stage).position;
    for (std::size_t i = 0; i < b.size(); ++i) {
      EXPECT_THAT(a.at(i), ::testing::Pointwise(::testing::NanSensitiveFloatNear(tolerance), b[i]));
    }
  }
}

TEST(Storage, NativeSequencesAndGomFoldersKeepATest) {
  const Scratch scratch;
  io::write_sequence(scratch / "a.nkseq", stretching());
  expect_same_test(*io::open_source(scratch / "a.nkseq", {}), stretching(), 0);
  io::write_gom_folder(scratch / "a", stretching());
  expect_same_test(*io::open_source(scratch / "a", {}), stretching(), 1e-5F);
  EXPECT_THROW(io::write_gom_folder(scratch / "a", stretching()), OutputError);
}

TEST(Storage, ASequenceCutAnywhereIsRefused) {
  const Scratch scratch;
  io::write_sequence(scratch / "a.nkseq", stretching());
  const std::string whole = scratch.read("a.nkseq");
  for (std::size_t length = 0; length < whole.size(); length += 97) {
    scratch.write("cut.nkseq", whole.substr(0, length));
    EXPECT_THAT([&] { io::open_sequence(scratch / "cut.nkseq"); }, refuses("cut.nkseq")) << length;
  }
}

TEST(Storage, ASequenceWithAnyByteChangedIsRefusedOrReadsTheSame) {
  const Scratch scratch;
  io::Recording recording = stretching().recording();
  recording.thickness_mm = 1.5;
  recording.material = "not UTF-8: \xE4";
  io::write_sequence(scratch / "a.nkseq", stretching(), recording);
  expect_same_test(*io::open_sequence(scratch / "a.nkseq"), stretching(), 0);
  const std::string whole = scratch.read("a.nkseq");
  int by_checksum = 0;
  for (std::size_t at = 0; at < whole.size(); at += at < 600 ? 1 : 13) {
    std::string changed = whole;
    changed[at] ^= 1;
    scratch.write("changed.nkseq", changed);
    try {
      const auto source = io::open_sequence(scratch / "changed.nkseq");
      EXPECT_EQ(source->recording().thickness_mm, 1.5) << at;
      expect_same_test(*source, stretching(), 0);
    } catch (const InputError& error) {
      by_checksum += std::string_view(error.what()).find("damaged: ") != std::string_view::npos ? 1 : 0;
    }
  }
  EXPECT_GT(by_checksum, 400);
}

TEST(Storage, AHeaderCannotAskForMoreThanTheFileHolds) {
  const Scratch scratch;
  const auto open_with = [&](const std::string& version, const std::string& points) {
    io::write_safetensors(
        scratch / "a",
        {{"format", "neckline-sequence"}, {"version", version}, {"stages", "20000"}, {"points", points}},
        {{"position", {1}, [](int) { return std::vector{1.0F}; }}});
    return [&] { io::open_sequence(scratch / "a"); };
  };
  EXPECT_THAT(open_with("1", "1000000"), refuses("not a float32 array of shape"));
  EXPECT_THAT(open_with("1", "1e12"), refuses("must be a whole number"));
  EXPECT_THAT(open_with("2", "10"), refuses("newer Neckline"));
}

TEST(Storage, AFailedWriteLeavesTheOldFileAndNoLitter) {
  const Scratch scratch;
  scratch.write("result", "old");
  const auto fail_midway = [](std::ostream& stream) {
    stream << "ne";
    stream.setstate(std::ios::badbit);
  };
  EXPECT_THROW(io::write_atomically(scratch / "result", fail_midway), OutputError);
  EXPECT_EQ(scratch.read("result"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
  EXPECT_THROW(io::write_atomically(scratch / "result/below", "x"), OutputError);
}

TEST(Storage, PicturesComeBackFromAnotherDecoder) {
  const auto decoded = [](const std::string& png) {
    int width = 0, height = 0, channels = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> bytes(
        stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(png.data()), static_cast<int>(png.size()), &width,
                              &height, &channels, 0),
        stbi_image_free);
    return std::pair(width, std::vector(bytes.get(), bytes.get() + width * height * channels));
  };
  Random random(1);
  std::vector<io::Colour> colours(std::size_t{37} * 5);
  std::vector<std::uint8_t> levels;
  for (io::Colour& colour : colours) {
    for (std::uint8_t& level : colour) levels.push_back(level = 51 * random.below(6));
  }
  EXPECT_EQ(decoded(io::colour_png(37, colours)), std::pair(37, levels));
  for (const int width : {1, 111}) EXPECT_EQ(decoded(io::grey_png(width, levels)), std::pair(width, levels));
}

TEST(Storage, AFolderThatCannotBeFilledDoesNotAppear) {
  const Scratch scratch;
  const auto fill = [](const io::DraftFolder& draft) {
    draft.add("first", "x");
    draft.add("absent/second", "x");
  };
  EXPECT_THAT([&] { io::create_folder_atomically(scratch / "maps", fill); },
              ::testing::ThrowsMessage<OutputError>(::testing::HasSubstr((scratch / "maps").string())));
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
}

TEST(Storage, TakesLongPathsInAnyScript) {
  const Scratch scratch;
  const io::Path folder = scratch / "Prüf stand" / std::string(150, 'a') / std::string(150, 'b') / "试样 😀";
  io::write_gom_folder(folder, stretching());
  expect_same_test(*io::open_source(folder, {}), stretching(), 1e-5F);
  for (const char* content : {"old", "new"}) io::write_atomically(folder / "größe", content);
  EXPECT_EQ(io::read_bytes(folder / "größe", 9), "new");
  EXPECT_EQ(io::list_folder(folder).front().filename().string(), "größe");
  EXPECT_TRUE(std::filesystem::equivalent(folder / "größe", folder / "." / "größe"));
  EXPECT_EQ(std::filesystem::remove_all(folder), 6);
}

TEST(Storage, GivesThePublishedDigestAndBase64) {
  const Scratch scratch;
  // FIPS 180-2, appendix B.3, and RFC 4648, section 10.
  scratch.write("a", std::string(1'000'000, 'a'));
  EXPECT_EQ(io::digest_of_file(scratch / "a"), "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
  EXPECT_EQ(io::base64(""), "");
  EXPECT_EQ(io::base64("foob"), "Zm9vYg==");
  EXPECT_EQ(io::base64(std::string(300, '\xFF')), std::string(400, '/'));
}

TEST(Storage, TwoRunsIntoOneFolderNeverMixTheirFiles) {
  const Scratch scratch;
  std::atomic<int> mixed = 0;
  const auto run = [&](const std::string& name) {
    for (int turn = 0; turn < 10; ++turn) {
      const io::HeldFolder held(scratch / "out");
      io::write_together({{scratch / "out/a", name}, {scratch / "out/b", name}, {scratch / "out/c", name}});
      for (const char* file : {"out/a", "out/b", "out/c"}) mixed += scratch.read(file) != name ? 1 : 0;
    }
  };
  std::future<void> other = std::async(std::launch::async, run, "one");
  run("two");
  other.get();
  EXPECT_EQ(mixed, 0);
}

TEST(Storage, TheDraftsOfAKilledRunAreRemovedButNotThoseInUse) {
  const Scratch scratch;
  for (const char* name : {".neckline-1.run.part", ".neckline-2.part", ".neckline-3.part", "mine.part"})
    scratch.write(name, "half");
  for (const char* name : {".neckline-2.part", "mine.part"})
    std::filesystem::last_write_time(scratch / name,
                                     std::filesystem::file_time_type::clock::now() - std::chrono::hours(2));
  const io::HeldFolder held(scratch.path());
  EXPECT_FALSE(exists(scratch / ".neckline-1.run.part"));
  EXPECT_FALSE(exists(scratch / ".neckline-2.part"));
  EXPECT_TRUE(exists(scratch / ".neckline-3.part"));
  EXPECT_TRUE(exists(scratch / "mine.part"));
}

TEST(Settings, SlipsNameTheirCause) {
  const Scratch scratch;
  for (const auto [line, cause] : {std::array{"thickness = 1,2", "decimal comma"},
                                   {"Thikness = 1", "Did you mean thickness?"},
                                   {"certificate.thickness = 1", "Move it to the top"}}) {
    scratch.write("campaign.toml", line);
    EXPECT_THAT([&] { io::with_settings_file({}, scratch.path()); }, refuses(cause));
  }
  EXPECT_THAT([] { io::with_given_lines({.given_lines = {"tolerance = 7"}}); },
              refuses<UsageError>("tolerance = 7: "));
}

TEST(Settings, FlagsWinOverTheFile) {
  const Scratch scratch;
  io::write_settings_file(scratch.path(), {.material = "a \"b\"", .thickness_mm = 2, .punch_speed_mm_s = 1.5});
  const io::Settings settings = io::with_settings_file({.thickness_mm = 0.8}, scratch.path());
  EXPECT_EQ(settings.material, "a \"b\"");
  EXPECT_EQ(settings.thickness_mm, 0.8);
  EXPECT_EQ(settings.punch_speed_mm_s, 1.5);
  EXPECT_THROW(io::with_settings_file({.thickness_mm = NAN}, scratch.path()), UsageError);
}

TEST(Settings, MistakesNameTheirLine) {
  const Scratch scratch;
  for (const char* line : {"thicknes = 1", "thickness = \"1\"", "thickness = -1", "thickness = 1,5",
                           "strain = \"big\"", "exclude = [1]"}) {
    scratch.write("campaign.toml", std::string("material = \"DC04\"\n") + line);
    EXPECT_THAT([&] { io::with_settings_file({}, scratch.path()); }, refuses("campaign.toml:2: ")) << line;
  }
}

}  // namespace
}  // namespace neckline::testing
