#include "command/run.h"

#include <spawn.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <stdexcept>
#include <system_error>

#include "command/installation.h"
#include "emulator/environment.h"

namespace ferry::command {
namespace {

// A shell reports a death by signal as this plus the signal's number.
constexpr int kExitBySignal = 128;

pid_t running_program = 0;

void refuse_setting(const char* variable, const char* value) {
  const char* found = std::getenv(variable);
  if (found && strcasecmp(found, value) == 0) {
    throw std::runtime_error(std::string(variable) + "=" + found +
                             " would keep the program on the host; unset it");
  }
}

void offer_emulated_device(const RunOptions& options) {
  const std::filesystem::path folder = private_dir() / "emulator";
  if (!std::filesystem::exists(folder / "libgomp-plugin-nvptx.so.1")) {
    throw std::runtime_error("the emulated device is missing from " + folder.string() +
                             "; install ferry again");
  }
  const char* inherited = std::getenv("LD_LIBRARY_PATH");
  std::string path = folder.string();
  if (inherited && *inherited) path += std::string(":") + inherited;
  setenv("LD_LIBRARY_PATH", path.c_str(), 1);
  if (options.memory_bytes) {
    setenv(emulator::kMemoryVariable, std::to_string(*options.memory_bytes).c_str(), 1);
  }
}

// Returns a file that stays empty unless the device is used. It is named through /proc, so it
// reaches a program behind a launcher that closes descriptors, and nothing is left to clean up.
std::filesystem::path make_witness() {
  const int descriptor = memfd_create("ferry-run", MFD_CLOEXEC);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), "memfd_create");
  std::filesystem::path path =
      "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(descriptor);
  setenv(emulator::kWitnessVariable, path.c_str(), 1);
  return path;
}

// Returns the wait status. A batch system signals only this process, so signals are passed on.
int run_to_end(std::vector<std::string> command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  const int error =
      posix_spawnp(&running_program, arguments[0], nullptr, nullptr, arguments.data(), environ);
  if (error == ENOENT && std::filesystem::is_regular_file(command[0]) &&
      command[0].find('/') == std::string::npos) {
    throw std::runtime_error("'" + command[0] + "' is not on the PATH; write ./" + command[0]);
  }
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot run '" + command[0] + "'");
  }
  for (const int number : {SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2}) {
    std::signal(number, [](int received) { kill(running_program, received); });
  }
  int status = 0;
  waitpid(running_program, &status, 0);
  return status;
}

std::string stayed_on_host(const std::string& program) {
  return "'" + program +
         "' stayed on the host: it never used the emulated device.\n"
         "  It must reach a directive, and be built by GCC with -fopenacc or -fopenmp, linked to\n"
         "  a shared libgomp that loads plugins (Debian's does, conda-forge's does not).";
}

}  // namespace

int run(const RunOptions& options) {
  if (options.command.empty()) throw std::runtime_error("name a program: ferry run ./program");
  refuse_setting("ACC_DEVICE_TYPE", "host");
  refuse_setting("OMP_TARGET_OFFLOAD", "disabled");
  offer_emulated_device(options);
  const std::filesystem::path witness = make_witness();

  const std::string& program = options.command.front();
  const int status = run_to_end(options.command);
  if (WIFSIGNALED(status)) {
    std::cerr << "ferry: '" << program << "' ended by a signal: " << strsignal(WTERMSIG(status))
              << '\n';
    if (WTERMSIG(status) == SIGSEGV) {
      std::cerr << "ferry: note: a kernel may have used data that is not mapped; "
                   "try ferry check or ferry sanitize\n";
    }
    return kExitBySignal + WTERMSIG(status);
  }
  // A program that fails has said why itself, perhaps before it got to the device.
  if (WEXITSTATUS(status) == 0 && std::filesystem::is_empty(witness))
    throw std::runtime_error(stayed_on_host(program));
  return WEXITSTATUS(status);
}

}  // namespace ferry::command
