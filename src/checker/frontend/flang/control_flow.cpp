#include "checker/frontend/flang/control_flow.h"

#include "checker/frontend/flang/function_builder.h"

namespace ferry::frontend::fortran {
namespace {

using ir::Node;
using ir::Op;

Node jump(std::int64_t label) {
  return ir::make(Op::kJump).valued(label);
}

std::optional<std::int64_t> label_of(const Tree& code) {
  if (code.is("Statement")) return code.constant;
  return !code.children.empty() && code[0].is("Statement") ? code[0].constant : std::nullopt;
}

bool is_branch_target(const Tree& holder) {
  return holder.kind.ends_with("GotoStmt") || holder.kind.ends_with("Label") ||
         holder.is("ArithmeticIfStmt") || holder.is("AltReturnSpec");
}

void collect_targets(const Tree& code, std::set<std::int64_t>& labels) {
  for (const Tree& part : code.children) {
    if (part.is("Number") && is_branch_target(code)) labels.insert(*part.constant);
    if (!part.is("Expr")) collect_targets(part, labels);
  }
}

}  // namespace

Node ControlFlow::statements(llvm::ArrayRef<const Tree*> list) {
  std::vector<const Tree*> flat;
  for (const Tree* part : list) {
    if (part->is("Block")) llvm::append_range(flat, llvm::make_pointer_range(part->children));
    if (part->is("OpenMPSectionConstruct"))
      llvm::append_range(flat, llvm::make_pointer_range(part->child("Block")->children));
    if (!part->is("Block") && !part->is("OpenMPSectionConstruct")) flat.push_back(part);
  }
  return builder_.collect([&] { labelled_statements(flat); });
}

void ControlFlow::labelled_statements(llvm::ArrayRef<const Tree*> list) {
  for (const Tree* code : list) {
    if (const auto label = label_of(*code))
      labels_ahead_.try_emplace(*label, ++last_label_, constructs_.size());
  }
  // For each label, the last statement that goes to it.
  std::map<std::int64_t, std::size_t> last_use;
  if (llvm::any_of(list, [](const Tree* code) { return label_of(*code).has_value(); })) {
    for (const auto& [index, code] : llvm::enumerate(list)) {
      std::set<std::int64_t> targets;
      collect_targets(*code, targets);
      for (const std::int64_t label : targets) last_use[label] = index;
    }
  }
  for (const auto& [index, code] : llvm::enumerate(list)) {
    const std::optional<std::int64_t> label = label_of(*code);
    const bool is_repeating = label && loop_tops_.contains(*label);
    if (label && !is_repeating) {
      builder_.emit(landing(labels_ahead_.at(*label).number));
      labels_ahead_.erase(*label);
      if (last_use.contains(*label) && last_use[*label] >= index)
        return repeat_from(*label, list.drop_front(index));
    }
    builder_.statement(*code, true);
  }
}

// A `go to` that leads back makes a loop of the rest of its label's block.
void ControlFlow::repeat_from(std::int64_t label, llvm::ArrayRef<const Tree*> rest) {
  for (const Tree* code : rest.drop_front()) {
    const std::optional<std::int64_t> other = label_of(*code);
    if (other && labels_used_.contains(*other))
      throw Unsupported{builder_.source.span(*code), "jumps into a loop"};
  }
  const std::int64_t done = ++last_label_;
  const std::int64_t again = ++last_label_;
  labels_ahead_[label] = {again, constructs_.size()};
  loop_tops_.insert(label);
  Node body =
      ir::then(builder_.collect([&] { labelled_statements(rest); }), jump(done), landing(again));
  labels_ahead_.erase(label);
  builder_.emit(
      ir::make(Op::kLoop, ir::constant(1), std::move(body), Node{}).with(ir::kLeavesEarly));
  builder_.emit(landing(done));
}

void ControlFlow::branch_on_outcome(const Tree& code) {
  std::set<std::int64_t> targets;
  collect_targets(code, targets);
  for (const std::int64_t label : targets)
    jump_to(label, ir::make(Op::kInput).yielding(ir::Scalar::kInteger), code);
}

void ControlFlow::branch(const Tree& code) {
  if (code.is("ExitStmt") || code.is("CycleStmt") || code.is("ReturnStmt")) return leave(code);
  if (code.is("GotoStmt")) return jump_to(*code[0].constant, {}, code);
  if (code.is("ComputedGotoStmt")) {
    const Node chosen = builder_.let(builder_.value(code.children.back()));
    for (const auto& [index, label] : llvm::enumerate(code.all("Number")))
      jump_to(*label->constant, ir::make(Op::kEqual, chosen, ir::constant(index + 1)), code);
  } else if (code.is("ArithmeticIfStmt")) {
    const Node tested = builder_.let(builder_.value(code[0]));
    jump_to(*code[1].constant, ir::make(Op::kLess, tested, ir::constant(0)), code);
    jump_to(*code[2].constant, ir::make(Op::kEqual, tested, ir::constant(0)), code);
    jump_to(*code[3].constant, {}, code);
  } else if (!code.kind.starts_with("End") &&
             !llvm::is_contained({"ContinueStmt", "NamelistStmt", "PauseStmt", "SyncAllStmt"},
                                 code.kind)) {
    throw Unsupported{builder_.source.span(code), "uses a kind of statement that is not followed"};
  }
}

void ControlFlow::jump_to(std::int64_t label, Node condition, const Tree& statement) {
  const auto target = labels_ahead_.find(label);
  if (target == labels_ahead_.end())
    throw Unsupported{builder_.source.span(statement), "jumps into a nested block"};
  labels_used_.insert(label);
  for (Construct& left : llvm::drop_begin(constructs_, target->second.constructs))
    left.leaves_early = true;
  Node taken = jump(target->second.number);
  builder_.emit(condition ? ir::make(Op::kIf, std::move(condition), std::move(taken), Node{})
                          : std::move(taken));
}

void ControlFlow::leave(const Tree& statement) {
  const Tree* name = statement.child("Name");
  for (Construct& construct : llvm::reverse(constructs_)) {
    const bool is_meant = !statement.is("ReturnStmt") &&
                          (name ? construct.name == name->text : construct.cycle_label != 0);
    if (is_meant && statement.is("CycleStmt")) {
      construct.is_cycled = true;
      return builder_.emit(jump(construct.cycle_label));
    }
    construct.leaves_early = true;
    if (is_meant) return builder_.emit(jump(construct.exit_label));
  }
  builder_.emit(jump(ir::kReturnLabel).at(builder_.statement_span()));
}

}  // namespace ferry::frontend::fortran
