// Lowers lists of statements, and the statements that are not constructs. `exit`, `cycle`, `return`
// and `go to` all become forward jumps.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "checker/frontend/flang/directives.h"

namespace ferry::frontend::fortran {
namespace {

using ir::Node;
using ir::Op;

Node jump(std::int64_t label) {
  return ir::make(Op::kJump).valued(label);
}

Node landing(std::int64_t label) {
  return ir::make(Op::kLabel).valued(label);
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

// An `inquire` has no node of its own, so its specifiers stand directly in the statement.
bool is_inquiry(const Tree& statement) {
  return statement.kind.ends_with("Statement") &&
         llvm::any_of(statement.children,
                      [](const Tree& part) { return part.kind.starts_with("Inquire"); });
}

bool does_input_or_output(const Tree& statement) {
  return is_inquiry(statement) ||
         llvm::is_contained(
             {"ReadStmt", "WriteStmt", "PrintStmt", "OpenStmt", "CloseStmt", "InquireStmt",
              "RewindStmt", "BackspaceStmt", "EndfileStmt", "FlushStmt", "WaitStmt"},
             statement.kind);
}

}  // namespace

Node FunctionBuilder::statements(llvm::ArrayRef<const Tree*> list) {
  std::vector<const Tree*> flat;
  for (const Tree* part : list) {
    if (part->is("Block")) llvm::append_range(flat, llvm::make_pointer_range(part->children));
    if (part->is("OpenMPSectionConstruct"))
      llvm::append_range(flat, llvm::make_pointer_range(part->child("Block")->children));
    if (!part->is("Block") && !part->is("OpenMPSectionConstruct")) flat.push_back(part);
  }
  return collect([&] { labelled_statements(flat); });
}

void FunctionBuilder::labelled_statements(llvm::ArrayRef<const Tree*> list) {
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
      emit(landing(labels_ahead_.at(*label).number));
      labels_ahead_.erase(*label);
      if (last_use.contains(*label) && last_use[*label] >= index)
        return repeat_from(*label, list.drop_front(index));
    }
    statement(*code, true);
  }
}

// A `go to` that leads back makes a loop of the rest of its label's block.
void FunctionBuilder::repeat_from(std::int64_t label, llvm::ArrayRef<const Tree*> rest) {
  for (const Tree* code : rest.drop_front()) {
    const std::optional<std::int64_t> other = label_of(*code);
    if (other && labels_used_.contains(*other))
      throw Unsupported{source.span(*code), "jumps into a loop"};
  }
  const std::int64_t done = ++last_label_;
  const std::int64_t again = ++last_label_;
  labels_ahead_[label] = {again, constructs_.size()};
  loop_tops_.insert(label);
  Node body = ir::then(collect([&] { labelled_statements(rest); }), jump(done), landing(again));
  labels_ahead_.erase(label);
  emit(ir::make(Op::kLoop, ir::constant(1), std::move(body), Node{}).with(ir::kLeavesEarly));
  emit(landing(done));
}

void FunctionBuilder::statement(const Tree& code, bool in_block) {
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  ir::Span span = source.span(code);
  if (depth_ > kDeepestNesting) throw Unsupported{span, "is nested too deeply"};
  const llvm::SaveAndRestore current(statement_span_, span);
  const llvm::SaveAndRestore own_temporaries(temporaries_, {});
  Node body = collect([&] {
    if (is_directive(code)) {
      const Pragma pragma(code, source);
      span = pragma.extent;
      emit(unit.unit.model == ir::Model::kOpenAcc ? lower_openacc(*this, pragma)
                                                  : lower_openmp(*this, pragma));
    } else if (code.is("Statement") || code.is("UnlabeledStatement")) {
      if (!code.children.empty()) action(is_inquiry(code) ? code : code[0]);
    } else if (!code.is("CompilerDirective")) {
      executable_construct(code);
    }
    for (const Node& storage : temporaries_) emit(ir::make(Op::kEndLife, storage, Node{}));
  });
  emit(ir::make(Op::kStatement, std::move(body)).at(span).with(ir::kInBlock, in_block));
}

void FunctionBuilder::action(const Tree& code) {
  if (code.is("AssignmentStmt")) return assignment(code);
  if (code.is("PointerAssignmentStmt")) return pointer_assignment(code);
  if (code.is("AllocateStmt")) return allocate_statement(code);
  if (code.is("WhereStmt")) return masked(code);
  if (code.is("CallStmt") || does_input_or_output(code)) {
    code.is("CallStmt") ? emit(call(*as_call(code), nullptr)) : input_output(code);
    std::set<std::int64_t> targets;
    collect_targets(code, targets);
    for (const std::int64_t label : targets)
      jump_to(label, ir::make(Op::kInput).yielding(ir::Scalar::kInteger), code);
  } else if (code.is("DeallocateStmt") || code.is("NullifyStmt")) {
    for (const Tree& object : code.children) {
      if (!object.is("Name") && !object.is("StructureComponent")) continue;
      code.is("NullifyStmt") ? nullify(place(object)) : deallocate(place(object), statement_span_);
    }
    report_status(code);
  } else if (code.is("IfStmt")) {
    Node test = condition(code[0]);
    emit(ir::make(Op::kIf, std::move(test), collect([&] { statement(code[1], false); }), Node{}));
  } else if (code.is("ForallStmt")) {
    concurrent(code[0].all("ConcurrentControl"), code[0],
               [&] { return collect([&] { action(code[1][0]); }); });
  } else if (code.is("StopStmt") || code.is("FailImageStmt")) {
    read_parts(code);
    emit(ir::make(Op::kStop));
  } else {
    branch(code);
  }
}

void FunctionBuilder::branch(const Tree& code) {
  if (code.is("ExitStmt") || code.is("CycleStmt") || code.is("ReturnStmt")) return leave(code);
  if (code.is("GotoStmt")) return jump_to(*code[0].constant, {}, code);
  if (code.is("ComputedGotoStmt")) {
    const Node chosen = let(value(code.children.back()));
    for (const auto& [index, label] : llvm::enumerate(code.all("Number")))
      jump_to(*label->constant, ir::make(Op::kEqual, chosen, ir::constant(index + 1)), code);
  } else if (code.is("ArithmeticIfStmt")) {
    const Node tested = let(value(code[0]));
    jump_to(*code[1].constant, ir::make(Op::kLess, tested, ir::constant(0)), code);
    jump_to(*code[2].constant, ir::make(Op::kEqual, tested, ir::constant(0)), code);
    jump_to(*code[3].constant, {}, code);
  } else if (!code.kind.starts_with("End") &&
             !llvm::is_contained({"ContinueStmt", "NamelistStmt", "PauseStmt", "SyncAllStmt"},
                                 code.kind)) {
    throw Unsupported{source.span(code), "uses a kind of statement that is not followed"};
  }
}

void FunctionBuilder::jump_to(std::int64_t label, Node condition, const Tree& statement) {
  const auto target = labels_ahead_.find(label);
  if (target == labels_ahead_.end())
    throw Unsupported{source.span(statement), "jumps into a nested block"};
  labels_used_.insert(label);
  for (Construct& left : llvm::drop_begin(constructs_, target->second.constructs))
    left.leaves_early = true;
  Node taken = jump(target->second.number);
  emit(condition ? ir::make(Op::kIf, std::move(condition), std::move(taken), Node{})
                 : std::move(taken));
}

void FunctionBuilder::leave(const Tree& statement) {
  const Tree* name = statement.child("Name");
  for (Construct& construct : llvm::reverse(constructs_)) {
    const bool is_meant = !statement.is("ReturnStmt") &&
                          (name ? construct.name == name->text : construct.cycle_label != 0);
    if (is_meant && statement.is("CycleStmt")) {
      construct.is_cycled = true;
      return emit(jump(construct.cycle_label));
    }
    construct.leaves_early = true;
    if (is_meant) return emit(jump(construct.exit_label));
  }
  emit(jump(ir::kReturnLabel).at(statement_span_));
}

}  // namespace ferry::frontend::fortran
