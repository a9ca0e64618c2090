#include "api/library.h"

#include <pthread.h>

#include "support/error.h"
#include "support/workers.h"

namespace ferry {
namespace {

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

}  // namespace

// Never destroyed: the runtime may be gone by then, and the program's exit handlers may still call.
Library& Library::instance() {
  static auto* const library = new Library;
  return *library;
}

// A fork waits for the call in progress, or the child would inherit locks that nobody opens.
Library::Library() {
  const auto before = [] {
    Library& library = instance();
    library.mutex_.lock();
    library.has_gpu_ = !library.devices_.empty() && is_cuda_loaded();
    heap::freed_lock().lock();
  };
  static constexpr auto kAfter = [] {
    heap::freed_lock().unlock();
    instance().mutex_.unlock();
  };
  const auto in_child = [] {
    instance().has_lost_gpu_ = instance().has_gpu_;
    kAfter();
  };
  pthread_atfork(before, kAfter, in_child);
  workers::on_thread_start([] { heap::is_unrecorded = true; });
}

void Library::catch_up() {
  require_tracking();
  take_gone();
}

std::optional<std::string> Library::source_line(Address code) {
  take_gone();
  return program_.source_line(code);
}

void Library::take_gone() {
  for (const std::vector<Range>& gone : {program_.refresh(), heap::take_freed()}) {
    for (const Range range : gone) named_blocks_.remove_within(range);
    note_gone(gone);
  }
}

void Library::require_own_device() const {
  if (!has_lost_gpu_) return;
  throw Error(FERRY_ERROR_DEVICE,
              "this process was forked after its parent had started the GPU, which CUDA does not "
              "share. Fork before the first use of the device");
}

void Library::remove_block(Address start) {
  const Range block = named_blocks_.remove(start);
  // A part of a pool or of a variable is on the device with the whole, and stays there.
  const bool is_part = !heap::find(start).empty() ||
                       !program_.find_static(start, false).extent.empty() ||
                       !program_.find_local(start, current_frames()).extent.empty();
  if (!is_part) note_gone({&block, 1});
}

DeviceState& Library::device(const ferry_runtime_& runtime, int number) {
  return devices_.try_emplace({runtime.model, number}, number).first->second;
}

void Library::note_gone(std::span<const Range> ranges) {
  for (auto& [key, each] : devices_)
    each.gone.insert(each.gone.end(), ranges.begin(), ranges.end());
}

}  // namespace ferry
