#include "api/library.h"

#include <pthread.h>

#include "api/runtimes.h"
#include "heap/mapped_pages.h"
#include "support/error.h"
#include "support/workers.h"

namespace ferry {
namespace {

constinit std::atomic<bool> has_used_a_device = false;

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

bool Library::has_mapped() {
  return has_used_a_device.load(std::memory_order_relaxed);
}

void Library::catch_up() {
  require_tracking();
  take_gone();
  if (!std::exchange(has_cut_mapping_, false)) return;
  throw Error(FERRY_ERROR_PARTIALLY_PRESENT,
              "the program has unmapped a part of a mapping that was on the device, so the rest "
              "cannot come back. Call munmap before ferry_copyin, or after ferry_copyout");
}

std::optional<std::string> Library::source_line(Address code) {
  take_gone();
  return program_.source_line(code);
}

void Library::take_gone() {
  const std::vector<Range> closed = program_.refresh();
  for (const Range module : closed) runtimes::remove_within(module);
  for (const std::vector<Range>& gone : {closed, heap::take_freed()}) {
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
  const bool is_part = !heap::find(start).empty() || !program_.find_static(start).extent.empty() ||
                       !program_.find_local(start, current_frames()).extent.empty();
  if (!is_part) note_gone({&block, 1});
}

DeviceState& Library::device(const ferry_runtime_& runtime, int number) {
  has_used_a_device = true;
  runtimes::add(runtime);
  const auto known = devices_.find({runtime.model, number});
  if (known != devices_.end()) return known->second;
  return devices_.try_emplace({runtime.model, number}, number, runtimes::sees_directives(runtime))
      .first->second;
}

const ferry_runtime_* Library::model_in_use(const ferry_runtime_* runtime) const {
  const ferry_runtime_* other = nullptr;
  for (const auto& [key, state] : devices_) {
    if (state.roots.empty()) continue;
    if (runtime && key.first == runtime->model) return runtime;
    if (!other) other = runtimes::find(key.first);
  }
  return other ? other : runtime;
}

Resolver Library::resolver(std::span<const Frame> frames, const DeviceState* state) {
  const auto find_mapped = [state](Address address) {
    return state ? state->roots.counts().find_fixed(address) : Range{};
  };
  return Resolver(Locator(program_, named_blocks_, frames, find_mapped));
}

std::vector<Frame> Library::program_frames() const {
  std::vector<Frame> frames = current_frames();
  const Range own_code = program_.library_around(frames.empty() ? 0 : frames.front().code);
  const auto is_programs = [&](const Frame& frame) { return !own_code.contains(frame.code); };
  const auto first = std::ranges::find_if(frames, is_programs);
  if (first != frames.end() && first != frames.begin()) frames.erase(frames.begin(), first);
  return frames;
}

void Library::for_each_user_of(int device, std::span<const Address> named,
                               const std::function<void(DeviceState&)>& visit) {
  if (has_lost_gpu_) return;
  take_gone();
  for (auto& [key, state] : devices_) {
    const ferry_runtime_* runtime = state.roots.empty() ? nullptr : runtimes::find(key.first);
    if (!runtime || !state.device.sees_directives()) continue;
    if (key.second != (device < 0 ? runtime->current_device() : runtime->numbered_device(device)))
      continue;
    state.device.begin_call(*runtime, std::nullopt);
    // This has libgomp set up a new thread, which not all of its routines do.
    state.device.device_address(address_of(this));
    catch_up_with(state, named);
    visit(state);
  }
}

// Which variables are in scope is not sure enough at a directive, so only ended frames count.
void Library::catch_up_with(DeviceState& state, std::span<const Address> named) {
  const auto is_watched = [&](Address address) { return state.roots.stack().watches(address); };
  if (state.gone.empty() && std::ranges::none_of(named, is_watched)) return;
  const std::vector<Frame> frames = program_frames();
  state.roots.forget(std::exchange(state.gone, {}), resolver(frames, &state), kEverywhere);
}

void Library::note_gone(std::span<const Range> ranges) {
  for (auto& [key, each] : devices_) {
    each.gone.insert(each.gone.end(), ranges.begin(), ranges.end());
    for (const Range range : ranges) {
      const bool is_mapped = !each.roots.counts().find_fixed(range.start).empty();
      has_cut_mapping_ |= is_mapped && heap::has_remnant(range);
    }
  }
}

}  // namespace ferry
