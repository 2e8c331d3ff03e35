#include "engine/cpu/cpu_backend.h"
#include "nn/dice.h"
#include "nn/inference.h"
#include "nn/pair_batch.h"
#include "tests/nn/toy.h"
#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

using namespace nn;

std::optional<Model> train_toy(int threads, const TrainingOptions& options, const TrainingObserver& observer = {}) {
  ThreadPool pool(threads);
  engine::CpuBackend backend(pool);
  return train(backend, untrained(), toy_examples(20, 1), toy_examples(6, 2), options, observer);
}

Model trained_toy(int threads, const TrainingOptions& options, const TrainingObserver& observer = {}) {
  return train_toy(threads, options, observer).value_or(Model{});
}

TEST(SiameseUNet, HasThePapersSize) {
  std::size_t all = 0, encoder_convs = 0;
  for (const auto& [name, shape, side] : parameters_of({})) {
    all += engine::element_count(shape);
    if (name.starts_with("encoder.conv")) encoder_convs += engine::element_count(shape);
  }
  EXPECT_EQ(encoder_convs, 1'735'488);  // VGG16's first three blocks
  EXPECT_EQ(all / 100'000, 249);
}

TEST(SiameseUNet, WholeGradientMatchesTheReference) {
  const std::vector<Example> examples = toy_examples(8, 1);
  const auto gradients_on = [&](engine::Backend& backend) {
    const SiameseUNet network(backend, kSmall, untrained().weights, true);
    pair_loss(network, PairSampler(backend, examples, kSmall.side).draw(4, Random(2)), Random(3)).backward();
    Weights gradients;
    for (const Variable& parameter : network.parameters())
      gradients.push_back(backend.download(parameter.gradient()));
    return gradients;
  };
  engine::ReferenceBackend reference;
  ThreadPool pool(2);
  engine::CpuBackend fast(pool);
  const Weights wanted = gradients_on(reference), got = gradients_on(fast);
  for (std::size_t i = 0; i < wanted.size(); ++i)
    EXPECT_LT(relative_error(got[i], wanted[i]), 1e-3) << parameters_of(kSmall)[i].name;
}

TEST(PairSampler, BalancesPairsAndClasses) {
  engine::ReferenceBackend backend;
  std::vector<Example> examples = toy_examples(40, 1);
  std::erase_if(examples, [kept = 0](const Example& example) mutable { return example.necked && ++kept > 1; });
  const PairBatch batch = PairSampler(backend, examples, kSmall.side).draw(16, Random(1));
  EXPECT_EQ(std::ranges::count(backend.download(batch.unlike), 1.0F), 8);
  int necked = 0;
  for (int i = 0; i < 16; ++i)
    necked += std::ranges::count(backend.download(batch.masks.slice(i, 1)), 1.0F) > 0 ? 1 : 0;
  EXPECT_EQ(necked, 8);
  EXPECT_THROW(PairSampler(backend, toy_examples(1, 1), kSmall.side), InputError);
}

TEST(Augmentation, MovesImageAndMaskTogether) {
  const std::vector<Example> examples = toy_examples(2, 1);
  EXPECT_EQ(mirrored(examples[1].frame, kSmall.side, {}), examples[1].frame);
  engine::ReferenceBackend backend;
  const PairBatch batch = PairSampler(backend, examples, kSmall.side).draw(60, Random(4));
  const std::vector<float> images = backend.download(batch.images.slice(0, 60)),
                           masks = backend.download(batch.masks);
  std::vector<float> bright;
  for (std::size_t value = 0; value < images.size(); value += kInputChannels) bright.push_back(images[value]);
  Overlap overlap;
  overlap.add(bright, std::vector<std::uint8_t>(masks.begin(), masks.end()));
  EXPECT_GT(overlap.foreground_dice(), 0.95);
}

TEST(Dice, CountsBothClasses) {
  Overlap overlap;
  EXPECT_TRUE(std::isnan(overlap.foreground_dice()));
  overlap.add(std::vector{0.9F, 0.6F, 0.1F, 0.2F, 0.3F}, std::vector<std::uint8_t>{1, 0, 1, 0, 0});
  EXPECT_DOUBLE_EQ(overlap.foreground_dice(), 2.0 / 4);
  EXPECT_DOUBLE_EQ(overlap.background_dice(), 4.0 / 6);
  EXPECT_THROW(overlap.add(std::vector{NAN}, std::vector<std::uint8_t>{0}), NumericError);
}

TEST(Training, LearnsToSegmentAndToSeparate) {
  const Model model = trained_toy(2, {.steps = 400, .pairs = 8, .learning_rate = 4e-3});
  engine::ReferenceBackend backend;
  const SiameseUNet network(backend, kSmall, model.weights, false);
  Overlap overlap;
  for (const Example& example : toy_examples(10, 3)) {
    const Prediction prediction = predict(network, {&example.frame, 1}).front();
    overlap.add(prediction.probability, example.mask);
    EXPECT_LT(relative_error(prediction.embedding, model.class_centres[example.necked ? 1 : 0]), 0.3);
  }
  EXPECT_GT(overlap.foreground_dice(), 0.9);
  EXPECT_GT(relative_error(model.class_centres[0], model.class_centres[1]), 0.7);
}

TEST(Training, OfTheDecoderRaisesDiceUntilItStopsAndMovesNoEmbedding) {
  const Model model = trained_toy(1, {.steps = 0,
                                      .decoder_steps = 600,
                                      .pairs = 4,
                                      .learning_rate = 0.01,
                                      .validation_interval = 10,
                                      .patience = 5});
  EXPECT_GT(std::stod(model.provenance.at("validation_dice")), 0.9);
  EXPECT_EQ(std::stoi(model.provenance.at("decoder_steps")),
            std::stoi(model.provenance.at("best_decoder_step")) + 5 * 20);
  const std::vector<Parameter> parameters = parameters_of(kSmall);
  const Weights start = untrained().weights;
  for (std::size_t i = 0; i < parameters.size(); ++i)
    EXPECT_EQ(model.weights[i] == start[i], parameters[i].name.starts_with("encoder")) << parameters[i].name;
}

TEST(Training, ResumesToTheSameBitsOnAnotherThreadCount) {
  const Scratch scratch;
  TrainingOptions options{
      .steps = 25, .decoder_steps = 15, .pairs = 4, .validation_interval = 10, .log_interval = 1};
  std::vector<double> unbroken, resumed;
  const Model wanted = trained_toy(1, options, [&](const TrainingStatus& status) {
    unbroken.push_back(status.loss);
    return true;
  });
  options.checkpoint = scratch / "checkpoint";
  // In the first part, at its end, and in the decoder's part.
  const auto stop_thrice = [&](const TrainingStatus& status) {
    resumed.push_back(status.loss);
    return status.step != 13 && status.step != 25 && status.step != 32;
  };
  for (int stop = 0; stop < 3; ++stop) EXPECT_FALSE(train_toy(2, options, stop_thrice));
  const Model model = trained_toy(3, options, stop_thrice);
  EXPECT_EQ(model.weights, wanted.weights);
  EXPECT_EQ(model.provenance, wanted.provenance);
  EXPECT_EQ(resumed.size(), 40);
  EXPECT_EQ(resumed, unbroken);

  options.seed = 2;
  EXPECT_THAT([&] { train_toy(1, options); }, refuses<UsageError>("other data or settings"));
}

TEST(ModelFile, KeepsEverythingAndRefusesDamage) {
  const Scratch scratch;
  Model model = trained_toy(1, {.steps = 2, .pairs = 4});
  save_model(scratch / "model", model);
  const Model loaded = load_model(scratch / "model");
  EXPECT_EQ(loaded.architecture, kSmall);
  EXPECT_EQ(loaded.weights, model.weights);
  EXPECT_EQ(loaded.class_centres, model.class_centres);
  EXPECT_EQ(loaded.recipe, "toy");
  EXPECT_EQ(loaded.provenance.at("steps"), "2");
  EXPECT_THAT([&] { load_checkpoint(scratch / "model"); }, refuses("not a neckline-checkpoint"));

  model.weights[3][0] = NAN;
  save_model(scratch / "model", model);
  EXPECT_THAT([&] { load_model(scratch / "model"); }, refuses("not a number"));
}

TEST(ModelFile, ImportsVgg16InTorchvisionsLayout) {
  const Scratch scratch;
  std::vector<io::FloatArray> arrays;
  const auto add = [&](const std::string& name, const engine::Shape& shape, int seed) {
    arrays.push_back({name, shape, [=](int) { return normal_values(engine::element_count(shape), Random(seed)); }});
  };
  for (const auto [layer, inputs, outputs] : {std::array{0, 3, 64},
                                              {2, 64, 64},
                                              {5, 64, 128},
                                              {7, 128, 128},
                                              {10, 128, 256},
                                              {12, 256, 256},
                                              {14, 256, 256}}) {
    add("features." + std::to_string(layer) + ".weight", {outputs, inputs, 3, 3}, layer);
    add("features." + std::to_string(layer) + ".bias", {outputs}, 100 + layer);
  }
  io::write_safetensors(scratch / "vgg", {}, arrays);

  const Architecture full{.width = 64, .side = 8};
  Weights weights = initial_weights(full, Random(1));
  import_vgg16(scratch / "vgg", full, weights);
  // Output 100, input 7, row 2, column 1 of the third convolution.
  EXPECT_EQ(weights[4][((2 * 3 + 1) * 64 + 7) * 128 + 100], arrays[4].values(0)[((100 * 64 + 7) * 3 + 2) * 3 + 1]);
  EXPECT_EQ(weights[13], arrays[13].values(0));
  EXPECT_THAT([&] { import_vgg16(scratch / "vgg", kSmall, weights); }, refuses<UsageError>("width of 64"));
}

}  // namespace
}  // namespace neckline::testing
