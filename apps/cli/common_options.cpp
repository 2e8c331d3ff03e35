#include "apps/cli/common_options.h"

#include <algorithm>

#include "apps/cli/console.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/cuda/open_device.h"

namespace neckline::cli {

void CommonOptions::add_to(Command& command) {
  command.choice("--device", device, {"auto", "cpu", "cuda"}, "Where the network runs");
  command.choice(
      "--precision", precision, {engine::kPrecisionNames.begin(), engine::kPrecisionNames.end()},
      "Of the network's products: int16 needs a CPU with AVX-512 VNNI; tf32 and bf16 use a GPU's tensor cores");
  command.count("--threads", threads, 0, 1024, "0 takes every core; results do not depend on it");
  command.option("--seed", seed, "Seed of all random numbers");
  command.flag("-q,--quiet", quiet, "Show no progress and no table");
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
  if (device == "auto" && !quiet) {
    complain(text("using {} in {}, since {}", chosen.backend->name(), name_of(chosen.backend->precision()),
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

void add_settings(Command& command, io::Settings& settings) {
  command.option("--thickness", settings.thickness_mm, "Initial sheet thickness in mm");
  command.option("--mm-per-px", settings.mm_per_px, "Scale of an export in pixels");
  command.option("--punch-speed", settings.punch_speed_mm_s, "Punch speed in mm/s");
  command.option("--frame-rate", settings.frame_rate_hz, "Stages per second, if the export has no times");
  command.option("--strain", settings.strain,
                 "Use the exported strains, which are true, engineering or green, with -percent or -permille added "
                 "if need be; or `positions`");
  command.option("--shear", settings.shear, "Whether exported shear is `tensor` or `engineering`");
  command.option("--positions", settings.positions, "Whether x, y and z are `deformed` or `undeformed`");
  command.option("--displacements", settings.displacements,
                 "`total`; or from image to image: `steps` of material points, or `steps-on-grid` fixed in space");
  command.option("--height", settings.height, "`none` says that the sheet stays flat, so that it needs no z");
  command.option("--length-unit", settings.length_unit, "Of lengths that name none: mm, cm, m, um, in or px");
  command.pairs("--column", settings.columns,
                "What a column holds, by heading or number: \"major=Phi A\", \"x [mm]=3\"");
  command.option("--encoding", settings.encoding, "Of text that is not UTF-8, such as windows-1252 or utf-16");
  command.option("--png-scale", settings.png_scale, "The strain of one grey level of a PNG image");
  command.option("--png-offset", settings.png_offset, "The strain of black; 0 unless given");
}

}  // namespace neckline::cli
