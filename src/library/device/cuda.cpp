#include "device/cuda.h"

#include <dlfcn.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <optional>
#include <vector>

#include "support/error.h"
#include "support/pages.h"

namespace ferry {
namespace {

// The few parts of the driver's interface that we use, so that no toolkit is needed to build.
using Context = struct CudaContext*;
using Stream = struct CudaStream*;
using Event = struct CudaEvent*;
constexpr int kSuccess = 0;
constexpr int kAttributeContext = 1;
constexpr unsigned kAfterDefaultStream = 0;  // where the runtime's last copy may still be going on
constexpr unsigned kNoTiming = 2;

// One side of a two-dimensional copy, and the copy.
struct Rows {
  static constexpr unsigned kHost = 1;
  static constexpr unsigned kDevice = 2;

  size_t left = 0;
  size_t top = 0;
  unsigned side;
  void* host = nullptr;
  Address device = 0;
  void* array = nullptr;
  size_t pitch;
};

struct RowCopy {
  Rows from;
  Rows to;
  size_t width;
  size_t height;
};

// The bus takes five times as long over narrow rows as the device does, so those are gathered there.
constexpr size_t kWidestNarrowRow = 16;
constexpr size_t kScratchSize = kWidestNarrowRow * kMostFieldsInCopy;

struct Driver {
  int (*error_text)(int, const char**);
  int (*pointer_attribute)(void*, int, Address);
  int (*push_context)(Context);
  int (*pop_context)(Context*);
  int (*pin)(void*, size_t, unsigned);
  int (*allocate)(Address*, size_t);
  int (*create_stream)(Stream*, unsigned);
  int (*create_event)(Event*, unsigned);
  int (*record)(Event, Stream);
  int (*wait)(Event);
  int (*send)(Address, const void*, size_t, Stream);
  int (*receive)(void*, Address, size_t, Stream);
  int (*copy_rows)(const RowCopy*, Stream);
};

std::optional<Driver> load_driver() {
  void* library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (!library) return {};
  bool has_all = true;
  const auto load = [&]<typename Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    has_all &= function != nullptr;
  };
  Driver driver{};
  load(driver.error_text, "cuGetErrorString");
  load(driver.pointer_attribute, "cuPointerGetAttribute");
  load(driver.push_context, "cuCtxPushCurrent_v2");
  load(driver.pop_context, "cuCtxPopCurrent_v2");
  load(driver.pin, "cuMemHostRegister_v2");
  load(driver.allocate, "cuMemAlloc_v2");
  load(driver.create_stream, "cuStreamCreate");
  load(driver.create_event, "cuEventCreate");
  load(driver.record, "cuEventRecord");
  load(driver.wait, "cuEventSynchronize");
  load(driver.send, "cuMemcpyHtoDAsync_v2");
  load(driver.receive, "cuMemcpyDtoHAsync_v2");
  load(driver.copy_rows, "cuMemcpy2DAsync_v2");
  return has_all ? std::optional(driver) : std::nullopt;
}

Context owner_of(const Driver& driver, Address memory) {
  Context context = nullptr;
  const int result = driver.pointer_attribute(&context, kAttributeContext, memory);
  return result == kSuccess ? context : nullptr;
}

class InContext {
 public:
  InContext(const Driver& driver, Context context) : driver_(driver) {
    driver_.push_context(context);
  }
  ~InContext() {
    Context popped = nullptr;
    driver_.pop_context(&popped);
  }
  InContext(const InContext&) = delete;
  InContext& operator=(const InContext&) = delete;

 private:
  const Driver& driver_;
};

struct PinnedBuffers {
  std::byte* memory = nullptr;
  std::array<Event, Lane::kBuffers> copied{};
  Address scratch = 0;  // on the device, once a column has needed it
};

class CudaLane final : public Lane {
 public:
  CudaLane(const Driver& driver, Context context, Stream stream, PinnedBuffers& buffers,
           Traffic& traffic)
      : driver_(driver),
        in_context_(driver, context),
        stream_(stream),
        buffers_(buffers),
        traffic_(traffic) {}

  std::byte* buffer(unsigned index) override { return buffers_.memory + index * kLaneBufferSize; }

  void start_send(unsigned index, Address to, size_t bytes) override {
    check(driver_.send(to, buffer(index), bytes, stream_));
    mark_busy(index);
    traffic_.sent += bytes;
  }

  void start_receive(unsigned index, Address from, size_t bytes) override {
    check(driver_.receive(buffer(index), from, bytes, stream_));
    mark_busy(index);
    traffic_.received += bytes;
  }

  void wait(unsigned index) override {
    if (is_busy_[index]) check(driver_.wait(buffers_.copied[index]));
    is_busy_[index] = false;
  }

  void send_column(const Column& to) override {
    const Rows packed = packed_rows(to);
    if (packed.device != 0) check(driver_.send(packed.device, buffer(0), to.bytes(), stream_));
    copy({packed, spread_rows(to), to.size, to.count});
    finish();
    traffic_.sent += to.bytes();
  }

  void receive_column(const Column& from) override {
    const Rows packed = packed_rows(from);
    copy({spread_rows(from), packed, from.size, from.count});
    if (packed.device != 0) check(driver_.receive(buffer(0), packed.device, from.bytes(), stream_));
    finish();
    traffic_.received += from.bytes();
  }

 private:
  Rows packed_rows(const Column& column) {
    const bool uses_scratch =
        column.size <= kWidestNarrowRow &&
        (buffers_.scratch != 0 || driver_.allocate(&buffers_.scratch, kScratchSize) == kSuccess);
    if (uses_scratch)
      return {.side = Rows::kDevice, .device = buffers_.scratch, .pitch = column.size};
    return {.side = Rows::kHost, .host = buffer(0), .pitch = column.size};
  }

  static Rows spread_rows(const Column& column) {
    return {.side = Rows::kDevice, .device = column.first, .pitch = column.stride};
  }

  void copy(const RowCopy& rows) const { check(driver_.copy_rows(&rows, stream_)); }

  void finish() {
    mark_busy(0);
    wait(0);
  }

  void mark_busy(unsigned index) {
    check(driver_.record(buffers_.copied[index], stream_));
    is_busy_[index] = true;
  }

  void check(int result) const {
    if (result == kSuccess) return;
    const char* text = nullptr;
    driver_.error_text(result, &text);
    throw Error(FERRY_ERROR_DEVICE, std::string("CUDA could not copy: ") +
                                        (text ? text : "unknown") +
                                        ". An earlier kernel may have failed");
  }

  const Driver& driver_;
  InContext in_context_;
  Stream stream_;
  PinnedBuffers& buffers_;
  Traffic& traffic_;
  std::array<bool, kBuffers> is_busy_{};
};

std::optional<PinnedBuffers> pin_buffers(const Driver& driver, Context context) {
  constexpr size_t kBytes = Lane::kBuffers * kLaneBufferSize;
  PinnedBuffers buffers{.memory = map_huge_pages(kBytes)};
  if (!buffers.memory) return {};
  madvise(buffers.memory, kBytes, MADV_DONTFORK);
  // The driver pins for one thread at a time, so the page is faulted in before that.
  *buffers.memory = std::byte{0};
  const InContext in_context(driver, context);
  if (driver.pin(buffers.memory, kBytes, 0) != kSuccess) return {};
  for (Event& event : buffers.copied) {
    if (driver.create_event(&event, kNoTiming) != kSuccess) return {};
  }
  return buffers;
}

}  // namespace

struct PinnedRing::State {
  std::optional<Driver> driver = load_driver();
  Context context = nullptr;
  Stream stream = nullptr;  // one for all lanes: several fill the bus less well
  std::vector<std::optional<PinnedBuffers>> lanes;
  std::atomic<bool> was_refused = false;
};

bool is_cuda_loaded() {
  return load_driver().has_value();
}

PinnedRing::PinnedRing() = default;
PinnedRing::~PinnedRing() = default;

bool PinnedRing::prepare(Address device_memory, unsigned lanes) {
  if (!state_) state_ = std::make_unique<State>();
  State& state = *state_;
  if (!state.driver || state.was_refused) return false;
  state.context = owner_of(*state.driver, device_memory);
  if (!state.context) return false;

  // acc_shutdown ends a context, and its stream, events and pinning with it.
  const bool is_intact =
      !state.lanes.empty() && state.lanes[0] &&
      owner_of(*state.driver, address_of(state.lanes[0]->memory)) == state.context;
  if (!is_intact) {
    state.lanes.clear();
    const InContext in_context(*state.driver, state.context);
    if (state.driver->create_stream(&state.stream, kAfterDefaultStream) != kSuccess) return false;
  }
  state.lanes.resize(std::max<size_t>(state.lanes.size(), lanes));
  return true;
}

// Each lane pins its own buffers, so the first ones are at work while the others wait their turn.
std::unique_ptr<Lane> PinnedRing::open(unsigned lane, Traffic& traffic) {
  State& state = *state_;
  std::optional<PinnedBuffers>& buffers = state.lanes[lane];
  if (!buffers) buffers = pin_buffers(*state.driver, state.context);
  if (buffers)
    return std::make_unique<CudaLane>(*state.driver, state.context, state.stream, *buffers,
                                      traffic);
  state.was_refused = true;
  return nullptr;
}

}  // namespace ferry
