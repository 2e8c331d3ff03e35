#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's name
class App;
}

namespace neckline::cli {

enum class Exit : std::uint8_t { done = 0, failed = 1, usage = 2, incomplete = 3, over = 4 };

/// A subcommand's view of the argument parser, whose header is too slow to compile in every file.
/// Variables must live as long as the action; what they hold beforehand is the default.
class Command {
 public:
  Command(CLI::App& program, const std::string& name, const std::string& help, Exit& status);

  /// One of several, of which one must then be given.
  [[nodiscard]] Command subcommand(const std::string& name, const std::string& help);

  template <class Value>
  void option(const std::string& names, Value& value, const std::string& help);
  template <class Value>
  void required(const std::string& names, Value& value, const std::string& help);
  /// Whole numbers from `lowest` to `highest`.
  void count(const std::string& names, int& value, int lowest, int highest, const std::string& help);
  void choice(const std::string& names, std::string& value, const std::vector<std::string>& choices,
              const std::string& help);
  /// Given more than once; numbers, and `words` that cannot hold a comma, also with commas between.
  template <class Value>
  void list(const std::string& names, std::vector<Value>& values, const std::string& help, bool words = false);
  /// NAME=VALUE, given more than once.
  void pairs(const std::string& names, std::map<std::string, std::string>& values, const std::string& help);
  /// Takes `=false` too.
  template <class Value>
  void flag(const std::string& names, Value& value, const std::string& help);
  /// The heading in the help of the flags that follow.
  void group(const std::string& heading);
  /// Once parsed, it gives the command for a shell, without what cannot change a result: output, threads and quiet.
  [[nodiscard]] std::function<std::string()> recorder() const;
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

/// Reads `arguments` as the subcommand `name` does, whose flags `define` adds, and then calls `run`. Throws
/// `UsageError` for wrong ones.
void with_arguments(const std::string& name, const std::function<void(Command&)>& define,
                    const std::vector<std::string>& arguments, const std::function<void()>& run);

/// Takes those flags that `define` names, and passes over all else. False if one is wrong, or help is asked for.
bool read_flags(const std::vector<std::string>& arguments, const std::function<void(Command&)>& define);

/// Turns what `work` throws into a line on standard error, and a status.
Exit reporting_failure(const std::function<Exit()>& work);

/// Parses the arguments and runs their subcommand, or evaluates the folder that stands in its place. Wrong usage
/// is reported here; other failures are thrown.
Exit run_program(std::vector<std::string> arguments);

}  // namespace neckline::cli
