// The command line. Options are declared here alone; each subcommand's work has a file of its own.
#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>

#include "command/exit_code.h"

int main(int argc, char** argv) {
  using namespace ferry::command;

  CLI::App app{"Gets a program's data to the GPU and back, for OpenACC and OpenMP.", "ferry"};
  app.set_version_flag("--version", "ferry " FERRY_VERSION);
  app.require_subcommand(1);
  int exit_code = kExitClean;

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kExitClean : kExitFailed;
  } catch (const std::exception& error) {
    std::cerr << "ferry: error: " << error.what() << '\n';
    return kExitFailed;
  }
  return exit_code;
}
