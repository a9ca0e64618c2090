// device-recursion: device code calls a function that is already running.
#include "checker/rules/context.h"

namespace ferry::rules {

void check_device_recursion(Context& context) {
  for (const DeviceRecursion* event : context.all<DeviceRecursion>()) {
    auto draft =
        context.report({event->function->span, "recursion"}, event->call,
                       fmt::format("'{}' is recursive, and a device thread has a very small stack",
                                   event->function->name));
    if (!draft) continue;
    draft->note_calls(event->call)
        .note(event->kernel->directive->span, "the calls run on the device from here");
    draft->note(ir::Span{},
                "write it as a loop, or raise the stack size: NV_ACC_CUDA_STACKSIZE for NVIDIA's "
                "compilers, "
                "LIBOMPTARGET_STACK_SIZE for Clang, and GCN_STACK_SIZE for GCC on AMD; with GCC on "
                "NVIDIA, call cuCtxSetLimit");
  }
}

}  // namespace ferry::rules
