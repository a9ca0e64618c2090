// The directives around the code that a front end is lowering.
#pragma once

#include <llvm/Support/SaveAndRestore.h>

#include <deque>

#include "checker/frontend/models/model_rules.h"
#include "checker/ir/unit.h"

namespace ferry::frontend {

// `Open` extends OpenDirectiveBase with a language's bindings. A kernel has an `implicit` function.
template <typename Open>
class DirectiveStack {
 public:
  explicit DirectiveStack(ir::Function& function) : function_(function) {}

  Open& open_directive(ir::Directive directive) {
    open_.emplace_back().directive = std::move(directive);
    return open_.back();
  }

  ir::Node close_directive(ir::Node body) {
    ir::Directive closed = std::move(open_.back().directive);
    drop_directive();
    return add_directive(std::move(closed), std::move(body));
  }

  void drop_directive() { open_.pop_back(); }

  ir::Node add_directive(ir::Directive directive, ir::Node body = {}) {
    const ir::Span span = directive.span;
    function_.directives.push_back(std::move(directive));
    return ir::make(ir::Op::kDirective, std::move(body))
        .valued(function_.directives.size() - 1)
        .at(span);
  }

  Open& innermost_directive() { return open_.back(); }
  const std::deque<Open>& open_directives() const { return open_; }
  bool is_in_kernel() const { return nesting().kernel != nullptr; }

  Nesting nesting() const {
    Nesting around;
    for (const Open& open : open_) {
      if (open.implicit && !around.kernel) {
        around.kernel = &open.directive;
        around.kernel_shares_loops = open.loops_are_parallel;
      }
      if (around.kernel) ++around.depth_in_kernel;
      around.has_team |= open.loops_are_parallel;
      around.is_in_league = open.is_league;
    }
    return around;
  }

  // For naming a variable in a way that does not make a kernel map or copy it.
  void without_capturing(llvm::function_ref<void()> lower) {
    const llvm::SaveAndRestore captures(captures_variables_, false);
    lower();
  }

 protected:
  ir::Function& function_;
  std::deque<Open> open_;
  bool captures_variables_ = true;
};

}  // namespace ferry::frontend
