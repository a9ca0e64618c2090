#include "checker/frontend/clang/syntax.h"

namespace ferry::frontend {

using namespace clang;

std::optional<std::int64_t> ClangSyntax::constant(const ClauseOutline& clause) {
  const ir::Node value = values(clause).back();
  return value.op == ir::Op::kConstant ? std::optional(value.value) : std::nullopt;
}

ir::Item ClangSyntax::spelled(ir::Item meaning, const ClauseOutline& clause) const {
  const SourceRange range = range_of(clause);
  meaning.clause = builder_.source.span(range);
  meaning.keyword = builder_.source.span(SourceRange(range.getBegin()));
  meaning.alone_in_clause = entries(clause).size() == 1;
  return meaning;
}

void ClangSyntax::substitute(const ClauseOutline& clause, ir::Item meaning) {
  meaning = spelled(std::move(meaning), clause);
  for (const Expr* entry : entries(clause)) substitutes_.add(entry, meaning);
}

void ClangSyntax::substitute_reductions(const ClauseOutline& clause) {
  for (const Expr* entry : entries(clause)) substitutes_.add_reduction(entry);
}

void ClangSyntax::substitute_counters(std::uint64_t loops) {
  substitutes_.add_counters(body_, loops, outline.span);
}

void ClangSyntax::add_results(ir::Directive& kernel) {
  for (const Expr* entry : llvm::make_filter_range(results_, llvm::IsaPred<ArraySectionExpr>)) {
    kernel.items.push_back(
        data_item(builder_, entry, {.to_device = true, .to_host = true, .implicit = true}));
  }
}

OpenDirectiveBase& ClangSyntax::open(ir::Directive directive) {
  OpenDirective& opened = builder_.open_directive(std::move(directive));
  substitutes_.move_into(opened);
  return opened;
}

void ClangSyntax::note_mapped(const ClauseOutline& clause) {
  for (const Expr* entry : entries(clause))
    frontend::note_mapped(builder_.innermost_directive(), entry);
}

void ClangSyntax::note_trusted(const ClauseOutline& clause) {
  for (const Expr* entry : entries(clause))
    builder_.innermost_directive().trusted.insert(root_declaration(entry));
}

void ClangSyntax::capture_by(std::function<Implicit(const Capture&)> rule) {
  builder_.innermost_directive().implicit = [this, rule = std::move(rule)](
                                                const ValueDecl* variable, QualType type) {
    Capture capture{.is_aggregate = is_aggregate(type),
                    .is_address = type->isPointerType(),
                    .is_constant = type.isConstant(builder_.context)};
    if (variable)
      capture.category = capture.is_address     ? "pointer"
                         : capture.is_aggregate ? "aggregate"
                                                : "scalar";
    for (const OpenDirective& around : builder_.open_directives()) {
      capture.is_mapped |= around.mapped.contains(variable);
      capture.is_trusted |= around.trusted.contains(variable);
    }
    capture.is_result = llvm::any_of(results_, [&](const Expr* entry) {
      return variable && root_declaration(entry) == variable;
    });
    complete(capture, variable);
    return rule(capture);
  };
}

}  // namespace ferry::frontend
