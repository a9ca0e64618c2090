// Lowers Fortran's block constructs.
#include <llvm/ADT/STLExtras.h>

#include "checker/frontend/flang/directives.h"
#include "checker/frontend/flang/strings.h"
#include "checker/frontend/flang/type_guards.h"

namespace ferry::frontend::fortran {
namespace {

using ir::Node;
using ir::Op;

Node at_most(Node left, Node right) {
  return ir::make(Op::kNot, ir::make(Op::kLess, std::move(right), std::move(left)));
}

// Each condition guards its arm, and the first that holds is taken. An absent one always holds.
Node first_that_holds(std::vector<std::pair<Node, Node>> arms) {
  std::ranges::stable_partition(arms, [](const auto& arm) { return static_cast<bool>(arm.first); });
  Node rest;
  for (auto& [test, body] : llvm::reverse(arms))
    rest = test ? ir::make(Op::kIf, std::move(test), std::move(body), std::move(rest))
                : std::move(body);
  return rest;
}

const Symbol* find_associate_name(const Tree& tree, std::string_view name) {
  if (tree.is("Name") && tree.text == name && tree.symbol &&
      tree.symbol->kind == Symbol::Kind::kAssociate)
    return tree.symbol;
  for (const Tree& child : tree.children) {
    if (const Symbol* found = find_associate_name(child, name)) return found;
  }
  return nullptr;
}

void find_block_variables(const Tree& tree, std::vector<const Symbol*>& found) {
  if (tree.is("Name") && tree.symbol && tree.symbol->is_in_block &&
      tree.symbol->kind == Symbol::Kind::kVariable)
    found.push_back(tree.symbol);
  for (const Tree& child : tree.children) find_block_variables(child, found);
}

}  // namespace

// A label on the statement that ends the construct belongs to the end of its block.
Node ControlFlow::block(const Tree& owner) {
  const Tree* body = owner.child("ExecutionPart") ? owner.child("ExecutionPart") : &owner;
  std::vector<const Tree*> parts{body->child("Block")};
  const Tree& end = owner.children.back();
  if (end.is("Statement") && end.constant && !owner.is("IfConstruct")) parts.push_back(&end);
  return statements(parts);
}

void ControlFlow::executable_construct(const Tree& code) {
  if (code.is("WhereConstruct")) return builder_.masked(code);
  if (code.children.empty() || !code.children.back().is("Statement"))
    throw Unsupported{builder_.source.span(code), "uses a kind of statement that is not followed"};
  const Tree& end = code.children.back();
  const Tree* name = end.find("Name");
  constructs_.push_back(
      {name ? name->text : "", ++last_label_, code.is("DoConstruct") ? ++last_label_ : 0});
  const bool ends_at_label = end.constant && (code.is("IfConstruct") || !code.child("Block"));
  if (ends_at_label)
    labels_ahead_[*end.constant] = {constructs_.back().exit_label, constructs_.size()};
  if (code.is("DoConstruct")) {
    do_construct(code);
  } else if (code.is("IfConstruct")) {
    if_construct(code);
  } else if (code.is("CaseConstruct")) {
    case_construct(code);
  } else if (code.is("SelectTypeConstruct") || code.is("SelectRankConstruct")) {
    select_construct(code);
  } else if (code.is("ForallConstruct")) {
    const Tree& header = *code[0].find("ConcurrentHeader");
    const auto body =
        llvm::to_vector(llvm::make_pointer_range(llvm::drop_end(llvm::drop_begin(code.children))));
    builder_.concurrent(header.all("ConcurrentControl"), header, [&] { return statements(body); });
  } else {
    block_construct(code);
  }
  if (ends_at_label) labels_ahead_.erase(*end.constant);
  builder_.emit(landing(constructs_.back().exit_label));
  constructs_.pop_back();
}

void ControlFlow::if_construct(const Tree& code) {
  std::vector<std::pair<Node, Node>> arms;
  const auto add_arm = [&](const Tree& arm) {
    const Tree* test = arm[0].find("Expr");
    Node guard = test ? builder_.condition(*test) : Node{};
    arms.emplace_back(std::move(guard), block(arm));
  };
  add_arm(code);
  for (const Tree& arm : code.children) {
    if (arm.kind.starts_with("IfConstruct::")) add_arm(arm);
  }
  builder_.emit(first_that_holds(std::move(arms)));
}

void ControlFlow::case_construct(const Tree& code) {
  const auto number = [&](const Tree& expression) {
    return is_string(expression) ? text_number(builder_, expression) : builder_.value(expression);
  };
  const Node chosen = builder_.let(number(*code[0].find("Expr")));
  std::vector<std::pair<Node, Node>> arms;
  for (const Tree* arm : code.all("CaseConstruct::Case")) {
    Node matches;
    for (const Tree& range : (*arm)[0][0].children) {
      Node test;
      if (range.is("Expr")) test = ir::make(Op::kEqual, chosen, number(range));
      if (range.is("CaseValueRange::Range")) {
        test = ir::make(
            Op::kAnd,
            range[0].is("Expr") ? at_most(builder_.condition(range[0]), chosen) : ir::constant(1),
            range[1].is("Expr") ? at_most(chosen, builder_.condition(range[1])) : ir::constant(1));
      }
      if (test)
        matches =
            matches ? ir::make(Op::kOr, std::move(matches), std::move(test)) : std::move(test);
    }
    arms.emplace_back(std::move(matches), block(*arm));
  }
  builder_.emit(first_that_holds(std::move(arms)));
}

// Each arm has a symbol of its own for the selector.
void ControlFlow::select_construct(const Tree& code) {
  const Tree& heading = code[0][0];
  Place selector = builder_.data_of(heading.children.back());
  selector.address = builder_.let(selector.address);
  const std::vector<const Tree*> names = heading.all("Name");
  const bool is_renamed = names.size() > (constructs_.back().name.empty() ? 0 : 1);
  const std::string name =
      is_renamed ? names.back()->text : heading.children.back().find("Name")->text;
  if (code.is("SelectRankConstruct")) builder_.emit(ir::make(Op::kEscape, selector.address));
  const auto written_arms = llvm::drop_end(llvm::drop_begin(code.children));
  std::vector<const Tree*> ordered;
  for (const Tree& arm : written_arms) ordered.push_back(&arm);
  std::ranges::stable_sort(ordered, std::greater(),
                           [&](const Tree* arm) { return precedence_of(builder_, (*arm)[0]); });
  std::vector<std::pair<Node, Node>> arms;
  for (const Tree& arm : llvm::make_pointee_range(ordered)) {
    const Symbol* own = find_associate_name(arm, name);
    Node test = test_of_guard(builder_, arm[0], selector);
    arms.emplace_back(std::move(test), builder_.scoped(builder_.source.span(arm), arm[0], [&] {
      if (own && code.is("SelectTypeConstruct")) builder_.name_selector(*own, selector, false);
      return block(arm);
    }));
  }
  builder_.emit(first_that_holds(std::move(arms)));
}

void ControlFlow::block_construct(const Tree& code) {
  if (!code.child("Block"))
    throw Unsupported{builder_.source.span(code), "uses a kind of statement that is not followed"};
  const Tree* specifications =
      code.is("BlockConstruct") ? code[1].child("SpecificationPart") : &code[0];
  builder_.emit(builder_.scoped(builder_.source.span(code), *specifications, [&] {
    for (const Tree* association : code[0][0].all("Association")) {
      const Tree& selector = (*association)[1];
      if (const Symbol* name = (*association)[0].symbol)
        builder_.name_selector(*name, builder_.data_of(selector),
                               as_designator(selector) != nullptr);
    }
    std::vector<const Symbol*> variables;
    if (code.is("BlockConstruct")) find_block_variables(*specifications, variables);
    for (const Symbol* variable : variables) builder_.binding_of(*variable);
    return with_declare_directives(builder_, *specifications, [&] { return block(code); });
  }));
}

void ControlFlow::do_construct(const Tree& code) {
  const std::size_t own = constructs_.size() - 1;
  const auto body = [&] {
    Node pass = block(code);
    if (constructs_[own].is_cycled) pass.operands.push_back(landing(constructs_[own].cycle_label));
    return pass;
  };
  const Tree& heading = code[0][0];
  if (const Tree* control = heading.child("LoopControl::Concurrent")) {
    const auto lower = [&] {
      builder_.concurrent((*control)[0].all("ConcurrentControl"), (*control)[0], body);
    };
    return builder_.emit(lower_concurrent(builder_, *control, code, lower));
  }
  if (const Tree* bounds = heading.child("LoopBounds")) {
    const Place counter = builder_.place((*bounds)[0]);
    builder_.count(
        ir::load(counter.address, scalar_of(counter.type), counter.type.size).at(counter.span),
        *bounds, body);
  } else {
    Node test =
        heading.child("Expr") ? builder_.condition(*heading.child("Expr")) : ir::constant(1);
    builder_.emit(ir::loop(std::move(test), body(), {}));
  }
  if (constructs_[own].leaves_early) builder_.last_emitted().flags |= ir::kLeavesEarly;
}

}  // namespace ferry::frontend::fortran
