// The command line. Options are declared here alone; each subcommand's work has a file of its own.
#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>
#include <memory>

#include "command/exit_code.h"
#include "command/run.h"

namespace {

void add_run(CLI::App& app, int& exit_code) {
  auto options = std::make_shared<ferry::command::RunOptions>();
  CLI::App* run = app.add_subcommand(
      "run", "Run a GCC-built program on an emulated device with its own memory");
  run->add_option("--memory", options->memory_bytes, "The device's memory, such as 512M or 16G")
      ->transform(CLI::AsSizeValue(false));
  run->footer("The program and its arguments follow the options: ferry run ./solver input.dat");
  run->prefix_command();
  run->callback([run, options, &exit_code] {
    options->command = run->remaining();
    exit_code = ferry::command::run(*options);
  });
}

}  // namespace

int main(int argc, char** argv) {
  using namespace ferry::command;

  CLI::App app{"Gets a program's data to the GPU and back, for OpenACC and OpenMP.", "ferry"};
  app.set_version_flag("--version", "ferry " FERRY_VERSION);
  app.require_subcommand(1);
  int exit_code = kExitClean;
  add_run(app, exit_code);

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
