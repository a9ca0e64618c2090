// missing-device-routine: device code needs a function or global that is not built for the device.
#include "checker/fixes/fixes.h"
#include "checker/rules/context.h"

namespace ferry::rules {

namespace {

void report_host_address(Context& context, const HostCodeAddress& event) {
  const std::string& name = event.function->name;
  auto draft = context.report(
      {event.call.span, "host code"}, event.call,
      event.is_virtual
          ? fmt::format("device code calls the virtual function '{}' of an object that the host "
                        "made, and whose table of functions is the host's",
                        name)
          : fmt::format(
                "device code calls '{}' through a pointer that holds its address on the host",
                name));
  if (!draft) return;
  draft->blame({event.function->span, "routine"})
      .note_calls(event.call)
      .note(event.kernel->directive->span, "the code runs on the device from here");
  draft->note(ir::Span{},
              event.is_virtual
                  ? "call it on the derived class by name, or construct the object in a kernel"
                  : "call the function by name, or take its address in device code");
}

}  // namespace

void check_missing_device_routine(Context& context) {
  for (const HostCodeAddress* event : context.all<HostCodeAddress>())
    report_host_address(context, *event);
  for (const NotOnDevice* event : context.all<NotOnDevice>()) {
    const bool is_library =
        !event->global && event->function->origin != ir::Function::Origin::kProgram;
    const bool is_unseen = !event->global && !event->function->has_source;
    const ir::Span& declared = event->global ? event->global->variable.span
                               : is_unseen   ? event->site.span
                                             : event->function->span;
    const std::string message =
        event->global ? fmt::format(
                            "'{}' runs on the device and uses the global '{}', which is not "
                            "declared for the device",
                            event->function->name, event->global->variable.name)
        : is_library
            ? fmt::format("device code calls '{}', which only the host has", event->function->name)
            : fmt::format("device code calls '{}', which is not compiled for the device",
                          event->function->name);
    auto draft = context.report({declared, "routine"}, event->site, message);
    if (!draft) continue;
    draft->note_calls(event->site)
        .note(event->kernel->directive->span, "the code runs on the device from here");
    if (is_unseen || is_library) continue;
    draft->note(declared, event->global ? "it is declared here" : "it is defined here");
    if (!event->global && event->kernel->directive->model == ir::Model::kOpenAcc) {
      draft->note(ir::Span{}, "some compilers build it for the device unasked, but GCC does not");
    }
    draft->fix(fixes::declare_for_device(context, *event));
  }
}

}  // namespace ferry::rules
