// Lowers code that Flang has not wholly understood, at the cost of only the data that it names.
//
// Flang types each part of an expression that it can. In `y(i) = x(i) * grid%scale`, with `grid` of
// a missing type, the product has no type, and yet `x(i)` is read and `y(i)` is written as ever. A
// statement or clause that was not even parsed costs each variable in its text.
#include <llvm/ADT/STLExtras.h>

#include "checker/frontend/flang/function_builder.h"
#include "checker/frontend/flang/libraries.h"
#include "checker/frontend/flang/patches.h"

namespace ferry::frontend::fortran {
namespace {

using ir::Node;
using ir::Op;
using ir::Reason;
using Kind = Symbol::Kind;
using llvm::StringRef;

std::string key_of(const Symbol& variable) {
  return variable.link_name.empty() ? "%" + variable.name : variable.link_name;
}

bool is_specific(const Symbol& callee) {
  return callee.kind == Kind::kProcedure || callee.kind == Kind::kBinding ||
         callee.kind == Kind::kProcedurePointer;
}

const Symbol* callee_of(const Tree& call) {
  const Tree* component = call[0].find("StructureComponent");
  return component ? (*component)[1].symbol : call[0].symbol;
}

bool is_intrinsic(const Tree& call) {
  return callee_of(call) && callee_of(call)->kind == Kind::kIntrinsic;
}

bool has_only_subscripts(const Call& call) {
  const auto is_subscript = [](const Argument& argument) {
    return argument.value->rank == 0 && argument.value->type.category == Category::kInteger;
  };
  return !is_library(*call.callee) && !call.arguments.empty() &&
         llvm::all_of(call.arguments, is_subscript);
}

bool is_plain_dummy_array(const Symbol& variable) {
  return variable.is_dummy && !variable.bounds.empty() && !variable.type.derived &&
         variable.shape != Symbol::Shape::kDeferred;
}

bool are_passed_alike(const Symbol* left, const Symbol* right) {
  return left && right && left->name == right->name && left->is_value == right->is_value &&
         takes_descriptor(*left) == takes_descriptor(*right);
}

}  // namespace

bool is_missing_array(const Tree& expression) {
  const Tree* call = expression.children.empty() ? nullptr : expression[0].child("Call");
  const Symbol* callee = call ? callee_of(*call) : nullptr;
  return call && (!callee || callee->kind == Kind::kVariable || callee->kind == Kind::kConstant);
}

void UnitBuilder::note_damage(const Tree& code) {
  if (!damage.has_errors && damage.unfollowed.empty() && damage.routines.empty() &&
      !declarations.is_incomplete)
    return;
  if (code.is("Name") && code.symbol && code.symbol->kind == Kind::kProcedure)
    procedures_.emplace(code.text, code.symbol);
  if (code.is("LoopBounds")) counters_.insert(code[0].symbol);
  for (const Tree& part : code.children) note_damage(part);
  if (!code.is("Statement") || code.children.empty()) return;
  const ir::Span statement = source.span(code);
  for (const ir::Span& patch : damage.unfollowed) {
    if (!statement.contains(patch)) continue;
    // The patch is of one name, or else of an attribute that all have.
    const bool is_of_one = llvm::any_of(
        code[0].children, [&](const Tree& entity) { return source.span(entity).contains(patch); });
    for (const Tree& entity : code[0].children) {
      const Symbol* variable = entity.kind.ends_with("Decl") ? entity[0].symbol
                               : entity.is("Name")           ? entity.symbol
                                                             : nullptr;
      if (!variable || (is_of_one && !source.span(entity).contains(patch))) continue;
      const bool is_device = StringRef(source.text(patch, "")).contains_insensitive("device");
      (is_device && is_plain_dummy_array(*variable) ? device_arrays_ : unfollowed_)
          .insert(variable);
      if (entity.is("ComponentDecl") || !variable->link_name.empty())
        declarations.unfollowed.insert(key_of(*variable));
    }
  }
}

void UnitBuilder::link_twins() {
  for (const auto& [name, twin_name] : declarations.device_twins) {
    const Symbol* kept = procedure_named(name);
    const Symbol* twin = procedure_named(twin_name);
    if (kept && twin && declarations.take_device_data.contains(twin_name) &&
        std::ranges::equal(kept->members, twin->members, are_passed_alike))
      declarations.twin_links[kept->link_name] = twin->link_name;
  }
}

// A name that nothing declares may have come from a module or a declaration that was lost.
std::optional<Reason> UnitBuilder::why_not_followed(const Symbol& variable) const {
  if (unfollowed_.contains(&variable) ||
      (!variable.link_name.empty() && declarations.unfollowed.contains(variable.link_name)))
    return Reason::kManaged;
  if (!variable.is_implicit || variable.kind != Kind::kVariable || counters_.contains(&variable))
    return std::nullopt;
  if (damage.lost_names.contains(variable.name)) return Reason::kUnread;
  if (variable.is_dummy) return std::nullopt;
  if (declarations.is_incomplete) return Reason::kUnread;
  const bool is_of_library = declarations.lacks_library &&
                             (damage.has_implicit_none || is_of_absent_library(variable.name));
  return is_of_library ? std::optional(Reason::kManaged) : std::nullopt;
}

bool UnitBuilder::is_untyped(const Tree& expression) const {
  return damage.has_errors && expression.is("Expr") &&
         expression.type.category == Category::kUnknown && !expression.type.is_polymorphic &&
         expression.rank == 0 && !expression.symbol && !expression.constant;
}

std::vector<const Symbol*> UnitBuilder::variables_named_in(const ir::Span& text) const {
  std::set<std::string> names =
      names_in(StringRef(source.text(text.file)).slice(text.begin, text.end));
  std::vector<const Symbol*> found;
  for (const ProgramUnit& scope : llvm::reverse(scopes_)) {
    if (!source.span(*scope.tree).contains(text)) continue;
    for (const auto& [name, variable] : scope.tree->variables) {
      if (names.erase(name) > 0) found.push_back(variable);
    }
  }
  return found;
}

void FunctionBuilder::give_up_on_names(const ir::Span& text) {
  for (const Symbol* variable : unit.variables_named_in(text)) {
    const Place data = place(*variable, text);
    // A subscript or a bound is no data that a directive moves.
    if (variable->intent == Symbol::Intent::kIn && !is_aggregate(*variable)) continue;
    if (data.is_on_device) {
      emit(ir::make(Op::kWrite, data.address, ir::unknown()).with(ir::kPerhaps).at(text));
      continue;
    }
    for (const Node& address : {data.address, data.is_borrowed ? Node{} : data.descriptor}) {
      if (address) emit(ir::make(Op::kEscape, address).because(Reason::kUnread).at(text));
    }
  }
}

void FunctionBuilder::give_up_on_skipped(const ir::Span& code) {
  for (const ir::Span& text : unit.damage.skipped) {
    if (text.file != code.file || text.begin < code.begin || text.begin >= code.end) continue;
    give_up_on_names(text);
    const std::string written = source.text(source.first_word(text), "");
    if (StringRef(written).equals_insensitive("call") ||
        StringRef(written).equals_insensitive("if"))
      emit(ir::make(Op::kCall, Node{}).at(text));
  }
}

bool FunctionBuilder::is_cuda_kernel(const Tree& code) const {
  const ir::Span span = source.span(code);
  if (!code.is("DoConstruct") || !span) return false;
  const StringRef before = StringRef(source.text(span.file)).take_front(span.begin).rtrim();
  return before.substr(before.rfind('\n') + 1).ltrim().starts_with_insensitive("!$cuf");
}

void FunctionBuilder::action_in_part(const Tree& statement) {
  const ir::Span span = statement_span_;
  if (statement.is("ContinueStmt") || statement.is("PauseStmt")) return give_up_on_skipped(span);
  const bool may_jump = statement.kind.ends_with("GotoStmt") || statement.is("IfStmt") ||
                        statement.is("ArithmeticIfStmt");
  if (may_jump) return action(statement);
  const auto give_up = [&] {
    give_up_on_names(span);
    // A binding that has no symbol is one of a missing type.
    const bool is_foreign = statement.is("CallStmt") && statement.find("ProcComponentRef") &&
                            unit.declarations.is_incomplete && unit.damage.lacks_only_libraries;
    if (is_foreign) return;
    if (statement.is("CallStmt")) emit(ir::make(Op::kCall, Node{}).at(span));
    unit.unit.problems.push_back({span, "this statement could not be read"});
  };
  try {
    emit(collect([&] { action(statement); }));
  } catch (const Unsupported&) {
    give_up();
  } catch (const std::out_of_range&) {
    give_up();
  }
}

// Nothing if the expression can be lowered like any other.
std::optional<Node> FunctionBuilder::value_in_part(const Tree& expression) {
  if (const Tree* designator = as_designator(expression)) {
    const Place data = place(*designator);
    if (data.spacing != Place::Spacing::kVague) return std::nullopt;
    emit(ir::make(Op::kRead, data.address, ir::unknown()).with(ir::kPerhaps));
    return ir::unknown();
  }
  const Tree* call = expression[0].child("Call");
  const Tree* binding = call ? (*call)[0].find("StructureComponent") : nullptr;
  // With an array or an object among its arguments, it is a function of a missing type.
  if (binding && is_missing_array(expression) && unit.declarations.is_incomplete &&
      llvm::any_of(call->find_all("Expr"), [](const Tree* argument) {
        return argument->rank > 0 || argument->type.derived;
      }))
    give_up_on_names(source.span(expression));
  if (!call || (!is_missing_array(expression) && !is_intrinsic(*call))) return std::nullopt;
  // An inquiry reads nothing, so what is read is not sure.
  for (const Tree* argument : call->find_all("Expr")) {
    if (!as_designator(*argument) || (argument->rank == 0 && !argument->type.derived)) {
      evaluate(*argument);
    } else {
      emit(ir::make(Op::kRead, data_of(*argument).address, ir::unknown()).with(ir::kPerhaps));
    }
  }
  return ir::unknown();
}

Node FunctionBuilder::call_as_library(const Call& call) {
  Node code = host_only(call.name, call.span).yielding(scalar_of(call.type));
  for (const Argument& argument : call.arguments)
    code.operands.push_back(pass_to_library(*argument.value, nullptr));
  return let(std::move(code));
}

// Such a module cannot use the project's, so it can reach only what it is given.
Node FunctionBuilder::call_into_missing_module(const Call& call) {
  for (const Argument& argument : call.arguments) {
    if (!as_designator(*argument.value) ||
        (argument.value->rank == 0 && !argument.value->type.derived))
      continue;
    emit(ir::make(Op::kEscape, data_of(*argument.value).address)
             .because(Reason::kUnread)
             .at(call.span));
  }
  return call_as_library(call);
}

bool FunctionBuilder::passes_device_data(const Call& call) const {
  const auto lends_addresses = [](const OpenDirective& open) {
    return llvm::any_of(open.directive.items, [](const ir::Item& item) {
      return item.action == ir::Action::kLookUp && !item.implicit;
    });
  };
  const auto is_device_array = [&](const Argument& argument) {
    const Tree* designator = as_designator(*argument.value);
    return designator && unit.is_device_array(*root_of(*designator));
  };
  return !is_in_kernel() && (llvm::any_of(open_directives(), lends_addresses) ||
                             llvm::any_of(call.arguments, is_device_array));
}

// CUDA Fortran chooses the procedure with `device` dummies, which Flang no longer has in the generic.
Node FunctionBuilder::call_device_twin(const Call& call, const Tree* expression) {
  const auto link = unit.declarations.twin_links.find(call.callee->link_name);
  if (link == unit.declarations.twin_links.end() || call.callee->result)
    return call_as_library(call);
  Symbol twin = *call.callee;
  twin.name = unit.declarations.device_twins.at(twin.name);
  twin.link_name = link->second;
  Call redirected = call;
  redirected.callee = &twin;
  return this->call(redirected, expression);
}

// Nothing if the call can be lowered like any other.
std::optional<Node> FunctionBuilder::call_in_part(const Call& call, const Tree* expression) {
  const Symbol& callee = *call.callee;
  const DeviceDeclarations& declarations = unit.declarations;
  if (declarations.device_twins.contains(callee.name) && passes_device_data(call))
    return call_device_twin(call, expression);
  if (!unit.damage.has_errors || callee.kind == Kind::kIntrinsic ||
      callee.kind == Kind::kStatementFunction)
    return std::nullopt;
  // In a kernel, a function that nothing declares is more likely a missing array.
  if (expression && callee.is_implicit && declarations.is_incomplete && is_in_kernel()) {
    for (const Argument& argument : call.arguments) evaluate(*argument.value);
    return ir::load(ir::unknown(ir::Scalar::kAddress).because(Reason::kUnread).at(call.span),
                    scalar_of(call.type))
        .at(call.span);
  }
  // Under `implicit none`, `xstart(1)` can only be an element of an absent library's array.
  if (expression && callee.is_implicit && declarations.lacks_library &&
      !declarations.is_incomplete && unit.damage.has_implicit_none && has_only_subscripts(call)) {
    for (const Argument& argument : call.arguments) evaluate(*argument.value);
    return ir::unknown(scalar_of(call.type));
  }
  if (!callee.has_interface && unit.damage.lacks_only_libraries &&
      unit.damage.foreign.contains(callee.name) && !is_of_absent_library(callee.name))
    return call_into_missing_module(call);
  if (is_specific(callee) && !declarations.replaced.contains("%" + callee.name))
    return std::nullopt;
  if (is_of_absent_library(call.name)) return call_as_library(call);
  // It is not known which procedure of a generic name is meant.
  Node code = ir::make(Op::kCall, Node{}).at(call.span);
  if (call.object) code.operands.push_back(place((*call.object)[0]).address);
  for (const Argument& argument : call.arguments)
    code.operands.push_back(pass_to_library(*argument.value, nullptr));
  return let(std::move(code));
}

}  // namespace ferry::frontend::fortran
