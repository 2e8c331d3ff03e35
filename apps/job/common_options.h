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

  /// Is told which device was chosen, and why. An evaluation records that in its results instead.
  void (*remark)(std::string_view) = nullptr;

  void add_to(Keys& keys);
  /// For a job of about so many multiplications.
  [[nodiscard]] nn::ChosenDevice choose_device(ThreadPool& pool, double multiplications,
                                               InstructionSet set = best_instruction_set()) const;
};

/// The program's file, or the library's. Each of the two defines it.
std::filesystem::path own_file();

/// A file that ships with them: at `beside` from their own folder, or else installed at `installed` from the
/// prefix. It may be in neither.
std::filesystem::path shipped_file(const std::filesystem::path& beside, const std::filesystem::path& installed);

/// The file of that method's shipped model. Throws `InputError` if it is missing.
io::Path shipped_model(const std::string& method);

/// The flags that say what an export leaves open.
void add_settings(Keys& keys, io::Settings& settings, io::Scope scope = io::Scope::reading);

}  // namespace neckline::job
