#include "sanitizer/runtimes/implicit_pointers.h"

#include <cstdio>

#include "sanitizer/base/lock.h"
#include "sanitizer/checks/thread.h"
#include "sanitizer/memory/heap.h"
#include "sanitizer/report/story.h"

namespace ferry::sanitizer::libgomp {
namespace {

// Whether a kernel's argument is a pointer variable, by the kernel and the argument's number.
struct KnownArguments : std::map<std::pair<Address, size_t>, bool> {};

// GCC gives a scalar to `parallel` and `serial` as it does a `copyin`, and to `kernels` by force.
bool may_be_implicit(Clauses clauses, size_t index) {
  const uint8_t kind = clauses.kinds[index];
  return clauses.sizes[index] == kPointerSize && clauses.addresses[index] &&
         (kind == kTo || kind == kPresent || kind == (+kForce | kToFrom));
}

// Zero if the data is absent. A block's only section serves a pointer that lies outside it.
Address device_address(Address host) {
  if (!looks_like_address(host)) return 0;
  std::vector<MappingPointer> present = the<Mappings>().present({host, host + 1});
  if (const auto* block = the<Heap>().at(host); block && present.empty())
    present = the<Mappings>().present(block->range);
  if (present.size() != 1 || present[0]->shares_address()) return 0;
  return present[0]->on(Side::kDevice, {host, host}).start;
}

// It is no finding, since the program is right for the compiler that it was written for.
void tell_once(const Frames& frames) {
  static bool has_told = false;
  if (std::exchange(has_told, true)) return;
  const Place place = place_of(site_of(frames));
  std::fprintf(stderr,
               "ferry: note: the kernel at %s:%u uses present data through a pointer with no "
               "section. It gets the device's address, as from NVIDIA's compiler; for GCC, write "
               "present(p[0:n])\n",
               place.file.c_str(), place.line);
}

bool is_pointer_variable(Address slot, Address caller, size_t index) {
  const auto [known, is_new] = the<KnownArguments>().try_emplace({caller, index});
  if (!is_new) return known->second;
  const Frames frames = program_frames();
  Variables variables(frames);
  const std::optional<Variable> variable = variables.holding(slot);
  // The compiler may pass its own copy of the variable.
  known->second = !variable || variable->object.is_pointer();
  if (known->second) tell_once(frames);
  return known->second;
}

}  // namespace

ImplicitPointers::ImplicitPointers(Clauses& given, Address caller)
    : kinds_(given.kinds, given.kinds + given.count) {
  given.kinds = kinds_.data();
  const Lock lock;
  for (size_t i = 0; i < given.count; ++i) {
    if (!may_be_implicit(given, i)) continue;
    const Address slot = address_of(given.addresses[i]);
    // Eight bytes elsewhere are data, or an address that the clause's own check will report.
    const bool is_variable = this_thread().stack.contains(slot) || the<Modules>().at(slot);
    if (!is_variable || !the<Mappings>().present({slot, slot + 1}).empty()) continue;
    const Address device = device_address(read_slot(slot));
    if (device == 0 || !is_pointer_variable(slot, caller, i)) continue;
    given.addresses[i] = &copies_.emplace_back(device);
    kinds_[i] = with_kind(kinds_[i], kTo);
  }
}

}  // namespace ferry::sanitizer::libgomp
