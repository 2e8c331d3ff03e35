#include "apps/cli/command.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <utility>

#include "apps/cli/console.h"
#include "apps/cli/dropped.h"
#include "engine/base/error.h"
#include "engine/base/terminal.h"
#include "engine/base/text.h"
#include "io/nearest_word.h"

namespace neckline::cli {
namespace {

/// CLI11 takes the arguments in reverse order.
std::vector<std::string> reversed(const std::vector<std::string>& arguments) {
  return {arguments.rbegin(), arguments.rend()};
}

/// The parser reports a missing flag first, but an unknown flag is usually the cause: the same flag, mistyped.
std::string cause_of(const CLI::Error& error, const CLI::App& program) {
  const CLI::App* command = &program;
  while (!command->get_subcommands().empty()) command = command->get_subcommands().front();
  for (const std::string& word : command->remaining()) {
    if (!word.starts_with("--")) continue;
    std::vector<std::string> flags;
    for (const CLI::Option* option : command->get_options()) flags.push_back(option->get_name());
    return job::no_such_setting(command->get_name(), word.substr(0, word.find('=')), flags);
  }
  return error.what();
}

/// All commands take the common flags, so that a script can give the same ones to each. But a command's help shows
/// only those that affect it.
bool is_idle(const job::Key& key, const CLI::App* command) {
  static const std::map<std::string_view, std::string_view> idle{
      {"check", "--punch-speed "},
      {"convert", "--device --precision --threads --seed "},
      {"export", "--seed "},
      {"inspect", "--device --precision --seed --quiet "},
      {"label", "--seed "},
      {"simulate", "--device --precision "},
      {"stages", "--device --precision "},
      {"watch", "--seed "}};
  for (; command != nullptr; command = command->get_parent()) {
    const auto found = idle.find(command->get_name());
    if (found != idle.end() && key.name().starts_with("--") &&
        found->second.find(key.name() + ' ') != std::string_view::npos)
      return true;
  }
  return false;
}

void add_flag(CLI::App& parser, job::Key& key) {
  const CLI::callback_t take = [&key](const CLI::results_t& words) {
    for (const std::string& word : words) key.set(word);
    return true;
  };
  CLI::Option* added =
      key.kind == job::Key::Kind::flag
          ? parser.add_flag(key.names, std::as_const(key.help))->each([&key](const std::string& word) {
              key.set(word);
            })
          : parser.add_option(key.names, take, key.help)->type_name(key.type)->default_str(key.default_value);
  added->take_all()->required(key.required)->group(key.group);
  // These take all the words that follow.
  if (key.kind == job::Key::Kind::list && key.required) added->expected(1, -1)->allow_extra_args();
}

}  // namespace

Command::Command(CLI::App& program, const std::string& name, const std::string& help, Exit& status)
    : Keys(program.get_parent() == nullptr ? name : program.get_name() + ' ' + name),
      parser_(program.add_subcommand(name, help)),
      status_(&status) {
  remark = complain;
  // Otherwise the parser would read /data/dp800 as a flag on Windows.
  parser_->allow_windows_style_options(false);
}

Command Command::subcommand(const std::string& name, const std::string& help) {
  return {*parser_->require_subcommand(1), name, help, *status_};
}

void Command::action(std::function<Exit()> run) {
  for (job::Key& key : *all()) {
    if (is_idle(key, parser_)) key.group.clear();
    add_flag(*parser_, key);
  }
  parser_->callback([status = status_, run = std::move(run), kept = all()] { *status = run(); });
}

bool read_flags(const std::vector<std::string>& arguments, const std::function<void(Command&)>& define) {
  CLI::App program;
  program.allow_extras();
  Exit unused = Exit::done;
  Command command(program, "flags", "", unused);
  define(command);
  command.action([] { return Exit::done; });
  std::vector<std::string> words = reversed(arguments);
  words.emplace_back("flags");
  try {
    program.parse(words);
  } catch (const CLI::ParseError&) {
    return false;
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
