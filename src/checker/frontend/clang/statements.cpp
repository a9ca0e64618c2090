// Lowers statements. Break, continue, return, goto and switch all become forward jumps.
#include "checker/frontend/clang/directives.h"
#include "checker/frontend/clang/function_builder.h"

namespace ferry::frontend {
namespace {

using namespace clang;
using ir::Node;
using ir::Op;

Node jump(std::int64_t label) {
  return ir::make(Op::kJump).valued(label);
}

Node landing(std::int64_t label) {
  return ir::make(Op::kLabel).valued(label);
}

// The statement that a label or case stands before.
const Stmt* labelled_statement(const Stmt* code) {
  if (const auto* choice = dyn_cast<SwitchCase>(code)) return choice->getSubStmt();
  const auto* label = dyn_cast<LabelStmt>(code);
  return label ? label->getSubStmt() : nullptr;
}

const OpenACCDeclareDecl* as_declare(const Stmt* code) {
  const auto* declaration = dyn_cast<DeclStmt>(code);
  return declaration && declaration->isSingleDecl()
             ? dyn_cast<OpenACCDeclareDecl>(declaration->getSingleDecl())
             : nullptr;
}

bool jumps_to(const Stmt* code, const LabelDecl* label) {
  if (!code) return false;
  if (const auto* jump = dyn_cast<GotoStmt>(code)) return jump->getLabel() == label;
  return llvm::any_of(code->children(), [&](const Stmt* child) { return jumps_to(child, label); });
}

bool leaves_for_good(const Stmt* code, bool is_in_main) {
  if (const auto* block = dyn_cast<CompoundStmt>(code))
    return !block->body_empty() && leaves_for_good(block->body_back(), is_in_main);
  if (const auto* value = dyn_cast<Expr>(code)) code = value->IgnoreImplicit();
  const auto* call = dyn_cast<CallExpr>(code);
  if (const FunctionDecl* callee = call ? call->getDirectCallee() : nullptr)
    return callee->isNoReturn() || callee->getNameAsString() == "MPI_Abort";
  return isa<CXXThrowExpr>(code) || (is_in_main && isa<ReturnStmt>(code));
}

// Whether the program may do more after one of the handlers than to return from main.
bool resumes_after(const CXXTryStmt* code, const FunctionDecl* function) {
  const bool is_in_main = function && function->isMain();
  if (is_in_main && function->getBody() == code) return false;
  if (const auto* body = is_in_main ? dyn_cast<CompoundStmt>(function->getBody()) : nullptr) {
    const auto* const place = llvm::find(body->body(), code);
    if (place != body->body_end() && (place + 1 == body->body_end() || isa<ReturnStmt>(place[1])))
      return false;
  }
  return llvm::any_of(llvm::drop_begin(code->children()), [&](const Stmt* handler) {
    return !leaves_for_good(cast<CXXCatchStmt>(handler)->getHandlerBlock(), is_in_main);
  });
}

void respan(Node& code, const ir::Span& old, const ir::Span& better) {
  if (code.span == old && (code.op == Op::kLoad || code.op == Op::kCopy)) code.span = better;
  for (Node& operand : code.operands) respan(operand, old, better);
}

}  // namespace

std::int64_t FunctionBuilder::label(const void* owner) {
  auto [entry, is_new] = labels_.try_emplace(owner);
  return is_new ? entry->second = ++last_label_ : entry->second;
}

Node FunctionBuilder::statement(const Stmt* code, bool in_block) {
  if (!code) return {};
  return ir::make(Op::kStatement, bare_statement(code))
      .at(source.statement_span(code))
      .with(ir::kInBlock, in_block);
}

Node FunctionBuilder::bare_statement(const Stmt* code) {
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  if (depth_ > kDeepestNesting) throw Unsupported{code->getBeginLoc(), "is nested too deeply"};
  if (const auto* value = dyn_cast<Expr>(code)) return discard_value(value);
  if (const auto* directive = dyn_cast<OMPExecutableDirective>(code))
    return lower_openmp(*this, directive);
  if (const auto* directive = dyn_cast<OpenACCConstructStmt>(code))
    return lower_openacc(*this, directive);
  switch (code->getStmtClass()) {
    case Stmt::CompoundStmtClass:
      return block(cast<CompoundStmt>(code));
    case Stmt::DeclStmtClass:
      return declarations(cast<DeclStmt>(code));
    case Stmt::IfStmtClass:
      return scoped(source.span(code), false, [&] { return branch(cast<IfStmt>(code)); });
    case Stmt::ForStmtClass:
    case Stmt::CXXForRangeStmtClass:
    case Stmt::WhileStmtClass:
    case Stmt::DoStmtClass:
      return scoped(source.statement_span(code), false, [&] { return loop(code); });
    case Stmt::SwitchStmtClass:
      return scoped(source.span(code), false, [&] { return dispatch(cast<SwitchStmt>(code)); });
    case Stmt::BreakStmtClass:
    case Stmt::ContinueStmtClass:
    case Stmt::GotoStmtClass:
    case Stmt::ReturnStmtClass:
      return leave(code);
    case Stmt::CXXTryStmtClass:
      for (const Stmt* handler : llvm::drop_begin(code->children())) {
        unit.stretches.push_back({source.span(handler), "exception handlers are not followed"});
      }
      return ir::then(bare_statement(cast<CXXTryStmt>(code)->getTryBlock()))
          .with(ir::kPerhaps, resumes_after(cast<CXXTryStmt>(code), definition_));
    case Stmt::AttributedStmtClass:
      return bare_statement(cast<AttributedStmt>(code)->getSubStmt());
    case Stmt::CapturedStmtClass:
      return bare_statement(cast<CapturedStmt>(code)->getCapturedStmt());
    case Stmt::LabelStmtClass:
      return statements(code);
    case Stmt::NullStmtClass:
      return skipped_statement(cast<NullStmt>(code));
    case Stmt::GCCAsmStmtClass:
      return {};
    case Stmt::CaseStmtClass:
    case Stmt::DefaultStmtClass:
      throw Unsupported{code->getBeginLoc(), "jumps into a nested block"};
    default:
      throw Unsupported{code->getBeginLoc(), "uses a kind of statement that is not followed"};
  }
}

Node FunctionBuilder::block(const CompoundStmt* code, std::vector<Node> opening) {
  const std::vector<const Stmt*> list(code->body_begin(), code->body_end());
  return scoped(source.span(code), false, [&] {
    Node body = statements(list);
    body.operands.insert(body.operands.begin(), std::make_move_iterator(opening.begin()),
                         std::make_move_iterator(opening.end()));
    return body;
  });
}

Node FunctionBuilder::statements(llvm::ArrayRef<const Stmt*> list) {
  const std::size_t outer_labels = labels_ahead_.size();
  for (const Stmt* code : list) {
    for (; code; code = labelled_statement(code)) {
      if (const auto* named = dyn_cast<LabelStmt>(code)) labels_ahead_.push_back(named->getDecl());
    }
  }
  std::vector<Node> code;
  for (std::size_t index = 0; index < list.size(); ++index) {
    const Stmt* next = list[index];
    const auto* named = dyn_cast<LabelStmt>(next);
    if (named && llvm::any_of(list.drop_front(index), [&](const Stmt* later) {
          return jumps_to(later, named->getDecl());
        })) {
      std::vector<const Stmt*> rest(list.begin() + index, list.end());
      rest.front() = named->getSubStmt();
      code.push_back(landing(label(named->getDecl())));
      code.push_back(repeat_from(named->getDecl(), rest));
      break;
    }
    for (; labelled_statement(next); next = labelled_statement(next)) {
      named = dyn_cast<LabelStmt>(next);
      code.push_back(landing(label(named ? static_cast<const void*>(named->getDecl()) : next)));
    }
    if (const OpenACCDeclareDecl* declare = as_declare(next)) {
      code.push_back(lower_openacc_declare(*this, declare,
                                           [&] { return statements(list.drop_front(index + 1)); }));
      break;
    }
    code.push_back(statement(next, true));
  }
  labels_ahead_.resize(outer_labels);
  return ir::sequence(std::move(code));
}

// A goto that leads back makes a loop of the rest of its label's block.
Node FunctionBuilder::repeat_from(const LabelDecl* top, llvm::ArrayRef<const Stmt*> rest) {
  for (const Stmt* code : rest) {
    const auto* other = dyn_cast<LabelStmt>(code);
    if (other && labels_.contains(other->getDecl()))
      throw Unsupported{code->getBeginLoc(), "jumps into a loop"};
  }
  const std::int64_t done = ++last_label_;
  const std::int64_t again = labels_[top] = ++last_label_;
  Node body = ir::then(statements(rest), jump(done), landing(again));
  Node repeated =
      ir::make(Op::kLoop, ir::constant(1), std::move(body), Node{}).with(ir::kLeavesEarly);
  return ir::then(std::move(repeated), landing(done));
}

Node FunctionBuilder::declarations(const DeclStmt* code) {
  std::vector<Node> parts;
  for (const Decl* declaration : code->decls()) {
    unit.note_declaration(declaration);
    if (const auto* variable = dyn_cast<VarDecl>(declaration)) parts.push_back(declare(variable));
    if (const auto* whole = dyn_cast<DecompositionDecl>(declaration)) {
      for (const BindingDecl* part : whole->bindings()) {
        if (part->getHoldingVar()) parts.push_back(declare(part->getHoldingVar()));
      }
    }
  }
  return ir::sequence(std::move(parts));
}

Node FunctionBuilder::branch(const IfStmt* code) {
  Node setup = ir::then(statement(code->getInit()));
  setup.operands.push_back(statement(code->getConditionVariableDeclStmt()));
  Node condition = code->getCond() ? expression(code->getCond())
                                   : ir::constant(code->isNegatedConsteval() ? 1 : 0);
  Node taken = statement(code->getThen());
  return ir::then(std::move(setup), ir::make(Op::kIf, std::move(condition), std::move(taken),
                                             statement(code->getElse())));
}

Node FunctionBuilder::loop(const Stmt* code) {
  if (const auto* each = dyn_cast<CXXForRangeStmt>(code)) {
    std::vector<Node> parts;
    for (const Stmt* setup : std::initializer_list<const Stmt*>{
             each->getInit(), each->getRangeStmt(), each->getBeginStmt(), each->getEndStmt()}) {
      if (setup) parts.push_back(bare_statement(setup));
    }
    parts.push_back(
        loop(each->getCond(), each->getLoopVarStmt(), each->getBody(), each->getInc(), false));
    // Clang puts the read of each element at the colon, which is no name for it.
    respan(parts.back(), source.span(SourceRange(each->getColonLoc())),
           source.span(each->getRangeInit()));
    return ir::sequence(std::move(parts));
  }
  if (const auto* repeat = dyn_cast<DoStmt>(code))
    return loop(repeat->getCond(), nullptr, repeat->getBody(), nullptr, true);
  if (const auto* repeat = dyn_cast<WhileStmt>(code)) {
    const DeclStmt* tested = repeat->getConditionVariableDeclStmt();
    return loop(tested ? nullptr : repeat->getCond(), tested, repeat->getBody(), nullptr, false);
  }
  const auto* repeat = cast<ForStmt>(code);
  const DeclStmt* tested = repeat->getConditionVariableDeclStmt();
  Node setup = repeat->getInit() ? bare_statement(repeat->getInit()) : Node{};
  Node rest = loop(tested ? nullptr : repeat->getCond(), tested, repeat->getBody(),
                   repeat->getInc(), false);
  return ir::then(std::move(setup), std::move(rest));
}

Node FunctionBuilder::loop(const Expr* condition, const Stmt* prologue, const Stmt* body,
                           const Expr* step, bool body_first) {
  Node test = condition ? expression(condition) : prologue ? ir::unknown() : ir::constant(1);
  Node advance = step ? discard_value(step) : Node{};
  breakables_.push_back({++last_label_, ++last_label_});
  Node pass = scoped(source.statement_span(body), false, [&] {
    Node first = prologue ? bare_statement(prologue) : Node{};
    return ir::then(std::move(first), statement(body));
  });
  const Breakable jumps = breakables_.back();
  breakables_.pop_back();
  if (jumps.is_continued) pass = ir::then(std::move(pass), landing(jumps.continue_label));
  if (body_first && test.op == Op::kConstant && test.value == 0)
    return ir::then(std::move(pass), landing(jumps.break_label));
  Node repeated =
      body_first
          ? ir::make(Op::kLoop, std::move(test), std::move(pass), Node{}).with(ir::kBodyFirst)
          : ir::loop(std::move(test), std::move(pass), std::move(advance));
  return ir::then(std::move(repeated).with(ir::kLeavesEarly, jumps.leaves_early),
                  landing(jumps.break_label));
}

Node FunctionBuilder::dispatch(const SwitchStmt* code) {
  std::vector<Node> parts;
  parts.push_back(statement(code->getInit()));
  parts.push_back(statement(code->getConditionVariableDeclStmt()));
  const Node chosen = remember(expression(code->getCond()), ir::Scalar::kInteger, parts);
  const std::int64_t done = ++last_label_;
  std::int64_t otherwise = done;
  std::vector<Node> jumps;
  const auto* body = dyn_cast<CompoundStmt>(code->getBody());
  std::size_t reachable_cases = 0;
  for (const Stmt* next : body ? body->body() : CompoundStmt::body_const_range(nullptr, nullptr)) {
    for (; next; next = labelled_statement(next)) reachable_cases += isa<SwitchCase>(next) ? 1 : 0;
  }
  for (const SwitchCase* choice = code->getSwitchCaseList(); choice;
       choice = choice->getNextSwitchCase()) {
    if (reachable_cases-- == 0)
      throw Unsupported{choice->getBeginLoc(), "jumps into a nested block"};
    const auto* labelled = dyn_cast<CaseStmt>(choice);
    if (!labelled) {
      otherwise = label(choice);
      continue;
    }
    Node matches = labelled->getRHS()
                       ? ir::unknown()
                       : ir::make(Op::kEqual, chosen, expression(labelled->getLHS()));
    jumps.push_back(ir::make(Op::kIf, std::move(matches), jump(label(choice)), Node{}));
  }
  jumps.push_back(jump(otherwise));
  breakables_.push_back({done});
  if (body) parts.push_back(block(body, std::move(jumps)));
  breakables_.pop_back();
  parts.push_back(landing(done));
  return ir::sequence(std::move(parts));
}

Node FunctionBuilder::leave(const Stmt* code) {
  if (isa<BreakStmt>(code)) {
    breakables_.back().leaves_early = true;
    return jump(breakables_.back().break_label);
  }
  if (isa<ContinueStmt>(code)) {
    Breakable& innermost =
        *llvm::find_if(llvm::reverse(breakables_), std::mem_fn(&Breakable::continue_label));
    innermost.is_continued = true;
    return jump(innermost.continue_label);
  }
  for (Breakable& enclosing : breakables_) enclosing.leaves_early = true;
  if (const auto* result = dyn_cast<ReturnStmt>(code)) {
    return ir::then(give_result(result), jump(ir::kReturnLabel).at(source.span(code)));
  }
  const LabelDecl* target = cast<GotoStmt>(code)->getLabel();
  if (!llvm::is_contained(labels_ahead_, target))
    throw Unsupported{code->getBeginLoc(), "jumps into a nested block"};
  return jump(label(target));
}

Node FunctionBuilder::give_result(const ReturnStmt* code) {
  const Expr* value = code->getRetValue();
  if (!value) return {};
  if (!result_) return ir::make(Op::kReturn, expression(value));
  const VarDecl* in_place = code->getNRVOCandidate();
  return in_place && in_place->isNRVOVariable()
             ? Node{}
             : initialize(result_, definition_->getReturnType(), value);
}

}  // namespace ferry::frontend
