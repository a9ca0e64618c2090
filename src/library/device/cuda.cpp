#include "device/cuda.h"

#include <dlfcn.h>
#include <sys/mman.h>

#include <array>
#include <optional>
#include <vector>

#include "support/error.h"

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

struct Driver {
  int (*error_text)(int, const char**);
  int (*pointer_attribute)(void*, int, Address);
  int (*push_context)(Context);
  int (*pop_context)(Context*);
  int (*pin)(void*, size_t, unsigned);
  int (*create_stream)(Stream*, unsigned);
  int (*create_event)(Event*, unsigned);
  int (*record)(Event, Stream);
  int (*wait)(Event);
  int (*send)(Address, const void*, size_t, Stream);
  int (*receive)(void*, Address, size_t, Stream);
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
  load(driver.create_stream, "cuStreamCreate");
  load(driver.create_event, "cuEventCreate");
  load(driver.record, "cuEventRecord");
  load(driver.wait, "cuEventSynchronize");
  load(driver.send, "cuMemcpyHtoDAsync_v2");
  load(driver.receive, "cuMemcpyDtoHAsync_v2");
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

struct PinnedBuffer {
  std::byte* memory;
  Event copied;
};

class CudaLane final : public Lane {
 public:
  CudaLane(const Driver& driver, Context context, Stream stream, const PinnedBuffer* buffers)
      : driver_(driver), in_context_(driver, context), stream_(stream), buffers_(buffers) {}

  std::byte* buffer(unsigned index) override { return buffers_[index].memory; }

  void start_send(unsigned index, Address to, size_t bytes) override {
    check(driver_.send(to, buffer(index), bytes, stream_));
    mark_busy(index);
  }

  void start_receive(unsigned index, Address from, size_t bytes) override {
    check(driver_.receive(buffer(index), from, bytes, stream_));
    mark_busy(index);
  }

  void wait(unsigned index) override {
    if (is_busy_[index]) check(driver_.wait(buffers_[index].copied));
    is_busy_[index] = false;
  }

 private:
  void mark_busy(unsigned index) {
    check(driver_.record(buffers_[index].copied, stream_));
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
  const PinnedBuffer* buffers_;
  std::array<bool, kBuffers> is_busy_{};
};

// Huge pages are far quicker to fault in and to pin.
std::byte* map_huge_pages(size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20;
  const size_t length = round_up(bytes, kHugePage);
  void* area =
      mmap(nullptr, length + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (area == MAP_FAILED) return nullptr;
  std::byte* memory = bytes_at(round_up(address_of(area), kHugePage));
  madvise(memory, length, MADV_HUGEPAGE);
  madvise(memory, length, MADV_DONTFORK);
  return memory;
}

}  // namespace

struct PinnedRing::State {
  std::optional<Driver> driver = load_driver();
  Context context = nullptr;
  Stream stream = nullptr;  // one for all lanes: several fill the bus less well
  std::vector<PinnedBuffer> buffers;
  bool was_refused = false;

  bool add_buffers(size_t count) {
    const InContext in_context(*driver, context);
    if (buffers.empty() && driver->create_stream(&stream, kAfterDefaultStream) != kSuccess)
      return false;
    std::byte* memory = map_huge_pages(count * kLaneBufferSize);
    if (!memory || driver->pin(memory, count * kLaneBufferSize, 0) != kSuccess) return false;
    for (size_t i = 0; i < count; ++i) {
      Event copied = nullptr;
      if (driver->create_event(&copied, kNoTiming) != kSuccess) return false;
      buffers.push_back({memory + i * kLaneBufferSize, copied});
    }
    return true;
  }
};

PinnedRing::PinnedRing() = default;
PinnedRing::~PinnedRing() = default;

bool PinnedRing::prepare(Address device_memory, unsigned lanes) {
  if (!state_) state_ = std::make_unique<State>();
  State& state = *state_;
  if (!state.driver || state.was_refused) return false;
  state.context = owner_of(*state.driver, device_memory);
  if (!state.context) return false;

  // acc_shutdown ends a context, and its stream, events and pinning with it.
  if (!state.buffers.empty() &&
      owner_of(*state.driver, address_of(state.buffers[0].memory)) != state.context) {
    state.buffers.clear();
  }
  const size_t wanted = size_t{lanes} * Lane::kBuffers;
  if (state.buffers.size() < wanted) {
    state.was_refused = !state.add_buffers(wanted - state.buffers.size());
  }
  return !state.was_refused;
}

std::unique_ptr<Lane> PinnedRing::open(unsigned lane) {
  return std::make_unique<CudaLane>(*state_->driver, state_->context, state_->stream,
                                    &state_->buffers[size_t{lane} * Lane::kBuffers]);
}

}  // namespace ferry
