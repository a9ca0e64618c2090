// What the directives of both models have in common, as Clang holds them.
#pragma once

#include "checker/frontend/clang/clause_items.h"
#include "checker/frontend/models/syntax.h"

namespace ferry::frontend {

class ClangSyntax : public Syntax {
 public:
  ClangSyntax(FunctionBuilder& builder, const clang::Stmt* body)
      : builder_(builder), body_(body), substitutes_(builder) {}

  std::optional<std::int64_t> constant(const ClauseOutline& clause) override;
  void substitute(const ClauseOutline& clause, ir::Item meaning) override;
  void substitute_reductions(const ClauseOutline& clause) override;
  void substitute_counters(std::uint64_t loops) override;
  void add_results(ir::Directive& kernel) override;
  OpenDirectiveBase& open(ir::Directive directive) override;
  ir::Node close(ir::Node body) override { return builder_.close_directive(std::move(body)); }
  Nesting nesting() const override { return builder_.nesting(); }
  void note_mapped(const ClauseOutline& clause) override;
  void note_trusted(const ClauseOutline& clause) override;
  void capture_by(std::function<Implicit(const Capture&)> rule) override;
  bool has_body() const override { return body_ != nullptr; }
  ir::Node body() override { return builder_.statement(body_); }
  ir::Node runtime_variable(std::string_view name) override {
    return builder_.unit.runtime_variable(name);
  }

 protected:
  virtual std::vector<const clang::Expr*> entries(const ClauseOutline& clause) const = 0;
  virtual clang::SourceRange range_of(const ClauseOutline& clause) const = 0;

  // Adds what only one model has to say of the variable.
  virtual void complete(Capture& capture, const clang::ValueDecl* variable) const = 0;

  // Says in `meaning` where and how the clause is written.
  ir::Item spelled(ir::Item meaning, const ClauseOutline& clause) const;

  FunctionBuilder& builder_;
  const clang::Stmt* body_;
  Substitutes substitutes_;
  std::vector<const clang::Expr*> results_;  // the entries that a kernel brings back unasked
};

}  // namespace ferry::frontend
