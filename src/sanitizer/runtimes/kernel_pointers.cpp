#include "sanitizer/runtimes/kernel_pointers.h"

#include <cstdio>
#include <set>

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
void tell_once(const char* habit, const char* remedy) {
  static std::set<const char*> told;
  if (!told.insert(habit).second) return;
  const Place place = place_of(site_of(program_frames()));
  std::fprintf(
      stderr,
      "ferry: note: the kernel at %s:%u uses %s. That is allowed here; for GCC on a GPU, %s\n",
      place.file.c_str(), place.line, habit, remedy);
}

bool is_pointer_variable(Address slot, Address caller, size_t index) {
  const auto [known, is_new] = the<KnownArguments>().try_emplace({caller, index});
  if (!is_new) return known->second;
  Variables variables(program_frames());
  const std::optional<Variable> variable = variables.holding(slot);
  // The compiler may pass its own copy of the variable.
  known->second = !variable || variable->object.is_pointer();
  if (known->second)
    tell_once("present data through a pointer with no section", "write present(p[0:n])");
  return known->second;
}

// The device's address that a pointer variable stands for. Zero if the clause names none such.
Address translated_pointer(Clauses clauses, size_t index, Address caller) {
  if (!may_be_implicit(clauses, index)) return 0;
  const Address slot = address_of(clauses.addresses[index]);
  // Eight bytes elsewhere are data, or an address that the clause's own check will report.
  const bool is_variable = this_thread().stack.contains(slot) || the<Modules>().at(slot);
  if (!is_variable || !the<Mappings>().present({slot, slot + 1}).empty()) return 0;
  const Address device = device_address(read_slot(slot));
  return device != 0 && is_pointer_variable(slot, caller, index) ? device : 0;
}

// Whether a Fortran array has other data than when its descriptor was mapped, as after move_alloc.
bool has_moved(Clauses clauses, size_t index) {
  const auto is = [&](size_t each, Kind kind) {
    return static_cast<uint8_t>(clauses.kinds[each]) == kind;
  };
  if (index == 0 || !is(index, kPointer) || !is(index - 1, kDescriptor)) return false;
  const Address slot = address_of(clauses.addresses[index]);
  const std::vector<MappingPointer> present = the<Mappings>().present({slot, slot + 1});
  if (present.empty() || present[0]->origin() != Mapping::Origin::kCompiler) return false;
  const Address device = device_address(read_slot(slot));
  return device != 0 && device != read_slot(present[0]->values(Side::kDevice, slot));
}

}  // namespace

KernelPointers::KernelPointers(Clauses& given, Address caller)
    : kinds_(given.kinds, given.kinds + given.count) {
  given.kinds = kinds_.data();
  const Lock lock;
  for (size_t i = 0; i < given.count; ++i) {
    if (const Address device = translated_pointer(given, i, caller)) {
      given.addresses[i] = &copies_.emplace_back(device);
      kinds_[i] = with_kind(kinds_[i], kTo);
    } else if (has_moved(given, i)) {
      tell_once("an array that has moved since it was mapped", "pass the arrays as arguments");
      kinds_[i] = with_kind(kinds_[i], kAlwaysPointer);
    }
  }
}

}  // namespace ferry::sanitizer::libgomp
