// A statement that Clang rejects, such as `plot_draw(handle, x);`, costs the variables in its text.
#include <llvm/ADT/StringExtras.h>

#include "checker/frontend/clang/function_builder.h"
#include "checker/ir/identifiers.h"

namespace ferry::frontend {

using namespace clang;
using ir::Node;
using ir::Op;

std::vector<const NamedDecl*> FunctionBuilder::declarations_named(StringRef name) {
  std::vector<const NamedDecl*> found;
  const IdentifierInfo* identifier = &context.Idents.get(name);
  const auto add_bound = [&](const auto& bindings) {
    for (const auto& [declaration, address] : bindings) {
      const auto* named = dyn_cast_if_present<NamedDecl>(declaration);
      if (named && named->getIdentifier() == identifier) found.push_back(named);
    }
  };
  add_bound(bindings_);
  for (const OpenDirective& open : open_) add_bound(open.bindings);
  for (const DeclContext* scope = definition_; scope && found.empty(); scope = scope->getParent()) {
    if (scope->isLookupContext()) llvm::append_range(found, scope->lookup(identifier));
  }
  return found;
}

Node FunctionBuilder::skipped_statement(const NullStmt* code) {
  const ir::Span place = source.span(code);
  const auto skipped = unit.skipped.find({place.file, place.begin, place.begin});
  if (skipped == unit.skipped.end()) return {};
  const auto escape = [&](Node address) {
    return ir::make(Op::kEscape, std::move(address)).because(ir::Reason::kUnread).at(place);
  };
  const StringRef text = skipped->second;
  bool may_reach_more = text.contains("::");
  std::vector<Node> effects;
  ir::for_each_name(text, [&](StringRef name) {
    may_reach_more |= context.Idents.get(name).hadMacroDefinition();
    for (const NamedDecl* declaration : declarations_named(name)) {
      if (const auto* variable = dyn_cast<VarDecl>(declaration))
        effects.push_back(escape(address_of(variable)));
      const auto* function = dyn_cast<FunctionDecl>(declaration);
      may_reach_more |= function && function->isDefined() && !unit.is_library(function);
    }
  });
  if (bindings_.contains(nullptr)) effects.push_back(escape(address_of(nullptr)));
  if (may_reach_more) effects.push_back(ir::make(Op::kCall, Node{}).at(place));
  return ir::sequence(std::move(effects));
}

}  // namespace ferry::frontend
