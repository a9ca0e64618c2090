#include "api/call.h"

#include <map>
#include <mutex>
#include <utility>

#include "api/fortran_root.h"
#include "api/unfollowed.h"
#include "graph/path.h"
#include "support/error.h"
#include "transfer/roots.h"

namespace ferry {
namespace {

struct DeviceState {
  explicit DeviceState(int number) : device(number), roots(device) {}

  Device device;
  Roots roots;
  std::vector<Range> freed;  // since the last call for this device
};

struct Library {
  std::mutex mutex;
  Program program;
  std::map<std::pair<std::string, int>, DeviceState> devices;
};

// Never destroyed: the runtime may be gone by then, and the program's exit handlers may still call.
Library& library() {
  static auto* const instance = new Library;
  return *instance;
}

void require_tracking() {
  static const bool is_tracking = heap::is_tracking();
  if (!is_tracking) {
    throw Error(FERRY_ERROR_ALLOCATOR,
                "the program's malloc is not libferry's, so the sizes of its blocks are unknown. "
                "Link -lferry into the executable, before any other allocator, or name libferry.so "
                "first in LD_PRELOAD");
  }
  if (!heap::is_complete()) {
    throw Error(FERRY_ERROR_HOST_MEMORY,
                "there was no address space left to record the heap in. Raise `ulimit -v`");
  }
}

Roots& roots_on(const ferry_runtime_& runtime, int number) {
  auto& devices = library().devices;
  DeviceState& state = devices.try_emplace({runtime.model, number}, number).first->second;
  state.device.use(runtime);
  const std::vector<Range> freed = heap::take_freed();
  for (auto& [key, each] : devices) each.freed.insert(each.freed.end(), freed.begin(), freed.end());
  if (!state.freed.empty()) {
    normalise(state.freed);
    state.roots.forget(std::exchange(state.freed, {}));
  }
  return state.roots;
}

// The type that the root points at. The macro's argument is a pointer or, in C, perhaps an array.
const Type* object_type(const Type* argument) {
  while (argument && argument->kind == Type::Kind::kArray) {
    if (argument->element->kind != Type::Kind::kArray) return argument->element;
    argument = argument->element;
  }
  const bool is_pointer = argument && argument->kind == Type::Kind::kPointer;
  return is_pointer && !argument->links.empty() ? argument->links[0].target : nullptr;
}

Root find_root(const CRoot& root, Resolver& resolver) {
  const Type* argument = library().program.tagged_type(root.type_tag, root.caller);
  if (!argument) {
    throw Error(FERRY_ERROR_DEBUG_INFO,
                "there is no debug information for this call, so the root's type is unknown. "
                "Compile the file with -g (not -g1), and do not strip the program");
  }
  const Type* type = object_type(argument);
  if (!type || type->kind == Type::Kind::kVoid) {
    throw Error(FERRY_ERROR_ARGUMENT,
                "the root's type does not say what it points at. Cast it to a pointer to its data");
  }
  if (root.address == 0) throw Error(FERRY_ERROR_ARGUMENT, "the root is null. Allocate it first");
  const size_t known_size = argument->kind == Type::Kind::kArray ? root.size : 0;
  return resolver.find_root(root.address, *type, known_size);
}

Root find_root(const FortranRoot& root, Resolver& resolver) {
  const Type& type = fortran_root_type(library().program, root.argument);
  return find_fortran_root(resolver, type, root.argument);
}

// Letting go needs no look at the root itself, which may even have been freed.
void release(const CRoot& root, Roots& roots, bool bring_back) {
  const Type* argument = library().program.tagged_type(root.type_tag, root.caller);
  roots.release(root.address, object_type(argument), bring_back);
}

void release(const FortranRoot& root, Roots& roots, bool bring_back) {
  const Type& type = fortran_root_type(library().program, root.argument);
  roots.release(fortran_root_address(root.argument), &type, bring_back);
}

void perform_with_root(const Call& call, Roots* roots) {
  const std::vector<Frame> frames = current_frames();
  Resolver resolver(library().program, frames);
  const Root root =
      std::visit([&](const auto& given) { return find_root(given, resolver); }, call.root);
  try {
    if (!roots) return print_unfollowed(resolver, root, call.root_text, call.stream);
    if (call.operation == FERRY_COPYIN_) return roots->copyin(resolver, root);
    if (call.operation == FERRY_UPDATE_HOST_)
      return roots->update_host(resolver, root, call.members);
    roots->update_device(resolver, root, call.members);
  } catch (const Error& error) {
    if (error.culprit() == 0) throw;
    const auto paths = find_paths(resolver, root, call.root_text, {error.culprit()});
    if (paths.empty()) throw;
    throw Error(error.status(), paths.begin()->second + ": " + error.what());
  }
}

}  // namespace

void perform(const Call& call) {
  const bool needs_device = call.operation != FERRY_PRINT_UNFOLLOWED_;
  const std::optional<int> device = needs_device ? Device::current(call.runtime) : std::nullopt;
  if (needs_device && !device) return;

  const std::scoped_lock lock(library().mutex);
  require_tracking();
  library().program.refresh();
  Roots* roots = device ? &roots_on(*call.runtime, *device) : nullptr;
  if (roots && (call.operation == FERRY_COPYOUT_ || call.operation == FERRY_DELETE_)) {
    const bool bring_back = call.operation == FERRY_COPYOUT_;
    std::visit([&](const auto& root) { release(root, *roots, bring_back); }, call.root);
  } else {
    perform_with_root(call, roots);
  }
}

std::string source_line(Address code) {
  const std::scoped_lock lock(library().mutex);
  library().program.refresh();
  return library().program.source_line(code).value_or("ferry");
}

}  // namespace ferry
