// What a kernel's calls may do here, and could not on a GPU.
#include "sanitizer/base/lock.h"
#include "sanitizer/checks/findings.h"
#include "sanitizer/checks/thread.h"

using namespace ferry;
using namespace ferry::sanitizer;

void ferry_host_function_called_(const char* name, Address caller) {
  if (Lock::is_held() || this_thread().side == Side::kHost) return;
  const Lock lock;
  std::optional<Story> story =
      begin_story("missing-device-routine", {Side::kDevice, {}, Use::kRead, caller});
  if (story) story->send(std::string("the device calls '") + name + "', which only the host has");
}

// One large frame also gets here, and is no recursion.
void ferry_stack_is_deep_(Address caller) {
  constexpr ptrdiff_t kLeastRepeats = 32;
  const Lock lock;
  const Frames frames = program_frames();
  const auto own = std::ranges::find(frames, caller, &CallFrame::caller);
  // Look again when the stack is as much deeper.
  ferry_view_.deepest_stack = address_of(__builtin_frame_address(0)) - kKernelStack;
  if (own == frames.end() || own + 1 == frames.end()) return;
  const Address call = own[1].caller;
  if (std::ranges::count(frames, call, &CallFrame::caller) < kLeastRepeats) return;
  ferry_view_.deepest_stack = 0;
  std::optional<Story> story =
      begin_story("device-recursion", {Side::kDevice, {}, Use::kRead, call});
  if (!story) return;
  story->note(nullptr, "'ferry explain device-recursion' names each compiler's stack setting");
  story->send("this recursion takes more than " + bytes_text(kKernelStack) +
              " of a device thread's stack");
}
