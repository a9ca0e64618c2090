#include "checker/frontend/flang/syntax.h"

#include <llvm/ADT/STLExtras.h>

namespace ferry::frontend::fortran {
namespace {

llvm::StringRef category_of(const Symbol& variable) {
  if (variable.is_pointer) return "pointer";
  if (variable.is_allocatable) return "allocatable";
  return is_aggregate(variable) ? "aggregate" : "scalar";
}

bool is_fixed_element(const Tree& code) {
  return code.is("ArrayElement") && code[0].is("Name") && !code.find("SubscriptTriplet") &&
         llvm::all_of(code.find_all("Expr"), std::mem_fn(&Tree::constant));
}

// What the compiler can work out needs no array, and a `block` within the kernel has its own.
void find_constant_arrays(const Tree& code, std::vector<std::string>& found) {
  if ((code.is("Expr") && code.constant) || is_fixed_element(code)) return;
  const Symbol* symbol = code.is("Name") ? code.symbol : nullptr;
  if (symbol && symbol->kind == Symbol::Kind::kConstant && !symbol->bounds.empty() &&
      !llvm::is_contained(found, code.text))
    found.push_back(code.text);
  for (const Tree& child : code.children) find_constant_arrays(child, found);
  if (!code.is("BlockConstruct")) return;
  for (const Tree* own : code[1].find_all("Name")) {
    if (own->symbol && own->symbol->is_in_block) std::erase(found, own->text);
  }
}

}  // namespace

std::vector<ir::Node> FlangSyntax::values(const ClauseOutline& clause) {
  std::vector<ir::Node> values;
  for (const Tree* expression : written(clause).values)
    values.push_back(builder_.value(*expression));
  return values;
}

std::uint64_t FlangSyntax::loop_depth() const {
  if (const Clause* tile = pragma_.find("tile")) return tile->tree->find_all("AccTileExpr").size();
  const Clause* collapse = pragma_.find("collapse");
  return collapse ? collapse->values.front()->constant.value_or(1) : 1;
}

// No kernel looks up the address in a `c_ptr`.
void FlangSyntax::substitute(const ClauseOutline& clause, ir::Item meaning) {
  meaning.looks_up = false;
  substitutes_.add_all(pragma_, written(clause), meaning);
}

void FlangSyntax::substitute_reductions(const ClauseOutline& clause) {
  for (const Entry& entry : written(clause).entries) substitutes_.add_reduction(entry);
}

OpenDirectiveBase& FlangSyntax::open(ir::Directive directive) {
  if (directive.construct == ir::Construct::kKernel) {
    for (const Tree* statement : pragma_.body)
      find_constant_arrays(*statement, directive.constant_arrays);
  }
  OpenDirective& opened = builder_.open_directive(std::move(directive));
  substitutes_.move_into(opened);
  return opened;
}

void FlangSyntax::note_mapped(const ClauseOutline& clause) {
  for (const Entry& entry : written(clause).entries)
    fortran::note_mapped(builder_.innermost_directive(), entry);
}

void FlangSyntax::note_trusted(const ClauseOutline& clause) {
  for (const Entry& entry : written(clause).entries)
    builder_.innermost_directive().trusted.insert(entry.root);
}

void FlangSyntax::capture_by(std::function<Implicit(const Capture&)> rule) {
  builder_.innermost_directive().implicit = [this, rule = std::move(rule)](const Symbol& variable) {
    Capture capture{.category = category_of(variable),
                    .is_aggregate = is_aggregate(variable),
                    .is_constant = variable.intent == Symbol::Intent::kIn && !variable.is_pointer,
                    .is_result = results_.contains(&variable),
                    .is_linked = builder_.unit.declarations.linked.contains(variable.link_name)};
    for (const OpenDirective& around : builder_.open_directives()) {
      capture.is_mapped |= around.mapped.contains(&variable);
      capture.is_trusted |= around.trusted.contains(&variable);
    }
    Implicit implicit = rule(capture);
    implicit.item.looks_up = false;
    return implicit;
  };
}

}  // namespace ferry::frontend::fortran
