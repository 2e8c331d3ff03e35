#include <algorithm>
#include <chrono>

#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "apps/job/common_options.h"
#include "apps/report/json.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/cpu/cpu_backend.h"
#include "engine/cpu/peak.h"
#include "forming/methods/catalogue.h"
#include "forming/methods/frame_series.h"
#include "forming/study/live_latency.h"
#include "io/open_source.h"
#include "io/safetensors.h"
#include "nn/adam.h"
#include "nn/cost.h"
#include "nn/inference.h"
#include "nn/pair_batch.h"
#include "stats/summary.h"

namespace neckline::cli {
namespace {

constexpr int kFrames = 32;
constexpr int kPairs = kFrames / 2;
/// A round of single frames holds this many, so that it is long enough to time.
constexpr int kSingles = 8;

struct BenchOptions {
  job::CommonOptions common;
  int width = 0, rounds = 5;
  std::string only = "all", instructions = "best", save, frames;
  bool json = false;
};

/// The rate of each round. One more round comes first, to warm up caches and memory.
std::vector<float> rates_of(int rounds, int count, const std::function<void()>& work) {
  work();
  std::vector<float> rates;
  for (int round = 0; round < rounds; ++round) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<float> took = std::chrono::steady_clock::now() - start;
    rates.push_back(static_cast<float>(count) / took.count());
  }
  return rates;
}

nn::PairBatch random_batch(engine::Backend& backend, int side, Random random) {
  const auto draw = [&](const engine::Shape& shape, double share_of_ones) {
    std::vector<float> values(engine::element_count(shape));
    for (float& value : values)
      value = static_cast<float>(share_of_ones > 0 ? random.chance(share_of_ones) : random.uniform());
    return backend.upload(shape, values);
  };
  return {draw({kFrames, side, side, nn::kInputChannels}, 0), draw({kPairs}, 0.5),
          draw({kPairs, side, side}, 0.01)};
}

/// Two batches of the frames that `paper` makes of a specimen, from all over its window. No frame is in both.
std::array<engine::Tensor, 2> real_frames(engine::Backend& backend, const nn::Model& model, const io::Path& path) {
  const forming::LoadedModel loaded(backend, model, *forming::method_named(forming::kPaper).recipe);
  const forming::FrameSeries series =
      frame_series(forming::Specimen(io::open_source(path, {}), {}), {.paper = &loaded}, [](double) {});
  if (std::ssize(series.items) < 2 * kFrames)
    throw InputError(text("{}: gives fewer than {} frames", path.string(), 2 * kFrames));
  std::array<std::vector<float>, 2> values;
  for (int i = 0; i < 2 * kFrames; ++i) {
    const nn::Frame& frame = series.items[i * series.items.size() / kFrames / 2].frame;
    values[i % 2].insert(values[i % 2].end(), frame.begin(), frame.end());
  }
  const engine::Shape shape{kFrames, series.side, series.side, nn::kInputChannels};
  return {backend.upload(shape, values[0]), backend.upload(shape, values[1])};
}

engine::Tensor probabilities(const nn::SiameseUNet& network, const engine::Tensor& images) {
  return softmax(network.decode(network.encode(nn::Variable::constant(network.backend(), images)))).value();
}

/// The gradients are those of a training step without dropout.
void save_case(const io::Path& file, const nn::SiameseUNet& network, const nn::PairBatch& batch,
               const engine::Tensor& other_images) {
  std::vector<io::FloatArray> arrays;
  const auto add = [&](const std::string& name, const engine::Tensor& tensor) {
    arrays.push_back(
        {name, tensor.shape(), [&network, tensor](int) { return network.backend().download(tensor); }});
  };
  const nn::SiameseUNet trainable(network.backend(), network.architecture(), network.weights(), true);
  pair_loss(trainable, batch, std::nullopt).backward();
  auto variable = trainable.parameters().begin();
  for (const nn::Parameter& parameter : parameters_of(network.architecture())) {
    add(parameter.name, variable->value());
    add("gradient." + parameter.name, variable++->gradient());
  }
  add("images", batch.images);
  add("other_images", other_images);
  add("unlike", batch.unlike);
  add("masks", batch.masks);
  add("probabilities", probabilities(network, batch.images));
  io::write_safetensors(file, {}, arrays);
}

struct Findings {
  report::Json json;
  std::string table;
};

/// `peak` is the CPU's multiplications per second, or 0 on a GPU.
Findings time_network(engine::Backend& backend, const nn::Architecture& architecture, double peak,
                      const BenchOptions& options) {
  const Random random(options.common.seed);
  nn::PairBatch batch = random_batch(backend, architecture.side, random.fork(1));
  engine::Tensor other_images = batch.images;
  nn::Model model;
  if (!options.frames.empty()) {
    model = forming::read_model(job::shipped_model(forming::kPaper));
    std::tie(batch.images, other_images) = std::tuple_cat(real_frames(backend, model, options.frames));
  }
  const auto make_network = [&](bool trainable) {
    const bool is_shipped = !model.weights.empty() && model.architecture.width == architecture.width;
    return nn::SiameseUNet(backend, architecture,
                           is_shipped ? model.weights : initial_weights(architecture, random.fork(0)), trainable);
  };
  Findings found{{{"width", architecture.width}, {"side", architecture.side}},
                 text("width {}, {} x {} pixels\n", architecture.width, architecture.side, architecture.side)};
  const auto measure = [&](const std::string& key, const char* words, int count, double frames_each,
                           const std::function<void()>& work) {
    const std::vector<float> rates = rates_of(options.rounds, count, work);
    const auto [least, most] = std::ranges::minmax(rates);
    const double rate = stats::median(rates);
    found.json[key] = report::rounded(rate);
    found.json[key + "_range"] = {report::rounded(least), report::rounded(most)};
    found.table += text("{:10.1f} {:<28} {:9.1f} to {:<9.1f}", rate, words, least, most);
    if (peak > 0) {
      const double share = rate * frames_each * multiplications_for(architecture) / peak;
      found.json[key + "_of_peak"] = report::rounded(share);
      found.table += text("{:4.0f} % of the peak", 100 * share);
    }
    found.table += '\n';
  };
  if (options.only != "training") {
    const nn::SiameseUNet network = make_network(false);
    if (!options.save.empty()) save_case(options.save, network, batch, other_images);
    const auto infer = [&](int frames, int per_pass) {
      for (int first = 0; first < frames; first += per_pass)
        backend.download(probabilities(network, batch.images.slice(first, std::min(per_pass, frames - first))));
    };
    measure("frames_per_s", "frames/s, 32 at a time", kFrames, 1,
            [&] { infer(kFrames, frames_per_pass(network)); });
    measure("single_frames_per_s", "frames/s, one at a time", kSingles, 1, [&] { infer(kSingles, 1); });
  }
  if (options.only != "inference") {
    const nn::SiameseUNet network = make_network(true);
    nn::Adam adam(network.parameters(), {});
    measure("train_pairs_per_s", "training pairs/s, 16 a step", kPairs, nn::kFramesPerPair, [&] {
      const nn::Variable loss = pair_loss(network, batch, random.fork(2));
      adam.descend(loss, 1e-5);
      backend.download(loss.value());
    });
  }
  return found;
}

Findings time_live(engine::Backend& backend) {
  const std::vector<float> milliseconds = forming::live_latencies_ms(
      {backend, nn::load_model(job::shipped_model(forming::kNetwork)), forming::kRateRecipe});
  Findings found{{}, "A live stage of 7,381 points, with its probability map\n"};
  for (const int percent : {50, 90, 99, 100}) {
    const float value = stats::percentile(milliseconds, percent);
    found.json[std::to_string(percent)] = report::rounded(value);
    found.table += text("{:10.2f} ms is enough for {} % of the stages\n", value, percent);
  }
  return found;
}

InstructionSet instruction_set_named(const std::string& name) {
  if (name == "best") return best_instruction_set();
  if (name == "avx2-vnni") return InstructionSet::avx2_vnni;
  return name == "avx2" ? InstructionSet::avx2 : InstructionSet::portable;
}

Exit run(BenchOptions options) {
  ThreadPool pool(options.common.threads);
  const InstructionSet set = instruction_set_named(options.instructions);
  const auto backend = options.common.choose_device(pool, HUGE_VAL, set).backend;
  report::Json json{{"processor", processor_name()},
                    {"device", backend->name()},
                    {"precision", name_of(backend->precision())},
                    {"threads", pool.size()}};
  std::string table = text("{}: {}, {} threads, {}\n", processor_name(), backend->name(), pool.size(),
                           name_of(backend->precision()));
  const double peak =
      dynamic_cast<engine::CpuBackend*>(backend.get()) != nullptr ? engine::measure_peak(pool, set) : 0;
  if (peak > 0) {
    json["peak_gflop_per_s"] = report::rounded(2e-9 * peak);
    table += text("Measured peak in fp32: {:.0f} GFLOP/s\n", 2e-9 * peak);
  }

  const nn::Architecture paper;
  const Findings first = time_network(*backend, {options.width > 0 ? options.width : paper.width}, peak, options);
  json.update(first.json);
  table += "\nThe paper's network: " + first.table;
  options.save.clear();
  options.frames.clear();
  if (options.width == 0) {
    for (const char* method : {forming::kPaper, forming::kNetwork}) {
      const Findings found =
          time_network(*backend, nn::load_model(job::shipped_model(method)).architecture, peak, options);
      json["shipped"][method] = found.json;
      table += text("\nThe size of the shipped `{}`: {}", method, found.table);
    }
    if (options.only != "training") {
      const Findings found = time_live(*backend);
      json["live_ms_by_percentile"] = found.json;
      table += '\n' + found.table;
    }
  }
  print(options.json ? report::json_text(json) : table);
  return Exit::done;
}

}  // namespace

void define_bench(Command command) {
  const auto options = std::make_shared<BenchOptions>();
  command.flag("--json", options->json, "Print JSON");
  command.count("--width", options->width, 0, 128,
                "Time only a network with this many channels in its first block. 0 times the paper's 64, the "
                "shipped sizes and the live path");
  command.count("--rounds", options->rounds, 1, 1000, "Number of timed rounds; the median is reported");
  command.choice("--only", options->only, {"all", "inference", "training"}, "What to time");
  command.choice("--instructions", options->instructions, {"best", "avx2-vnni", "avx2", "portable"},
                 "The CPU's instruction set");
  command.option("--frames", options->frames,
                 "A native sequence, whose frames take the place of random images. At the width of the shipped "
                 "`paper`, its weights are used too");
  command.option(
      "--save", options->save,
      "Write the weights, inputs, outputs and gradients, as safetensors, to compare with another implementation");
  options->common.add_to(command);
  command.action([options] { return run(*options); });
}

}  // namespace neckline::cli
