// The files in tests/stored were written by released versions, and must open whole in every later one. Never
// rewrite them; add one for each new version. The values here were read from them with the safetensors package for
// Python.

#include <gtest/gtest.h>

#include "io/sequence_file.h"
#include "nn/model_file.h"

namespace neckline::testing {
namespace {

io::Path stored(const char* name) { return io::Path(NECKLINE_SOURCE_DIR "/tests/stored") / name; }

TEST(StoredFormats, SequenceOfVersion1) {
  const auto source = io::open_sequence(stored("sequence-1.nkseq"));
  EXPECT_EQ(source->recording().stages, 10);
  EXPECT_EQ(source->recording().reference.size(), 95);
  EXPECT_EQ(source->recording().material, "DP800");
  EXPECT_DOUBLE_EQ(source->recording().time_s.at(8), 28.0);
  EXPECT_DOUBLE_EQ(source->recording().simulation.at("onset_major"), 0.7361586603084083);
  EXPECT_FLOAT_EQ(source->read(8).position.at(5)[2], 25.6121597F);
}

TEST(StoredFormats, ModelOfVersion1) {
  const nn::Model model = nn::load_model(stored("model-1.safetensors"));
  EXPECT_EQ(model.recipe, "stage-differences-1");
  EXPECT_FLOAT_EQ(model.weights.front().at(20), 0.27982989F);
  EXPECT_FLOAT_EQ(model.class_centres[1].at(2), -6.793782711e-01F);
}

TEST(StoredFormats, CheckpointOfVersion1) {
  const nn::Checkpoint checkpoint = nn::load_checkpoint(stored("checkpoint-1.safetensors"));
  EXPECT_EQ(checkpoint.optimiser.steps, 102);
  EXPECT_FLOAT_EQ(checkpoint.optimiser.variance.back().at(1), 2.3357029e-06F);
  EXPECT_FLOAT_EQ(checkpoint.best_weights.back().at(1), -4.50088263F);
}

// The files numbered 2 are of the same format, as it was last written before version 0.2.0.
TEST(StoredFormats, LaterFilesOfVersion1) {
  const auto source = io::open_sequence(stored("sequence-2.nkseq"));
  EXPECT_EQ(source->recording().reference.size(), 75);
  EXPECT_DOUBLE_EQ(source->recording().time_s.at(9), 29.0);
  EXPECT_DOUBLE_EQ(source->recording().simulation.at("onset_major"), 0.5577788678393593);
  EXPECT_FLOAT_EQ(source->read(8).position.at(0)[0], -26.0239639F);

  EXPECT_FLOAT_EQ(nn::load_model(stored("model-2.safetensors")).weights.at(1).at(0), -0.00042470114F);
  const nn::Model network = nn::load_model(stored("network-2.safetensors"));
  EXPECT_EQ(network.recipe, "trailing-rates-3");
  EXPECT_FLOAT_EQ(network.class_centres[1].at(3), -0.77044147F);

  const nn::Checkpoint checkpoint = nn::load_checkpoint(stored("checkpoint-2.safetensors"));
  EXPECT_EQ(checkpoint.optimiser.steps, 376);
  EXPECT_FLOAT_EQ(checkpoint.optimiser.mean.at(1).at(0), 0.0042771869F);
  EXPECT_FLOAT_EQ(checkpoint.best_weights.at(1).at(0), -0.0015299636F);
}

// The files numbered 3 are those of version 0.2.0.
TEST(StoredFormats, FilesOfTheThirdRelease) {
  const auto source = io::open_sequence(stored("sequence-3.nkseq"));
  EXPECT_DOUBLE_EQ(source->recording().simulation.at("onset_major"), 0.5339684729160399);
  EXPECT_FLOAT_EQ(source->read(8).position.at(0)[0], -26.136179F);
  EXPECT_FLOAT_EQ(nn::load_model(stored("model-3.safetensors")).weights.at(1).at(0), -0.0014588706F);
  EXPECT_FLOAT_EQ(nn::load_model(stored("network-3.safetensors")).class_centres[1].at(3), -0.884019434F);
  const nn::Checkpoint checkpoint = nn::load_checkpoint(stored("checkpoint-3.safetensors"));
  EXPECT_EQ(checkpoint.optimiser.steps, 1329);
  EXPECT_FLOAT_EQ(checkpoint.optimiser.mean.at(1).at(0), 0.0955876783F);
}

}  // namespace
}  // namespace neckline::testing
