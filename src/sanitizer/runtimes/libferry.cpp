// libferry's calls. Each of its blocks is a mapping of its own here, whatever run it lies in.
#include "sanitizer/base/lock.h"
#include "sanitizer/memory/arena.h"
#include "sanitizer/runtimes/process.h"
#include "support/observer.h"

using namespace ferry;
using namespace ferry::sanitizer;

namespace {

thread_local std::optional<Directive> call;

}  // namespace

void ferry_observe_begin_(const int* queue) {
  if (queue) {
    const Lock lock;
    the<Queues>().wait(*queue);
  }
  call.emplace(Directive::Kind::kLibferry);
  is_libferry_at_work = true;
}

void ferry_observe_end_() {
  is_libferry_at_work = false;
  call.reset();
}

void ferry_observe_placed_(Range block, Address device) {
  if (!call || block.empty() || !is_on_device(device)) return;
  note_device_in_use();
  call->add_mapping(block, device, Mapping::Origin::kLibferry)->has_device_pointers = true;
}

void ferry_observe_leaving_(Range block) {
  if (!call) return;
  const Lock lock;
  for (const MappingPointer& mapping : the<Mappings>().present(block)) {
    if (mapping->origin() == Mapping::Origin::kLibferry) call->remove_mapping(mapping);
  }
}

void ferry_observe_moving_(Range part, bool is_to_device) {
  if (!call) return;
  const Lock lock;
  for (const MappingPointer& mapping : the<Mappings>().present(part))
    call->transfer(mapping, is_to_device ? Side::kDevice : Side::kHost,
                   intersection(part, mapping->host()));
}

void ferry_observe_keeping_(Range part) {
  const Lock lock;
  for (const MappingPointer& mapping : the<Mappings>().present(part)) {
    if (mapping->is_watched()) mapping->agree(intersection(part, mapping->host()));
  }
}
