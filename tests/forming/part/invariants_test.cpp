// What must hold for every part in every format.

#include <set>

#include "tests/support/parts.h"

namespace neckline::testing {
namespace {

using forming::Safety;

/// Calls `test` with generated parts, and with a function that writes one in the next format and checks it.
void for_generated_parts(
    std::uint64_t seed,
    const std::function<void(Random&, const std::function<forming::Part(const MadeUpPart&)>&)>& test) {
  constexpr int kParts = 16;
  const Scratch scratch;
  int folders = 0;
  for (int part = 0; part < kParts; ++part) {
    for (std::size_t format = 0; format < kPartFormats.size(); ++format) {
      SCOPED_TRACE(text("part {}, format {}", part, format));
      Random random = Random(seed).fork(part), order = random.fork(format);
      test(random, [&](const MadeUpPart& made) {
        PartWriter writer(made, scratch, std::to_string(++folders), order);
        return checked_part((writer.*kPartFormats[format])());
      });
    }
  }
}

/// By straight lines through the points of `part_limits`, without any of the program's code.
double true_margin(const MadeUpPart::Element& element) {
  double least = HUGE_VAL;
  for (int step = 0; const auto [major, minor] : element.strains) {
    const double limit = minor < -0.2 ? std::max(0.3 - minor / 2, 0.04 - minor)
                                      : (minor < 0 ? 0.2 - minor : std::min(0.2 + 0.4 * minor, 0.32));
    if (step != element.absent_at && step != element.blank_at) least = std::min(least, limit - major);
    ++step;
  }
  return least;
}

const forming::Part::Point& point_with_id(const forming::Part& part, std::int64_t id) {
  return part.points.at(std::ranges::find(part.points, id, &forming::Part::Point::id) - part.points.begin());
}

TEST(GeneratedParts, HaveTheirTrueMarginsHoweverTheyAreTurnedOrderedAndSaved) {
  std::set<forming::PartVerdict> verdicts;
  for_generated_parts(3301, [&](Random& random, const auto& check) {
    MadeUpPart made(random);
    const Scratch scratch;
    const forming::Part plain = checked_part(PartWriter(made, scratch, "plain", random).autoform());
    made.rearrange(random, 5000);
    const forming::Part part = check(made);
    ASSERT_EQ(part.points.size(), made.elements.size());
    for (const MadeUpPart::Element& element : made.elements) {
      const forming::Part::Point &point = point_with_id(part, element.id),
                                 &same = point_with_id(plain, element.id - 5000);
      EXPECT_NEAR(point.margin, true_margin(element), 2e-5);
      EXPECT_EQ(point.safety == Safety::over, true_margin(element) <= 0);
      EXPECT_EQ(std::tuple(point.safety, point.zone, point.over_from),
                std::tuple(same.safety, same.zone, same.over_from));
    }
    EXPECT_EQ(part.verdict(), plain.verdict());
    EXPECT_EQ(part.points[part.worst[0]].id, plain.points[plain.worst[0]].id + 5000);
    EXPECT_TRUE(part.nodes.empty() || part.hot_spots.size() == plain.hot_spots.size());
    verdicts.insert(part.verdict());
  });
  EXPECT_EQ(verdicts.size(), 3);
}

TEST(GeneratedParts, NeverPassWithARowThatIsDamagedOrRemoved) {
  for_generated_parts(3302, [](Random& random, const auto& check) {
    MadeUpPart made(random);
    made.rearrange(random, 0);
    const forming::Part whole = check(made);
    for (MadeUpPart::Element& element : std::span(made.elements).first(3)) {
      // An element that begins late, or has no row at all, cannot be told from one that the user has left out.
      const bool is_removed = made.steps > 1 && random.chance(0.5);
      (is_removed ? element.absent_at : element.blank_at) =
          is_removed ? 1 + random.below(made.steps - 1) : random.below(made.steps);
    }
    const forming::Part part = check(made);
    ASSERT_EQ(part.points.size(), made.elements.size());
    EXPECT_GE(part.verdict(), forming::PartVerdict::incomplete);
    for (const MadeUpPart::Element& element : made.elements) {
      const Safety damaged = true_margin(element) <= 0 ? Safety::over : Safety::unchecked;
      EXPECT_EQ(point_with_id(part, element.id).safety,
                element.absent_at + element.blank_at > -2 ? damaged : point_with_id(whole, element.id).safety);
    }
  });
}

TEST(GeneratedParts, NeverGetMoreLenientWithMoreSteps) {
  for_generated_parts(3303, [](Random& random, const auto& check) {
    MadeUpPart made(random);
    made.rearrange(random, 0);
    const forming::Part before = check(made);
    for (MadeUpPart::Element& element : made.elements) {
      const double major = random.uniform(0.01, 0.1);
      element.strains.push_back({major, major * random.uniform(-1, 1)});
    }
    ++made.steps;
    const forming::Part after = check(made);
    EXPECT_GE(after.verdict(), before.verdict());
    for (const forming::Part::Point& point : before.points)
      EXPECT_GE(point_with_id(after, point.id).badness(), point.badness());
  });
}

TEST(GeneratedParts, AreJudgedRightlyOrRefusedWhereTheirColumnsLeaveDoubt) {
  const Scratch scratch;
  int judged = 0, refused = 0;
  for (int seed = 0; seed < 300; ++seed) {
    Random random = Random(3304).fork(seed);
    MadeUpPart made(random);
    made.rearrange(random, 0);
    const int last = made.steps - 1, kind = seed % 4;
    const double sign = random.chance(0.5) ? 1 : -1;
    std::string table =
        std::array{"id,major [true],thinning [true]\n", "id,x,y,z,exx [true],eyy [true],exy [true tensor]\n",
                   "id,major [true],minor [true],major OP20 [true],minor OP20 [true]\n",
                   "id,t,major [true],minor [true]\n"}[kind];
    for (MadeUpPart::Element& element : made.elements) {
      const auto [major, minor] = element.strains[last];
      const auto [x, y, z] = made.nodes[element.corners[0]];
      const std::array tensor = made.global(element, last, 0);
      const MadeUpPart::Strain first = element.strains[0];
      table += std::array{
          text("{},{},{}\n", element.id, major, sign * (major + minor)),
          text("{},{},{},{},{},{},{}\n", element.id, x, y, z, tensor[0], tensor[1], tensor[3]),
          text("{},{},{},{},{}\n", element.id, first.major, first.minor, major, minor),
          text("{0},0.7,{1},{2}\n{0},0.9,{3},{4}\n", element.id, major, minor, first.major, first.minor)}[kind];
      element.strains = {kind < 2 ? element.strains[last] : first, element.strains[last]};
    }
    scratch.write("part.csv", table);
    try {
      const forming::Part part = checked_part(scratch / "part.csv");
      for (const MadeUpPart::Element& element : made.elements)
        ASSERT_NEAR(point_with_id(part, element.id).margin, true_margin(element), 2e-5) << seed;
      ++judged;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), ::testing::HasSubstr(kind == 0 ? "--thinning-sign" : "--axes"));
      ++refused;
    }
  }
  EXPECT_GE(judged, 150);
  EXPECT_GE(refused, 75);
}

}  // namespace
}  // namespace neckline::testing
