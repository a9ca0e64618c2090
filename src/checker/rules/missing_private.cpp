// missing-private: iterations that run at the same time share a scratch variable.
#include "checker/fixes/fixes.h"
#include "checker/rules/context.h"

namespace ferry::rules {

void check_missing_private(Context& context) {
  for (const SharedScratch* event : context.all<SharedScratch>()) {
    const Object& object = context.trace.objects[event->write.object];
    const std::string name =
        object.variable ? object.variable->name : context.text(event->write.site);
    const ir::Span& loop = event->loop->directive->span;
    auto draft = context.report({loop, name}, event->write.site,
                                fmt::format("every iteration writes the same '{}' and then reads "
                                            "it, and the iterations run at the same time",
                                            name));
    if (!draft) continue;
    draft->note(event->read.site, "it is read here, when another iteration may have overwritten it")
        .note(loop, "this loop is shared out among threads");
    if (object.privatized_by && !object.privatized_by.item->implicit)
      draft->note(object.privatized_by.item->span,
                  "this copy is shared by the threads that start within the construct");
    if (object.variable && !name.empty()) draft->fix(fixes::make_private(context, *event, name));
  }
}

}  // namespace ferry::rules
