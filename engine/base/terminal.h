#pragma once

// What a program, and no library, needs of the operating system.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace neckline {

/// Has `std::cout` and `std::cerr` take UTF-8, and gives the arguments after the program's name in UTF-8.
std::vector<std::string> start_program(int count, char** arguments);

bool stderr_is_terminal();

/// Whether all three standard streams are a terminal, so that someone can be asked.
bool is_interactive();

/// Whether the terminal is a window that was opened for this program, and closes with it.
bool has_own_window();

/// From the terminal, without its end. Nothing once the input has ended.
std::optional<std::string> read_line();

/// Shows a file in the program that the user has for its kind, and does not wait. Nothing happens if there is none.
void open_for_user(const std::filesystem::path& file);

/// Quoted, if need be, so that the system's shell takes it as one argument and as text.
std::string shell_word(const std::string& word);

}  // namespace neckline
