// The supervised method.

#include "forming/sim/raters.h"
#include "forming/sim/true_onset.h"
#include "forming/stages/comparison.h"
#include "forming/stages/cross_validation.h"
#include "forming/stages/model_file.h"
#include "tests/support/labelled.h"

namespace neckline::testing {
namespace {

using ::testing::ElementsAre;

std::vector<stats::Shares> surely(std::string_view classes) {
  std::vector<stats::Shares> shares(classes.size());
  for (std::size_t i = 0; i < classes.size(); ++i) shares[i][classes[i] - '0'] = 1;
  return shares;
}

TEST(Stages, ConnectedRunsFollowThePapersExample) {
  EXPECT_THAT(stages::connected_runs(surely("00010101111222223")).first, ElementsAre(7, 11, 16));
  EXPECT_THAT(stages::connected_runs(surely("0302022")).first, ElementsAre(5, 5, io::StageMarks::kNever));
}

TEST(Stages, TheMajorityNeedsMoreThanHalf) {
  stages::Ratings ratings{{0, {{1, 8, 9}}}, {1, {{5, 6, 9}}}, {2, {{3, 7, io::StageMarks::kNever}}}};
  EXPECT_THAT(stages::majority_of(ratings).first, ElementsAre(3, 7, 9));
  ratings.erase(2);
  EXPECT_THAT(stages::majority_of(ratings).first, ElementsAre(5, 8, 9));
}

TEST(Stages, OnlyPointsLostAtTheCrackTurnNegative) {
  std::vector<forming::Image> images(5, forming::Image(4, 1));
  // By pixel: a gap, paint that flakes off early, one that is always there, and one that the crack takes.
  images[0].values = {0, 0, 0, 0};
  images[1].values = {NAN, NAN, 1, 1};
  images[2].values = {NAN, NAN, 2, 2};
  images[3].values = {6, NAN, 3, NAN};
  images[4].values = {8, NAN, 4, NAN};
  stages::close_gaps(images, 3);
  EXPECT_THAT(images[2].values, ElementsAre(4, 3, 2, 2));
  EXPECT_THAT(images[3].values, ElementsAre(6, 4.5, 3, stages::kLostStrain));
}

TEST(Stages, NoLimitIsReadWhereTheStrainIsUnknown) {
  const forming::StrainPath zone{{0, 0.3, 0.31, 0.33}, {0, 0, 0, 0}};
  EXPECT_EQ(stages::limit_of({{1, 2, 4}}, 0, zone).status, forming::Status::invalid);
  EXPECT_EQ(stages::limit_of({{1, 2, 4}}, 1, zone).limit.major, 0.31);
  EXPECT_EQ(stages::limit_of({{1, 2, 3}}, 2, zone).limit.major, 0.31);
  EXPECT_EQ(stages::limit_of({{1, 4, 5}}, 1, zone).status, forming::Status::invalid);
  EXPECT_EQ(stages::limit_of({{1, 4, 4}}, 1, zone).status, forming::Status::no_neck);
}

TEST(Stages, FeaturesHaveThePapersLengths) {
  EXPECT_EQ(stages::descriptors_of({}, {}).size(), 22 * 7);
  for (const auto& [name, columns] : std::map<std::string, int>{{"histogram", 3 * 256},
                                                                {"homogeneity", 60},
                                                                {"lbp-u-r1-n8", 3 * 59},
                                                                {"lbp-riu-var-r3-n16", 3 * 18},
                                                                {"hog-180-5", 3 * 36},
                                                                {"hog-360-5", 3 * 72}})
    EXPECT_EQ(stages::descriptors_of({name}, {}).front().columns(), columns) << name;
}

class LabelledStrips : public ::testing::Test {
 protected:
  LabelledStrips() : study_(open(scratch_)) {}

  static stages::Study open(const Scratch& scratch) {
    write_labelled_strips(scratch, "tests");
    const forming::Campaign campaign = forming::open_campaign(scratch / "tests", {});
    return {campaign, {{scratch / "tests/labels"}, campaign}, 1};
  }

  Scratch scratch_;
  stages::Study study_;
  stages::Sequence& first_ = study_.sequences.at(0);
  const stages::Descriptor descriptor_ = stages::descriptors_of({"homogeneity"}, {"single-24"}).front();
  ThreadPool pool_{1};
};

TEST_F(LabelledStrips, AreasLieOnTheNeckAndOnTheSpecimen) {
  const stages::Cutout plain = first_.images.cut(39, stages::kAreas[0]),
                       flipped = first_.images.cut(39, stages::kAreas[0], {.flip_x = true});
  const std::span<const float> row = std::span(plain.strains[0].values).subspan(450, 30);
  EXPECT_NEAR(std::ranges::max_element(row) - row.begin(), 14.5, 0.6);
  EXPECT_TRUE(std::equal(row.rbegin(), row.rend(), flipped.strains[0].values.begin() + 450));
  EXPECT_THAT(first_.images.patches_of(stages::kAreas[0]).at(8), ::testing::FieldsAre(11, 11, 16, 16));
  EXPECT_EQ(first_.images.cut(40, stages::kAreas[0]).strains[2].values[465], stages::kLostStrain);
  // The strip is 53 by 27 points.
  const stats::Box centred = first_.images.patches_of(stages::kAreas.back()).at(0);
  EXPECT_NEAR(centred.width, 51, 2);
  EXPECT_NEAR(centred.height, 25, 2);
}

TEST_F(LabelledStrips, SharingTheirWorkChangesNoFeature) {
  const std::vector<stages::AugmentedStage> pictures{{35}, {41, {.flip_x = true, .angle_rad = 0.1}}};
  for (const std::vector<std::string>& family :
       {std::vector<std::string>{"lbp-u-r3-n16", "lbp-riu-var-r3-n16"}, {"hog-180-5", "hog-360-10"}}) {
    const std::vector<stages::Descriptor> kin = stages::descriptors_of(family, {"patches-16", "single-24"});
    const std::vector<std::vector<float>> together = describe(kin, first_.images, pictures);
    for (std::size_t i = 0; i < kin.size(); ++i) {
      EXPECT_EQ(std::ssize(together[i]), 2 * kin[i].area->patches() * kin[i].columns());
      EXPECT_EQ(together[i], describe(std::span(&kin[i], 1), first_.images, pictures).front());
    }
  }
}

TEST_F(LabelledStrips, ClassesAreBalancedToHalfOfTheAugmentedLocalNecks) {
  const stats::Examples examples =
      balanced_examples(training_samples_of(study_.geometries.at(0), descriptor_, Random(1)));
  for (int kind = 0; kind < stats::kClasses; ++kind)
    EXPECT_EQ(std::ranges::count(examples.classes, kind), 3 * 9 * 12 / 2);
  EXPECT_EQ(examples.values.size(), examples.classes.size() * 60);
}

TEST_F(LabelledStrips, AHeldOutSequencesLabelsChangeNothingOfItsAnswer) {
  const stages::CrossValidation scored = cross_validate(study_, {descriptor_}, true, Random(1), pool_);
  EXPECT_GT(scored.best.auc, 0.98);
  EXPECT_NEAR(first_.result.methods.at("local").limit.stage, 31, 1);
  const std::vector<stats::Shares> own = first_.probabilities, other = study_.sequences[1].probabilities;
  first_.ratings[0] = {{2, 5, 20}};
  cross_validate(study_, {descriptor_}, true, Random(1), pool_);
  EXPECT_EQ(first_.probabilities, own);
  EXPECT_NE(study_.sequences[1].probabilities, other);
}

TEST_F(LabelledStrips, ErrorsAreCountedInStagesAndTravel) {
  // One stray stage of local necking, and that class two stages late.
  first_.take_answer(surely("0000020000000000000011111111111112222222333"));
  const stages::Confusion confusion(study_);
  EXPECT_THAT(confusion.counts[2], ElementsAre(0, 2, 7, 0));
  EXPECT_DOUBLE_EQ(confusion.recall(2), 7 / 9.0);
  EXPECT_DOUBLE_EQ(confusion.precision(2), 7 / 8.0);
  EXPECT_EQ(confusion.confused[1].stages, 3);
  EXPECT_NEAR(confusion.connected[1].mm, 0.2, 1e-5);
}

TEST(StoredFormats, LaterForestsOfVersion1) {
  const stages::StageModel model = stages::load_model(NECKLINE_SOURCE_DIR "/tests/stored/forests-2.safetensors");
  const auto& trees = model.forests.at("S020").forest.trees;
  ASSERT_EQ(trees.size(), 200);
  EXPECT_EQ(trees.front().size(), 9);
  EXPECT_EQ(trees.back().size(), 11);
  const stages::StageModel third = stages::load_model(NECKLINE_SOURCE_DIR "/tests/stored/forests-3.safetensors");
  EXPECT_EQ(third.forests.at("S020").forest.trees.at(199).size(), 17);
}

TEST(StoredFormats, ForestsOfVersion1) {
  stages::StageModel model = stages::load_model(NECKLINE_SOURCE_DIR "/tests/stored/forests-1.safetensors");
  EXPECT_EQ(model.descriptor.feature->name, "homogeneity");
  EXPECT_TRUE(model.simulated_raters);
  std::vector<float> row(60);
  for (std::size_t i = 0; i < row.size(); ++i) row[i] = 0.01F * static_cast<float>(i);
  // By a walk through the file's arrays in Python.
  stats::Forest& forest = model.forests.at("S020").forest;
  EXPECT_NEAR(forest.predict(row).at(0)[3], 0.32542, 1e-5);

  const Scratch scratch;
  forest.trees[0][0].child = 0;
  save_model(scratch / "loop", model);
  EXPECT_THAT([&] { stages::load_model(scratch / "loop"); }, refuses("a tree of S020 is damaged"));
}

TEST(SimulatedRaters, ScatterAboutTheKnownOnsets) {
  io::Recording recording{.stages = 104, .simulation = {{forming::kDiffuseTravel, 4.95}}};
  for (int stage = 0; stage < recording.stages; ++stage) recording.travel_mm.push_back(0.1 * stage);
  forming::store_truth({.necked = true, .travel_mm = 8.95}, recording.simulation);
  std::array<double, 3> mean{};
  std::set<int> locals;
  for (int rater = 0; rater < 400; ++rater) {
    const io::StageMarks marks = forming::simulated_marks(recording, 100, Random(rater), Random(rater).fork(0));
    for (int mark = 0; mark < 3; ++mark) mean[mark] += marks.first[mark] / 400.0;
    locals.insert(marks.first[1]);
  }
  EXPECT_THAT(mean, ::testing::Pointwise(::testing::DoubleNear(0.7), {50.0, 90.0, 100.0}));
  EXPECT_GT(locals.size(), 4);
  recording.simulation["necked"] = 0;
  EXPECT_FALSE(forming::simulated_marks(recording, 100, Random(1), Random(2)).has(1));
}

}  // namespace
}  // namespace neckline::testing
