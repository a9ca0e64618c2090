// Fixes that give threads their own copies of a variable.
#include "checker/fixes/fixes.h"

namespace ferry::fixes {
namespace {

std::optional<ObjectId> original_of(const Evidence& evidence, const Clause& clause) {
  for (const Privatized* event : evidence.all<Privatized>()) {
    if (event->clause == clause) return event->original;
  }
  return std::nullopt;
}

bool leads_into(const ir::Node& address, std::int64_t variable) {
  if (address.op == ir::Op::kLocal) return address.value == variable;
  return address.op != ir::Op::kLoad && llvm::any_of(address.operands, [&](const ir::Node& part) {
           return leads_into(part, variable);
         });
}

// The first code that stores in the variable, or may.
const ir::Node* find_write(const ir::Node& code, const ir::Item& item) {
  const auto is_its_address = [&](const ir::Node& address) {
    return leads_into(address, item.variable) || item.indirect;
  };
  const bool stores = llvm::is_contained({ir::Op::kStore, ir::Op::kWrite, ir::Op::kCopy}, code.op);
  if ((stores && is_its_address(code[0])) ||
      (code.op == ir::Op::kCall && llvm::any_of(llvm::drop_begin(code.operands), is_its_address)))
    return &code;
  for (const ir::Node& part : code.operands) {
    if (const ir::Node* write = find_write(part, item)) return write;
  }
  return nullptr;
}

}  // namespace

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
  const std::optional<ObjectId> original = original_of(evidence, clause);
  if (original && is_unset_on_host(evidence, *clause.execution, *original)) return std::nullopt;
  // A sum that each thread starts from the host's value would be lost all the same.
  const ir::Node* write = find_write(clause.execution->site.step->function->body, *clause.item);
  if (write && rewriter.make_reduction(directive, *clause.item, write->span))
    return rewriter.finish(false);
  if (clause.item->to_host) {
    rewriter.add_clause(directive, "firstprivate", {clause.item->name});
  } else if (directive.takes_firstprivate) {
    rewriter.rename_clause(directive, *clause.item, "firstprivate");
  } else {
    rewriter.remove_item(directive, *clause.item);
    rewriter.add_clause(*read.use.kernel->directive, "firstprivate", {evidence.text(clause)});
  }
  return rewriter.finish(directive.takes_firstprivate && !write);
}

std::optional<report::Fix> drop_mapping(const Evidence& evidence, const Clause& clause,
                                        ObjectId id) {
  Rewriter rewriter = evidence.rewriter();
  for (const Named* named : evidence.of<Named>(id)) {
    const bool belongs =
        named->clause == clause || (!is_structured(clause) && !is_structured(named->clause));
    if (belongs) rewriter.remove_item(directive_of(named->clause), *named->clause.item);
  }
  // If it is copied back, the program may have wanted the results. A region may serve kernels that
  // only other macros bring in.
  return rewriter.finish(!clause.item->to_host &&
                         directive_of(clause).construct == ir::Construct::kKernel);
}

}  // namespace ferry::fixes
