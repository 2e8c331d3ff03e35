#include "apps/cli/command.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cmath>
#include <optional>

#include "apps/cli/console.h"
#include "apps/cli/dropped.h"
#include "engine/base/error.h"
#include "engine/base/terminal.h"
#include "engine/base/text.h"
#include "io/nearest_word.h"

namespace neckline::cli {
namespace {

/// As CLI11 takes them.
std::vector<std::string> reversed(const std::vector<std::string>& arguments) {
  return {arguments.rbegin(), arguments.rend()};
}

/// The parser names a missing flag before an unknown one, although the unknown one is mostly that flag, mistyped.
std::string cause_of(const CLI::Error& error, const CLI::App& program) {
  const CLI::App* command = &program;
  while (!command->get_subcommands().empty()) command = command->get_subcommands().front();
  for (const std::string& word : command->remaining()) {
    if (!word.starts_with("--")) continue;
    std::vector<std::string> flags;
    for (const CLI::Option* option : command->get_options()) flags.push_back(option->get_name());
    const std::string flag = word.substr(0, word.find('='));
    return text("`{}` has no setting {}.{}", command->get_name(), flag, io::did_you_mean(flag, flags));
  }
  return error.what();
}

/// Gives `program` the one subcommand `name`, and has that read `arguments`.
void parse_as(CLI::App& program, const std::string& name, const std::function<void(Command&)>& define,
              const std::vector<std::string>& arguments) {
  Exit unused = Exit::done;
  Command command(program, name, "", unused);
  define(command);
  std::vector<std::string> words = reversed(arguments);
  words.push_back(name);
  try {
    program.parse(words);
  } catch (const CLI::ParseError& error) {
    throw UsageError(cause_of(error, program));
  }
}

}  // namespace

Command::Command(CLI::App& program, const std::string& name, const std::string& help, Exit& status)
    : parser_(program.add_subcommand(name, help)), status_(&status) {
  // On Windows it would take /data/dp800 for a flag.
  parser_->allow_windows_style_options(false);
}

Command Command::subcommand(const std::string& name, const std::string& help) {
  return {*parser_->require_subcommand(1), name, help, *status_};
}

template <class Value>
void Command::option(const std::string& names, Value& value, const std::string& help) {
  if constexpr (std::is_same_v<Value, double> || std::is_same_v<Value, std::optional<double>>) {
    // CLI11 would read it in the C locale of the program that embeds us, where a decimal point may be a comma.
    const auto read = [&value](const CLI::results_t& words) {
      const double number = parse_number(words.back()).value_or(NAN);
      value = number;
      return !std::isnan(number);
    };
    CLI::Option* added = parser_->add_option(names, CLI::callback_t(read), help)->type_name("FLOAT");
    if constexpr (std::is_same_v<Value, double>) added->default_str(text("{}", value));
  } else {
    parser_->add_option(names, value, help)->capture_default_str();
  }
}

template <class Value>
void Command::required(const std::string& names, Value& value, const std::string& help) {
  parser_->add_option(names, value, help)->required();
}

template <class Value>
void Command::list(const std::string& names, std::vector<Value>& values, const std::string& help, bool words) {
  CLI::Option* added = parser_->add_option(names, values, help)->allow_extra_args(false);
  if (words || std::is_arithmetic_v<Value>) added->delimiter(',');
  if (!values.empty()) added->capture_default_str();
}

void Command::count(const std::string& names, int& value, int lowest, int highest, const std::string& help) {
  parser_->add_option(names, value, help)
      ->capture_default_str()
      ->check(CLI::Range(lowest, highest).description(""));
}

void Command::choice(const std::string& names, std::string& value, const std::vector<std::string>& choices,
                     const std::string& help) {
  parser_->add_option(names, value, help)->capture_default_str()->check(CLI::IsMember(choices));
}

void Command::pairs(const std::string& names, std::map<std::string, std::string>& values, const std::string& help) {
  const auto take = [&values, names](const std::vector<std::string>& given) {
    for (const std::string& pair : given) {
      const std::size_t at = pair.find('=');
      if (at == std::string::npos) throw CLI::ValidationError(names, "needs NAME=VALUE");
      values[pair.substr(0, at)] = pair.substr(at + 1);
    }
  };
  parser_->add_option_function<std::vector<std::string>>(names, take, help)->allow_extra_args(false);
}

template <class Value>
void Command::flag(const std::string& names, Value& value, const std::string& help) {
  // Bound directly, an optional would be taken for a counter, and be set even without the flag.
  parser_->add_flag_function(names, [&value](std::int64_t count) { value = count > 0; }, help);
}

void Command::group(const std::string& heading) { parser_->option_defaults()->group(heading); }

std::function<std::string()> Command::recorder() const {
  return [parser = parser_] {
    std::string line = parser->get_name();
    for (const CLI::App* outer = parser->get_parent(); outer != nullptr; outer = outer->get_parent())
      line.insert(0, outer->get_name() + ' ');
    for (const CLI::Option* option : parser->get_options()) {
      const std::string name = option->get_name();
      if (name == "--output" || name == "--threads" || name == "--quiet") continue;
      for (const std::string& value : option->results()) {
        if (!option->get_positional()) line += ' ' + name;
        if (option->get_expected_max() > 0) {
          line += ' ' + shell_word(value);
        } else if (value != "true") {
          line += '=' + shell_word(value);
        }
      }
    }
    return line;
  };
}

void Command::action(std::function<Exit()> run) {
  parser_->callback([status = status_, run = std::move(run)] { *status = run(); });
}

template void Command::flag(const std::string&, bool&, const std::string&);
template void Command::flag(const std::string&, std::optional<bool>&, const std::string&);
template void Command::option(const std::string&, double&, const std::string&);
template void Command::option(const std::string&, std::uint64_t&, const std::string&);
template void Command::option(const std::string&, std::string&, const std::string&);
template void Command::option(const std::string&, std::optional<int>&, const std::string&);
template void Command::option(const std::string&, std::optional<double>&, const std::string&);
template void Command::option(const std::string&, std::optional<std::string>&, const std::string&);
template void Command::required(const std::string&, std::string&, const std::string&);
template void Command::required(const std::string&, std::vector<std::string>&, const std::string&);
template void Command::list(const std::string&, std::vector<int>&, const std::string&, bool);
template void Command::list(const std::string&, std::vector<std::string>&, const std::string&, bool);

void with_arguments(const std::string& name, const std::function<void(Command&)>& define,
                    const std::vector<std::string>& arguments, const std::function<void()>& run) {
  CLI::App program("", "neckline");
  program.set_help_flag();
  parse_as(program, name, define, arguments);
  run();
}

bool read_flags(const std::vector<std::string>& arguments, const std::function<void(Command&)>& define) {
  CLI::App program;
  program.allow_extras();
  try {
    parse_as(program, "flags", define, arguments);
  } catch (const UsageError&) {
    return false;
  }
  return true;
}

Exit reporting_failure(const std::function<Exit()>& work) {
  const auto fail = [](const char* message, Exit status) {
    complain(message);
    return status;
  };
  try {
    return work();
  } catch (const UsageError& error) {
    return fail(error.what(), Exit::usage);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", Exit::failed);
  } catch (const std::exception& error) {
    return fail(error.what(), Exit::failed);
  }
}

Exit run_program(std::vector<std::string> arguments) {
  CLI::App program("Neckline finds the onset of local necking in DIC exports, and gives the forming limit curve.",
                   "neckline");
  program.set_version_flag("--version", "neckline " NECKLINE_VERSION);
  program.require_subcommand(1);
  program.footer("`neckline FOLDER`, or a folder dropped on the program, evaluates that campaign or specimen.");
  Exit status = Exit::done;
  define_flc({program, "flc", "Evaluate a campaign: the onset of every specimen, and the curves", status});
  define_onset({program, "onset", "Evaluate one specimen", status});
  define_export(
      {program, "export", "Write a curve for a solver, or strain paths, masks and probabilities", status});
  define_check({program, "check", "Check the strains of a part against a curve", status});
  define_watch({program, "watch", "Follow a test as its stages are written, and signal when it necks", status});
  define_inspect({program, "inspect", "Show what was read and what was assumed", status});
  define_convert({program, "convert", "Write a specimen as one native file", status});
  define_train({program, "train", "Fit a model to campaigns", status});
  define_crossval({program, "crossval", "Train with one material left out at a time, and score on it", status});
  define_stages({program, "stages", "Learn four failure stages from your own labels", status});
  define_simulate({program, "simulate", "Run a campaign of virtual tests", status});
  define_validate({program, "validate", "Score every method against the true onset of simulated tests", status});
  define_bench({program, "bench", "Time the networks and the live path on this machine", status});
  if (arguments.empty() && has_own_window()) return explain_dropping();
  std::vector<std::string> commands{"help"};
  for (const CLI::App* command : program.get_subcommands({})) commands.push_back(command->get_name());
  if (const std::string first = arguments.empty() ? "-" : arguments.front(); first == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  } else if (!first.starts_with('-') && std::ranges::count(commands, first) == 0) {
    if (std::error_code absent; std::filesystem::exists(first, absent)) return evaluate_dropped(arguments);
    throw UsageError(
        text("\"{}\" is not a command, and there is no such folder or file.{} `neckline help` lists the commands",
             first, io::did_you_mean(first, commands)));
  }
  try {
    program.parse(reversed(arguments));
  } catch (const CLI::Success& request) {
    program.exit(request);
  } catch (const CLI::ParseError& error) {
    if (arguments.empty()) throw UsageError("give a command or a folder. `neckline help` lists the commands");
    throw UsageError(cause_of(error, program));
  }
  return status;
}

}  // namespace neckline::cli
