// dangling-device-pointer: a device address is used after its mapping has ended.
#include "checker/rules/context.h"

namespace ferry::rules {

void check_dangling_device_pointer(Context& context) {
  for (const DanglingUse* event : context.all<DanglingUse>()) {
    const Use& use = event->use;
    const Origin& origin = *event->origin;
    auto draft =
        context.report({origin.site.span, "dangling"}, use.site,
                       fmt::format("this {} '{}' through a device address whose mapping has ended",
                                   verb(use), context.text(use.site)));
    if (!draft) continue;
    const Clause& exit = event->unmapped_by;
    draft->note_calls(use.site)
        .note(origin.site, origin.kind == Origin::Kind::kAttached ? "the pointer is attached here"
                                                                  : "the address is taken here")
        .note(Site{exit.item->span, exit.execution->site.step},
              is_structured(exit) ? "the data is mapped only until the end of this construct"
                                  : "the data is unmapped here");
  }
}

}  // namespace ferry::rules
