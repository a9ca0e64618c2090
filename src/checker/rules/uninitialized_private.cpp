// uninitialized-private: a private copy, which starts with no value, is read before it is written.
#include "checker/fixes/fixes.h"
#include "checker/rules/context.h"

namespace ferry::rules {

void check_uninitialized_private(Context& context) {
  for (const OutdatedRead* read : context.all<OutdatedRead>()) {
    const Clause& clause = read->mark.cause;
    if (read->mark.kind != Mark::Kind::kUnset || clause.item->action != ir::Action::kPrivate ||
        clause.item->implicit)
      continue;
    auto draft = context.report({clause.item->span, "private"}, clause,
                                fmt::format("'{}' is private, so it starts with no value, and the "
                                            "device reads it before setting it",
                                            clause.item->name));
    if (!draft) continue;
    draft->note(read->use.site,
                fmt::format("the device reads '{}' here", context.text(read->use.site)));

    draft->fix(fixes::make_firstprivate(context, *read));
  }
}

}  // namespace ferry::rules
