#include "apps/cli/command.h"
#include "engine/base/platform.h"
#include "engine/base/terminal.h"

int main(int count, char** arguments) {
  neckline::keep_freed_memory();
  return static_cast<int>(neckline::cli::run_program(neckline::start_program(count, arguments)));
}
