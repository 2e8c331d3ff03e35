#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "apps/job/keys.h"
#include "io/settings_keys.h"
#include "nn/device_choice.h"

namespace neckline::job {

/// The flags that every subcommand takes.
struct CommonOptions {
  std::string device = "auto", precision = "fp32";
  int threads = 0;
  std::uint64_t seed = 1;
  bool quiet = false;

  /// Is called with the chosen device and the reason. An evaluation records them in its results instead.
  void (*remark)(std::string_view) = nullptr;

  void add_to(Keys& keys);
  /// Chooses the device for a job of about this many multiplications.
  [[nodiscard]] nn::ChosenDevice choose_device(ThreadPool& pool, double multiplications,
                                               InstructionSet set = best_instruction_set()) const;
};

/// The program's file, or the library's. Each of the two defines it.
std::filesystem::path own_file();

/// Finds a shipped file: at `beside` from the folder of `own_file()`, or else at `installed` from the installation
/// prefix. The returned file may not exist.
std::filesystem::path shipped_file(const std::filesystem::path& beside, const std::filesystem::path& installed);

/// The file of that method's shipped model. Throws `InputError` if it is missing.
io::Path shipped_model(const std::string& method);

/// Adds the flags for the settings of one `scope`.
void add_settings(Keys& keys, io::Settings& settings, io::Scope scope = io::Scope::reading);

}  // namespace neckline::job
