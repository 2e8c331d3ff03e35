#include "engine/base/terminal.h"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <iostream>

#include "engine/base/platform.h"

namespace neckline {

std::vector<std::string> start_program(int count, char** arguments) {
  return {arguments + std::min(count, 1), arguments + count};
}

bool stderr_is_terminal() { return isatty(STDERR_FILENO) == 1; }

bool is_interactive() { return isatty(STDIN_FILENO) == 1 && isatty(STDOUT_FILENO) == 1 && stderr_is_terminal(); }

bool has_own_window() { return false; }

std::optional<std::string> read_line() {
  std::string line;
  return std::getline(std::cin, line) ? std::optional(line) : std::nullopt;
}

void open_for_user(const std::filesystem::path& file) {
  std::string opener = "xdg-open", name = full_path(file).string();
  const std::array<char*, 3> arguments{opener.data(), name.data(), nullptr};
  // Apart from the terminal, so that a browser neither writes to it nor ends with it.
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
  posix_spawnattr_t session;
  posix_spawnattr_init(&session);
  posix_spawnattr_setflags(&session, POSIX_SPAWN_SETSID);
  posix_spawnp(nullptr, opener.c_str(), &streams, &session, arguments.data(), environ);
  posix_spawnattr_destroy(&session);
  posix_spawn_file_actions_destroy(&streams);
}

std::string shell_word(const std::string& word) {
  const auto plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("-_./,").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return quoted + '\'';
}

}  // namespace neckline
