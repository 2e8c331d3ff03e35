#pragma once

#include <sys/wait.h>

#include <nlohmann/json.hpp>

#include "engine/base/text.h"
#include "tests/support/scratch.h"

namespace neckline::testing {

using ::testing::HasSubstr;

/// Throws for null, which is how NaN is written.
inline double number(const nlohmann::json& value) { return value.get<double>(); }

/// The command that runs the build for Windows, if that is the one to be tested.
inline const char* windows_program() { return std::getenv("NECKLINE_WINDOWS_PROGRAM"); }

/// Runs the built program in a scratch folder, as a user would.
class Program : public ::testing::Test {
 protected:
  /// In `command`, $N is the program and $SOURCE the project's folder.
  [[nodiscard]] int shell(const std::string& command) const {
    const std::string line =
        text("cd '{}' && N='{}' SOURCE='{}' && ({}) >stdout 2>stderr", scratch_.path().string(),
             windows_program() ? windows_program() : NECKLINE_PROGRAM, NECKLINE_SOURCE_DIR, command);
    const int status = std::system(line.c_str());
    return WEXITSTATUS(status);
  }
  [[nodiscard]] int run(const std::string& arguments) const { return shell("\"$N\" " + arguments); }
  /// With slashes in its paths on either system.
  [[nodiscard]] std::string errors() const {
    std::string lines = scratch_.read("stderr");
    if (windows_program()) std::ranges::replace(lines, '\\', '/');
    return lines;
  }
  [[nodiscard]] nlohmann::json json_in(const std::string& file) const {
    return nlohmann::json::parse(scratch_.read(file));
  }

  Scratch scratch_;
};

}  // namespace neckline::testing
