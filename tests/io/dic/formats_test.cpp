#include "engine/base/random.h"
#include "io/open_source.h"
#include "tests/support/exports.h"
#include "tests/support/motion.h"

namespace neckline::testing {
namespace {

class BinaryExports : public ::testing::Test {
 protected:
  [[nodiscard]] auto reading() const {
    return [this] {
      const auto source = io::open_source(scratch_.path(), {.strain = "true", .png_scale = 1e-4});
      return source->read(source->recording().stages - 1);
    };
  }
  /// Any cut must be refused. Other damage may go unnoticed, but must do nothing worse.
  void damage(const std::string& name) const {
    const std::string whole = scratch_.read(name);
    ASSERT_NO_THROW(reading()());
    Random random(5);
    for (int round = 0; round < 100; ++round) {
      scratch_.write(name, whole.substr(0, random.below(whole.size() - 20)));
      EXPECT_THAT(reading(), refuses(name));
      std::string changed = whole;
      changed[random.below(std::min<std::size_t>(whole.size(), 150))] = static_cast<char>(random.below(256));
      scratch_.write(name, changed);
      try {
        reading()();
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), ::testing::HasSubstr(scratch_.path().string()));
      }
    }
  }

  Scratch scratch_;
};

TEST_F(BinaryExports, NumpyChannelsMayComeFirstOrLast) {
  std::vector<float> values(std::size_t{2} * 4 * 5);
  std::fill_n(values.begin(), 20, 0.25F);
  scratch_.write("a.npy", npy_of("1, 2, 4, 5", values));
  EXPECT_EQ(reading()().major, std::vector(20, 0.25F));
  damage("a.npy");
  scratch_.write("a.npy", npy_of("1, 2, 10, 2", values));
  EXPECT_THAT(reading(), refuses("needs four axes"));
}

TEST_F(BinaryExports, SizesPastTheLimitsAreRefusedUnread) {
  scratch_.write("major.npy", npy_of("900000, 900000, 900000", {}));
  EXPECT_THAT(reading(), refuses("shorter than its header says"));
  scratch_.write("major.npy", npy_of("20001, 1, 1", std::vector<float>(20001)));
  EXPECT_THAT(reading(), refuses("more than 20000 stages"));
  std::filesystem::remove(scratch_ / "major.npy");
  for (const char* name : {"major/0.png", "minor/0.png"})
    scratch_.write(name, png_of(1001, std::vector<std::uint16_t>(1'001'000)));
  EXPECT_THAT(reading(), refuses("more than 1000000 pixels"));
}

TEST_F(BinaryExports, ImagesNeedTheirScaleAndTheirPartner) {
  scratch_.write("major_1.png", png_of(2, {2000, 2000, 2000, 65535}));
  EXPECT_THAT(reading(), refuses("no image of minor strain"));
  scratch_.write("minor_1.png", png_of(2, {10, 10, 10, 10}));
  EXPECT_THAT([&] { io::open_source(scratch_.path(), {}); }, refuses("--png-scale"));
  EXPECT_THAT(reading()().major, ::testing::ElementsAre(0.2F, 0.2F, 0.2F, ::testing::IsNan()));
  damage("major_1.png");
}

TEST_F(BinaryExports, ImagesMustBeginWithoutStrain) {
  // Black all around the specimen, whose zero is grey.
  for (const char* name : {"major_0.png", "minor_0.png", "minor_1.png"})
    scratch_.write(name, png_of(2, {0, 0, 0, 5000}));
  scratch_.write("major_1.png", png_of(2, {0, 0, 0, 7000}));
  EXPECT_THAT(reading(), refuses("major strain of 0.5, where the undeformed sheet has 0. Check --png-offset"));
  const auto source = io::open_source(scratch_.path(), {.strain = "true", .png_scale = 1e-4, .png_offset = -0.5});
  EXPECT_NEAR(source->read(1).major.at(3), 0.2, 1e-6);
}

TEST_F(BinaryExports, ACutIstraFileIsRefused) {
  write_istra_step(scratch_ / "series_step_0.hdf5", stages_of(Motion(2, necking_strip, 2.5), 2.5, 10).back());
  const std::string whole = scratch_.read("series_step_0.hdf5");
  ASSERT_NO_THROW(reading()());
  for (const std::size_t size : {std::size_t{0}, std::size_t{100}, whole.size() / 2, whole.size() - 1}) {
    scratch_.write("series_step_0.hdf5", whole.substr(0, size));
    EXPECT_THAT(reading(), refuses("not a complete HDF5 file"));
  }
}

}  // namespace
}  // namespace neckline::testing
