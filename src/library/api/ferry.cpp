// The functions that libferry exports. No exception passes them.
#include <ferry.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <optional>

#include "api/call.h"
#include "api/fortran_root.h"
#include "heap/heap.h"
#include "support/error.h"

namespace {

struct Handler {
  ferry_error_handler function = nullptr;
  void* context = nullptr;
};

std::mutex handler_mutex;
Handler handler;

// In the order of ferry_operation_.
constexpr std::array kOperationNames{"ferry_copyin",      "ferry_copyout",
                                     "ferry_delete",      "ferry_update_device",
                                     "ferry_update_host", "ferry_print_unfollowed"};

std::optional<ferry::Error> attempt(const ferry::Call& call) {
  try {
    ferry::perform(call);
    return {};
  } catch (const ferry::Error& error) {
    return error;
  } catch (const std::exception& error) {
    return ferry::Error(FERRY_ERROR_HOST_MEMORY,
                        std::string("the host is out of memory or threads: ") + error.what());
  }
}

void report(ferry_status status, const std::string& message) {
  const Handler current = [] {
    const std::scoped_lock lock(handler_mutex);
    return handler;
  }();
  if (current.function) return current.function(status, message.c_str(), current.context);
  std::fprintf(stderr, "%s\n", message.c_str());
  std::exit(EXIT_FAILURE);
}

}  // namespace

void ferry_set_error_handler(ferry_error_handler function, void* context) {
  const std::scoped_lock lock(handler_mutex);
  handler = {function, context};
}

void* ferry_device_memory_(void* memory) {
  const ferry::Address address = ferry::address_of(memory);
  if (memory && ferry::heap::find(address).start == address)
    ferry::heap::forget_unless_watched(memory);
  return memory;
}

ferry_status ferry_call_(const ferry_request_* request) {
  const std::optional<ferry::Error> error = attempt({
      .runtime = request->runtime,
      .operation = request->operation,
      .members = request->members,
      .stream = request->stream,
      .root_text = request->root_text,
      .root = ferry::CRoot{.address = ferry::address_of(request->root),
                           .size = request->root_size,
                           .type_tag = ferry::address_of(request->type_tag),
                           .caller = ferry::address_of(__builtin_return_address(0)) - 1},
  });
  if (!error) return FERRY_OK;
  report(error->status(), std::string(request->file) + ":" + std::to_string(request->line) +
                              ": error: " + kOperationNames.at(request->operation) + "(" +
                              request->root_text + "): " + error->what());
  return error->status();
}

void ferry_call_fortran_(const ferry_runtime_* runtime, int operation, const void* root,
                         const char* members, int* stat, char* errmsg, size_t errmsg_length,
                         const void* return_address) {
  const std::string paths = ferry::c_member_paths(members ? members : "");
  const std::optional<ferry::Error> error = attempt({
      .runtime = runtime,
      .operation = static_cast<ferry_operation_>(operation),
      .members = members ? paths.c_str() : nullptr,
      .stream = stderr,
      .root_text = "root",
      .root = ferry::FortranRoot{ferry::address_of(root)},
  });
  if (stat) *stat = error ? error->status() : FERRY_OK;
  if (!error) return;
  std::string message = ferry::source_line(ferry::address_of(return_address) - 1) +
                        ": error: " + kOperationNames.at(operation) + ": " + error->what();
  if (!stat) return report(error->status(), message);
  message.resize(errmsg_length, ' ');
  std::ranges::copy(message, errmsg);
}
