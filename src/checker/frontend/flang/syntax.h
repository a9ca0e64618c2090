// What the directives of both models have in common, as Flang holds them.
#pragma once

#include "checker/frontend/flang/clause_items.h"
#include "checker/frontend/models/syntax.h"

namespace ferry::frontend::fortran {

class FlangSyntax : public Syntax {
 public:
  FlangSyntax(FunctionBuilder& builder, const Pragma& pragma)
      : builder_(builder), pragma_(pragma), substitutes_(builder) {
    outline = pragma.outline();
  }

  std::vector<ir::Node> values(const ClauseOutline& clause) override;
  std::optional<std::int64_t> constant(const ClauseOutline& clause) override {
    return written(clause).values.back()->constant;
  }
  std::uint64_t loop_depth() const override;
  void substitute(const ClauseOutline& clause, ir::Item meaning) override;
  void substitute_reductions(const ClauseOutline& clause) override;
  OpenDirectiveBase& open(ir::Directive directive) override;
  ir::Node close(ir::Node body) override { return builder_.close_directive(std::move(body)); }
  Nesting nesting() const override { return builder_.nesting(); }
  void note_mapped(const ClauseOutline& clause) override;
  void note_trusted(const ClauseOutline& clause) override;
  void capture_by(std::function<Implicit(const Capture&)> rule) override;
  bool has_body() const override { return !pragma_.body.empty(); }
  ir::Node body() override { return builder_.flow.statements(pragma_.body); }
  ir::Node runtime_variable(std::string_view name) override {
    return builder_.unit.runtime_variable(name);
  }

 protected:
  const Clause& written(const ClauseOutline& clause) const { return pragma_.clauses[clause.index]; }

  FunctionBuilder& builder_;
  const Pragma& pragma_;
  Substitutes substitutes_;
  std::set<const Symbol*> results_;  // the variables that a kernel brings back unasked
};

}  // namespace ferry::frontend::fortran
