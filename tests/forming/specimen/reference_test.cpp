#include "engine/base/random.h"
#include "tests/support/scratch.h"
#include "tests/support/strip.h"

namespace neckline::testing {
namespace {

/// The necking strip with this height from the first stage on.
Motion::Law raised_by(const std::function<double(double x, double y)>& height_mm) {
  return [=](double x, double y, int stage) { return point(necking_strip(x, y, stage)[0], y, height_mm(x, y)); };
}

TEST(Reference, ADomeIsRefused) {
  EXPECT_THAT([] { strip(20, raised_by([](double x, double y) { return 20 - (x * x + y * y) / 100; })); },
              refuses("a dome already, with a radius of about 50 mm"));
  // A narrow strip bends one way only, and may lie at any angle.
  EXPECT_THAT([] { strip(20, raised_by([](double x, double y) { return (x + y) * (x + y) / 400; })); },
              refuses("a dome already"));
}

TEST(Reference, ABowedRoughOrTiltedBlankIsNoDomeNorIsAWallBehindIt) {
  const auto rough = [](double x, double y) {
    return 0.01 * Random(std::lround(2 * x + 99)).fork(std::lround(2 * y + 99)).normal();
  };
  EXPECT_EQ(strip(20, raised_by([&](double x, double y) { return 0.3 * x - x * x / 1000 + rough(x, y); })).last(),
            19);
  EXPECT_EQ(strip(20, raised_by([](double x, double) { return std::abs(x) > 10 ? -3 : 0; })).last(), 19);
}

TEST(Reference, ExportedStrainsMayReachBackBeforeTheDome) {
  class WithStrains final : public io::StageSource {
   public:
    explicit WithStrains(float first_major) : first_major_(first_major) { recording_ = dome_.recording(); }
    [[nodiscard]] io::Stage read(int index) const override {
      io::Stage stage = dome_.read(index);
      stage.major.assign(stage.position.size(), first_major_ + 0.004F * static_cast<float>(index));
      stage.minor.assign(stage.position.size(), 0);
      return stage;
    }

   private:
    Motion dome_{20, raised_by([](double x, double y) { return -(x * x + y * y) / 100; })};
    float first_major_;
  };
  const auto last_major = [](float first_major) {
    return forming::Specimen(std::make_shared<WithStrains>(first_major), {.thickness_mm = 1})
        .core_path.major.back();
  };
  EXPECT_NEAR(last_major(0.1F), 0.176, 1e-3);
  EXPECT_THAT([&] { last_major(0); }, refuses("a dome already"));
}

}  // namespace
}  // namespace neckline::testing
