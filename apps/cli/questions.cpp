#include "apps/cli/questions.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "apps/job/common_options.h"
#include "engine/base/error.h"
#include "engine/base/platform.h"
#include "engine/base/text.h"
#include "forming/specimen/campaign.h"
#include "forming/specimen/specimen.h"
#include "io/dic/text_cells.h"
#include "io/history.h"
#include "io/open_source.h"

namespace neckline::cli {
namespace {

/// A question is asked when an error message names its flag.
struct Question {
  /// As in campaign.toml.
  std::string_view key, words;
  bool is_number = false;

  [[nodiscard]] std::string flag() const {
    std::string name = text("--{}", key);
    std::ranges::replace(name, '_', '-');
    return name;
  }
};

constexpr std::array kQuestions{
    Question{"thickness", "Initial thickness of the sheet, in mm:", true},
    Question{"mm_per_px", "Size of one pixel on the sheet, in mm:", true},
    Question{"png_scale", "Strain of one grey level:", true},
    Question{"png_offset", "Strain of a black pixel:", true},
    Question{"encoding", "Encoding of the files, such as windows-1252 or utf-16:"},
    Question{"length_unit", "Unit of the lengths (mm, cm, m, um, in or px):"},
    Question{"positions", "Are x, y and z deformed or undeformed?"},
    Question{"strain", "Measure of the strains (true, engineering or green, with -percent for %; or positions):"},
    Question{"shear", "Is the shear strain tensor or engineering?"}};

/// Each answer can be used unescaped in a flag, and in TOML (in quotes, unless it is a number).
using Answers = std::map<const Question*, std::string>;

std::vector<std::string> as_flags(const Answers& answers) {
  std::vector<std::string> flags;
  for (const auto& [question, answer] : answers) flags.push_back(text("{}={}", question->flag(), answer));
  return flags;
}

io::Settings with_answers(io::Settings settings, const Answers& answers) {
  read_flags(as_flags(answers), [&](Command& command) { add_settings(command, settings); });
  io::check(settings);
  return settings;
}

/// Accepts a decimal comma, and the unit that the question names.
std::string understood(const Question& question, std::string typed) {
  typed = lower_case(typed);
  if (!question.is_number) {
    if (typed.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos)
      throw UsageError("that is not one of the possible answers");
    return typed;
  }
  if (typed.ends_with("mm") && question.words.ends_with("mm:")) typed.resize(typed.size() - 2);
  std::ranges::replace(typed, ',', '.');
  const std::optional<double> number = parse_number(io::trimmed(typed));
  if (!number) throw UsageError("that is not a number");
  return text("{}", *number);
}

/// Asks until the answer is valid. Returns nothing if the user gives no answer.
std::optional<std::string> answer_to(const Question& question) {
  for (;;) {
    const std::string typed = ask(question.words).value_or("");
    if (typed.empty()) return std::nullopt;
    try {
      std::string answer = understood(question, typed);
      with_answers({}, {{&question, answer}});
      return answer;
    } catch (const UsageError& error) {
      complain(error.what());
    }
  }
}

struct Refusal {
  std::string message;
  /// The questions that may fix the error. What a flag or campaign.toml says already is not asked again.
  std::vector<const Question*> questions;
};

/// Returns nothing if a specimen can be read. Only the first few are tried, since they share their settings.
std::optional<Refusal> refusal_of(const forming::Campaign& campaign, const Answers& answers) {
  constexpr int kMostTried = 3;
  Refusal refusal;
  for (const forming::SpecimenEntry& entry : campaign.specimens | std::views::take(kMostTried)) {
    const io::Settings settings = campaign.settings.of_specimen(entry.name);
    try {
      if (io::is_history_file(entry.path, settings)) {
        io::read_history(entry.path, settings);
      } else {
        const forming::Specimen tried(io::open_source(entry.path, settings), settings, {.threads = usable_cores()});
      }
      return std::nullopt;
    } catch (const Error& error) {
      refusal.message = text("{}: {}", entry.name, error.what());
    }
    for (const Question& question : kQuestions) {
      const bool open = answers.contains(&question) || !settings.listed().contains(std::string(question.key));
      if (open && refusal.message.find(question.flag()) != std::string::npos)
        refusal.questions.push_back(&question);
    }
    if (!refusal.questions.empty()) break;
  }
  return refusal;
}

/// Writes the answers at the start of the file, and leaves the rest as it is. At the end they could become part of
/// a TOML table.
void keep(const Answers& answers, const io::Path& file) {
  std::string lines;
  for (const auto& [question, answer] : answers)
    lines += text("{0} = {1}{2}{1}\n", question->key, question->is_number ? "" : "\"", answer);
  std::string content = std::filesystem::exists(file) ? io::read_bytes(file, std::string::npos) : "";
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  io::write_atomically(file,
                       content.insert(content.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0, lines));
}

void offer_to_keep(const Answers& answers, const io::Path& input) {
  const io::Path file = (std::filesystem::is_directory(input) ? input : input.parent_path()) / io::kSettingsFile;
  const std::string reply =
      lower_case(ask(text("Keep this in {} for next time? [Y/n]", file.string())).value_or("n"));
  if (!reply.empty() && reply != "y" && reply != "yes") return;
  try {
    keep(answers, file);
  } catch (const Error& error) {
    // The answers could not be saved, but this run still uses them.
    complain(error.what());
  }
}

}  // namespace

std::vector<std::string> ask_for_missing(const io::Path& input, bool alone, const io::Settings& flags) {
  print(text("Reading {}\n", input.string()));
  for (Answers answers;;) {
    const io::Settings settings = with_answers(flags, answers);
    const std::optional<Refusal> refusal = refusal_of(
        alone ? forming::open_specimen(input, settings) : forming::open_campaign(input, settings), answers);
    if (!refusal) {
      if (!answers.empty()) offer_to_keep(answers, input);
      return as_flags(answers);
    }
    if (!refusal->questions.empty()) print(text("\n{}\n", refusal->message));
    const Answers before = answers;
    for (const Question* question : refusal->questions) {
      if (std::optional<std::string> answer = answer_to(*question)) answers[question] = *std::move(answer);
    }
    // The evaluation will say what is wrong with each specimen.
    if (answers == before) return as_flags(answers);
  }
}

}  // namespace neckline::cli
