// device-pointer-on-host: host code follows an address that is valid only on the device.
#include "checker/rules/context.h"

namespace ferry::rules {

void check_device_pointer_on_host(Context& context) {
  for (const WrongSide* wrong : context.all<WrongSide>()) {
    const Origin& origin = *wrong->origin;
    if (wrong->use.side != Side::kHost || origin.kind == Origin::Kind::kOverwritten) continue;
    auto draft = context.report({origin.site.span, "device address"}, wrong->use.site,
                                fmt::format("the host {} '{}' through a device address",
                                            verb(wrong->use), context.text(wrong->use.site)));
    if (!draft) continue;
    draft->note_calls(wrong->use.site);
    draft->note(origin.site, origin.clause
                                 ? fmt::format("'{}' is a device address within this construct",
                                               origin.clause.item->name)
                                 : "the address comes from here");
  }
}

}  // namespace ferry::rules
