#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "apps/job/keys.h"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's name
class App;
}

namespace neckline::cli {

enum class Exit : std::uint8_t { done = 0, failed = 1, usage = 2, incomplete = 3, over = 4 };

/// A subcommand, whose keys become its flags. The argument parser's header is too slow to compile in every file.
class Command : public job::Keys {
 public:
  Command(CLI::App& program, const std::string& name, const std::string& help, Exit& status);

  /// Adds a subcommand. The user must then name one of the subcommands.
  [[nodiscard]] Command subcommand(const std::string& name, const std::string& help);

  /// Call it last.
  void action(std::function<Exit()> run);

 private:
  CLI::App* parser_;
  Exit* status_;
};

void define_flc(Command command);
void define_onset(Command command);
void define_export(Command command);
void define_check(Command command);
void define_watch(Command command);
void define_inspect(Command command);
void define_convert(Command command);
void define_train(Command command);
void define_crossval(Command command);
void define_stages(Command command);
void define_simulate(Command command);
void define_validate(Command command);
void define_bench(Command command);

/// Reads the flags that `define` names, and ignores the rest. Returns false for a wrong flag or a request for help.
bool read_flags(const std::vector<std::string>& arguments, const std::function<void(Command&)>& define);

/// Turns what `work` throws into a line on standard error, and a status.
Exit reporting_failure(const std::function<Exit()>& work);

/// Parses the arguments and runs their subcommand, or evaluates the folder that stands in its place. Wrong usage
/// is reported here; other failures are thrown.
Exit run_program(std::vector<std::string> arguments);

}  // namespace neckline::cli
