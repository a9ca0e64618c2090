// The command line. Options are declared here alone; each subcommand's work has a file of its own.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <exception>
#include <iostream>
#include <memory>

#include "command/check.h"
#include "command/exit_code.h"
#include "command/explain.h"
#include "command/run.h"

namespace {

// Takes the compiler's flags off the end of the command line, since CLI11 would take them for files.
void add_check(CLI::App& app, int& argc, char** argv, int& exit_code) {
  auto options = std::make_shared<ferry::command::CheckOptions>();
  if (argc > 1 && std::string_view(argv[1]) == "check") {
    char** dashes = std::find(argv, argv + argc, std::string_view("--"));
    if (dashes != argv + argc) options->flags.assign(dashes + 1, argv + argc);
    argc = dashes - argv;
  }
  CLI::App* check =
      app.add_subcommand("check", "Find mistakes in how C and C++ programs map their data");
  check->add_option("paths", options->paths, "Files and folders, which are checked as one program");
  check->add_option("-p", options->build_dir, "A build folder that holds compile_commands.json");
  check->add_flag("--fix", options->fix, "Apply the fixes that are certain");
  check->add_flag("--unsafe-fixes", options->unsafe_fixes, "Apply the other fixes too");
  check->add_flag("--diff", options->diff, "Print the fixes as a patch, and change no file");
  check->add_option("--enable", options->enabled_rules, "Turn rules on")
      ->delimiter(',')
      ->allow_extra_args(false);
  check->add_option("--disable", options->disabled_rules, "Turn rules off")
      ->delimiter(',')
      ->allow_extra_args(false);
  check->add_option("--format", "The form of the output")->check(CLI::IsMember({"text"}));
  check->add_option("-j,--jobs", options->jobs, "How many files to parse at once")
      ->check(CLI::PositiveNumber);
  check
      ->add_option("--timeout", options->timeout_seconds, "Seconds that one file may take to parse")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  check->footer("Flags for the compiler follow two dashes: ferry check src -- -Iinclude -DN=100");
  check->callback([options, &exit_code] { exit_code = ferry::command::check(*options); });
}

void add_explain(CLI::App& app, int& exit_code) {
  auto rule = std::make_shared<std::string>();
  CLI::App* explain = app.add_subcommand("explain", "Say what a rule means, or list the rules");
  explain->add_option("rule", *rule, "The name in brackets at the end of a finding");
  explain->callback([rule, &exit_code] { exit_code = ferry::command::explain(*rule); });
}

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
  add_check(app, argc, argv, exit_code);
  add_explain(app, exit_code);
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
