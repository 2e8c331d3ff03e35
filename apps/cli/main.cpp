#include <iostream>

#include "apps/cli/command.h"
#include "engine/base/error.h"
#include "engine/base/platform.h"
#include "engine/base/terminal.h"

int main(int count, char** arguments) {
  using namespace neckline;
  keep_freed_memory();
  return static_cast<int>(cli::reporting_failure([&] {
    const cli::Exit status = cli::run_program(start_program(count, arguments));
    if (!std::cout.flush()) throw OutputError("the output could not be written");
    return status;
  }));
}
