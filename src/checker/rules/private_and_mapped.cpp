// private-and-mapped: a data clause maps a variable of which the device uses only private copies.
#include "checker/fixes/fixes.h"
#include "checker/rules/context.h"

namespace ferry::rules {
namespace {

// Whether anything but private copies can be the reason why the object is on the device.
bool serves_something(const Context& context, ObjectId object) {
  return device_uses(context, object).first || !context.of<Forgotten>(object).empty() ||
         llvm::any_of(context.of<Named>(object), [](const Named* named) {
           return named->clause.item->action == ir::Action::kUpdate;
         });
}

}  // namespace

void check_private_and_mapped(Context& context) {
  std::set<const ir::Item*> seen;
  for (const Privatized* privatized : context.all<Privatized>()) {
    const ObjectId id = privatized->original;
    if (!privatized->mapped_by || privatized->mapped_by.item->implicit ||
        !seen.insert(privatized->clause.item).second)
      continue;
    const Clause& clause = privatized->mapped_by;
    const Cause cause{clause.item->span, "needless"};
    if (serves_something(context, id) || clause.item->must_be_present ||
        clause.item->shape == ir::Shape::kGraph) {
      context.acquit({clause.item->span, "private"});
      continue;
    }
    auto draft = context.report(
        cause, clause,
        fmt::format("'{}' is mapped here, but the device uses only private copies of it",
                    clause.item->name));
    if (!draft) continue;
    draft->blame({clause.item->span, "private"})
        .note(privatized->clause.item->span, "it is made private here");
    draft->fix(fixes::drop_mapping(context, clause, id));
  }
}

}  // namespace ferry::rules
