// libferry's calls. Each of its blocks is a mapping of its own here, whatever run it lies in.
#include "sanitizer/base/lock.h"
#include "sanitizer/memory/arena.h"
#include "sanitizer/runtimes/process.h"
#include "sanitizer/transfers/traffic.h"
#include "support/observer.h"

using namespace ferry;
using namespace ferry::sanitizer;

namespace {

// libferry also has a part in the program's own directives. Only its calls need one of their own.
thread_local std::optional<Directive> own_call;
thread_local Directive* call = nullptr;
thread_local std::array<size_t, 2> bytes_moved;  // to each side

// Does the waiting that a call starts with, and returns the queue that its work is left on.
Queue take_turn(Queue queue, bool would_be_put_off) {
  const Lock lock;
  Queues& queues = the<Queues>();
  if (would_be_put_off) {
    queues.note_put_off(queue);
    return queue;
  }
  queues.finish_put_off(queue);
  queues.wait(queue);
  return kNoQueue;
}

}  // namespace

void ferry_observe_begin_(const int* queue, bool would_be_put_off) {
  call = Directive::current();
  if (!call) {
    call = &own_call.emplace(Directive::Kind::kLibferry,
                             take_turn(queue ? *queue : kNoQueue, would_be_put_off));
  }
  call->is_in_libferry = true;
  is_libferry_at_work = true;
  bytes_moved = {};
}

void ferry_observe_end_() {
  is_libferry_at_work = false;
  std::exchange(call, nullptr)->is_in_libferry = false;
  own_call.reset();
}

void ferry_observe_traffic_(size_t sent, size_t received) {
  if (!Mapping::counts_reads) return;
  const Lock lock;
  for (const auto& [side, bytes] :
       {std::pair{Side::kDevice, sent}, std::pair{Side::kHost, received}}) {
    const size_t moved = bytes_moved[index_of(side)];
    if (bytes > moved)
      the<Traffic>().count_surplus(side, bytes - moved, moved == 0 ? 1 : 0, call->site());
  }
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
  bytes_moved[index_of(is_to_device ? Side::kDevice : Side::kHost)] += part.size();
  const Lock lock;
  for (const MappingPointer& mapping : the<Mappings>().present(part))
    call->transfer(mapping, is_to_device ? Side::kDevice : Side::kHost,
                   intersection(part, mapping->host()));
}
