// Fixes that give threads their own copies of a variable.
#include "checker/fixes/fixes.h"

namespace ferry::fixes {

std::optional<report::Fix> make_private(const Evidence& evidence, const SharedScratch& event,
                                        const std::string& name) {
  const ir::Directive& loop = *event.loop->directive;
  // A routine that names a global gets the original, whatever the loop's clauses say.
  const Step* step = event.write.site.step;
  while (step && step != event.loop->site.step && step->node->op != ir::Op::kCall)
    step = step->outer;
  if (evidence.trace.objects[event.write.object].kind == Object::Kind::kGlobal &&
      step != event.loop->site.step)
    return std::nullopt;
  Rewriter rewriter = evidence.rewriter();
  for (const Named* named : evidence.of<Named>(event.write.object)) {
    const Clause& clause = named->clause;
    if (!clause.item->implicit && directive_of(clause).span == loop.span)
      rewriter.remove_item(directive_of(clause), *clause.item);
  }
  rewriter.add_clause(loop, "private", {name});
  return rewriter.finish(false);
}

std::optional<report::Fix> make_firstprivate(const Evidence& evidence, const OutdatedRead& read) {
  const Clause& clause = read.mark.cause;
  const ir::Directive& directive = directive_of(clause);
  Rewriter rewriter = evidence.rewriter();
  if (clause.item->to_host) {
    rewriter.add_clause(directive, "firstprivate", {clause.item->name});
  } else if (directive.takes_firstprivate) {
    rewriter.rename_clause(directive, *clause.item, "firstprivate");
  } else {
    rewriter.remove_item(directive, *clause.item);
    rewriter.add_clause(*read.use.kernel->directive, "firstprivate", {evidence.text(clause)});
  }
  return rewriter.finish(directive.takes_firstprivate);
}

std::optional<report::Fix> drop_mapping(const Evidence& evidence, const Clause& clause,
                                        ObjectId id) {
  Rewriter rewriter = evidence.rewriter();
  for (const Named* named : evidence.of<Named>(id)) {
    const bool belongs =
        named->clause == clause || (!is_structured(clause) && !is_structured(named->clause));
    if (belongs) rewriter.remove_item(directive_of(named->clause), *named->clause.item);
  }
  // If it is copied back, the program may have wanted the results.
  return rewriter.finish(!clause.item->to_host && is_structured(clause));
}

}  // namespace ferry::fixes
