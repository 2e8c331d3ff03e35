#include "apps/job/common_options.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/cuda/open_device.h"

namespace neckline::job {

void CommonOptions::add_to(Keys& keys) {
  remark = keys.remark;
  keys.group("Computing");
  keys.choice("--device", device, {"auto", "cpu", "cuda"}, "Where the network runs");
  keys.choice("--precision", precision, {engine::kPrecisionNames.begin(), engine::kPrecisionNames.end()},
              "Number format of the network's multiplications. int16 needs a CPU with AVX2; tf32 and bf16 "
              "use a GPU's tensor cores");
  keys.count("--threads", threads, 0, 1024, "Number of threads; 0 uses every core. Results do not depend on it");
  keys.option("--seed", seed, "Seed of all random numbers");
  keys.group("Options");
  keys.flag("-q,--quiet", quiet, "Show no progress and no table");
}

nn::ChosenDevice CommonOptions::choose_device(ThreadPool& pool, double multiplications, InstructionSet set) const {
  using enum nn::DeviceWish;
  const auto open_gpu = [] {
    return engine::cuda::open_device(shipped_file(engine::cuda::kModuleName, "lib/neckline"));
  };
  const auto* const named = std::ranges::find(engine::kPrecisionNames, precision);
  nn::ChosenDevice chosen =
      nn::choose_device({.wish = device == "auto" ? automatic : (device == "cpu" ? cpu : cuda),
                         .precision = static_cast<engine::Precision>(named - engine::kPrecisionNames.begin()),
                         .instruction_set = set,
                         .multiplications = multiplications,
                         .open_gpu = open_gpu},
                        pool);
  if (device == "auto" && !quiet && remark != nullptr) {
    remark(text("using {} in {}, since {}", chosen.backend->name(), name_of(chosen.backend->precision()),
                chosen.reason));
  }
  return chosen;
}

std::filesystem::path shipped_file(const std::filesystem::path& beside, const std::filesystem::path& installed) {
  const std::filesystem::path home = own_file().parent_path();
  // Debian keeps libraries two folders below the prefix.
  for (const std::filesystem::path& place : {home / beside, home.parent_path() / installed / beside.filename(),
                                             home.parent_path().parent_path() / installed / beside.filename()}) {
    if (std::filesystem::exists(place)) return place;
  }
  return home / beside;
}

io::Path shipped_model(const std::string& method) {
  io::Path file = shipped_file("weights/" + method + ".safetensors", "share/neckline/weights");
  if (!std::filesystem::exists(file))
    throw InputError(text("{} is missing. Put the shipped model there, or give --model", file.string()));
  return file;
}

void add_settings(Keys& keys, io::Settings& settings, io::Scope scope) {
  const auto add = [&](const auto& table, auto declare) {
    for (const auto& key : table) {
      std::string flag = text("--{}", key.name);
      std::ranges::replace(flag, '_', '-');
      if (key.scope == scope) (keys.*declare)(flag, settings.*key.member, key.help);
    }
  };
  keys.group(std::array{"Reading the export", "The test", "The curve"}.at(static_cast<std::size_t>(scope)));
  add(io::kNumberKeys, &Keys::option<std::optional<double>>);
  add(io::kWordKeys, &Keys::option<std::optional<std::string>>);
  add(io::kSwitchKeys, &Keys::flag<std::optional<bool>>);
  if (scope == io::Scope::reading)
    keys.pairs("--column", settings.columns,
               "What a column holds, by heading or number: \"major=Phi A\", \"x [mm]=3\"");
  if (scope == io::Scope::specimen)
    keys.list("--set", settings.given_lines,
              "A line of campaign.toml, which overrides the file: \"specimens.S050-1.exclude = true\"");
  keys.group("Options");
}

}  // namespace neckline::job
