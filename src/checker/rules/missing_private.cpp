// missing-private: iterations that run at the same time share a scratch variable.
#include "checker/rules/remedies.h"

namespace ferry::rules {
namespace {

std::optional<report::Fix> make_private(const Context& context, const SharedScratch& event,
                                        const std::string& name) {
  const ir::Directive& loop = *event.loop->directive;
  // A routine that names a global gets the original, whatever the loop's clauses say.
  const Step* step = event.write.site.step;
  while (step && step != event.loop->site.step && step->node->op != ir::Op::kCall)
    step = step->outer;
  if (context.trace.objects[event.write.object].kind == Object::Kind::kGlobal &&
      step != event.loop->site.step)
    return std::nullopt;
  Rewriter rewriter = context.rewriter();
  for (const Named* named : context.of<Named>(event.write.object)) {
    const Clause& clause = named->clause;
    if (!clause.item->implicit && directive_of(clause).span == loop.span)
      rewriter.remove_item(directive_of(clause), *clause.item);
  }
  rewriter.add_clause(loop, "private", {name});
  return rewriter.finish(false);
}

}  // namespace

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
    if (object.variable && !name.empty()) draft->fix(make_private(context, *event, name));
  }
}

}  // namespace ferry::rules
