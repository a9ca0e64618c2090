#include "checker/fixes/deep_clauses.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace ferry::fixes {
namespace {

using ir::Construct;
using llvm::StringRef;

// The front end gives such a clause the shape of libferry's calls.
bool is_deep(const ir::Item& item) {
  return item.shape == ir::Shape::kGraph;
}

auto deep_items(const ir::Directive& directive) {
  return llvm::make_filter_range(directive.items, is_deep);
}

bool has_body(const ir::Directive& directive) {
  return directive.construct == Construct::kRegion || directive.construct == Construct::kKernel;
}

ir::Id element_type(const ir::Unit& unit, ir::Id type) {
  const ir::Type& described = unit.types.at(type);
  return described.kind == ir::Type::Kind::kArray ? element_type(unit, described.element) : type;
}

// The start of an `if` statement that does what the directive's `if` clause does, if it has one.
std::string guard(StringRef directive) {
  llvm::SmallVector<StringRef> found;
  if (!llvm::Regex("[[:space:],)]if[[:space:]]*\\(").match(directive, &found)) return {};
  const StringRef rest = directive.substr(found.front().end() - directive.data());
  int depth = 1;
  const StringRef condition = rest.take_while([&](char next) {
    depth += next == '(' ? 1 : next == ')' ? -1 : 0;
    return depth > 0;
  });
  return fmt::format("if ({}) ", condition.str());
}

}  // namespace

report::Direction direction_of(const ir::Abandoned::Entry& entry) {
  const bool is_both = llvm::is_contained({"copy", "update", "include"}, entry.clause);
  return {is_both || entry.clause == "copyin", is_both || entry.clause == "copyout"};
}

DeepClauses::DeepClauses(const std::vector<ir::Unit>& units, const report::Sources& sources)
    : sources_(sources) {
  for (const ir::Unit& unit : units) {
    if (unit.abandoned.empty()) continue;
    for (const ir::Function& function : unit.functions)
      collect(unit, function, function.body, false);
    for (const ir::Invocation& invocation : unit.invocations)
      invocations_.emplace(invocation.span, invocation.name);
  }
}

void DeepClauses::collect(const ir::Unit& unit, const ir::Function& function, const ir::Node& node,
                          bool is_in_block) {
  if (node.op == ir::Op::kStatement) is_in_block = node.has(ir::kInBlock);
  for (const ir::Node& operand : node.operands) collect(unit, function, operand, is_in_block);
  if (node.op != ir::Op::kDirective) return;
  const ir::Directive& directive = function.directives[node.value];
  const bool is_known =
      llvm::any_of(uses_, [&](const Use& use) { return use.directive->span == directive.span; });
  if (!directive.is_call && !directive.span.in_macro && !deep_items(directive).empty() && !is_known)
    uses_.push_back({&unit, &directive, is_in_block});
}

// The entries of the shape or policy that is named after the item, or after its clause's keyword.
std::vector<const ir::Abandoned::Entry*> DeepClauses::invoked(const Use& use,
                                                              const ir::Item& item) const {
  std::vector<const ir::Abandoned::Entry*> entries;
  for (const ir::Span& before : {item.span, item.keyword}) {
    const auto next = invocations_.lower_bound({before.file, before.end});
    if (next == invocations_.end() || !item.clause.contains(next->first)) continue;
    if (!StringRef(sources_.text({before.file, before.end, next->first.begin})).trim().empty())
      continue;
    for (const ir::Abandoned& directive : use.unit->abandoned) {
      if (directive.name == next->second && directive.type == element_type(*use.unit, item.type))
        llvm::append_range(entries, llvm::make_pointer_range(directive.entries));
    }
  }
  return entries;
}

bool DeepClauses::always_name_policy(ir::Id type) const {
  return llvm::all_of(uses_, [&](const Use& use) {
    return llvm::all_of(deep_items(*use.directive), [&](const ir::Item& item) {
      const bool moves = item.to_device || item.to_host;
      return !moves || element_type(*use.unit, item.type) != type || !invoked(use, item).empty();
    });
  });
}

std::string DeepClauses::call(const Use& use, const ir::Item& item, Construct construct) const {
  report::Direction direction{item.to_device, item.to_host};
  std::vector<std::string> members;
  for (const ir::Abandoned::Entry* entry : invoked(use, item)) {
    if (entry->clause == "exclude" || entry->member.empty()) continue;
    members.push_back(entry->member);
    if (construct == Construct::kUpdate || entry->clause == "include") continue;
    direction.to_device |= direction_of(*entry).to_device;
    direction.to_host |= direction_of(*entry).to_host;
  }
  const bool is_address = item.subscript || item.name == "this" ||
                          use.unit->types.at(item.type).kind == ir::Type::Kind::kArray;
  std::string arguments = is_address ? item.name : "&" + item.name;
  const char* name = direction.to_device ? "copyin" : "create";
  if (construct == Construct::kExit) name = direction.to_host ? "copyout" : "delete";
  if (construct == Construct::kUpdate) {
    name = direction.to_host ? "update_host" : "update_device";
    if (!members.empty()) arguments += fmt::format(", \"{}\"", fmt::join(members, ","));
  }
  return fmt::format("{}ferry_{}({});", guard(sources_.text(use.directive->span)), name, arguments);
}

bool DeepClauses::is_within_same_copy(const Use& use, const ir::Item& item) const {
  return llvm::any_of(uses_, [&](const Use& outer) {
    return &outer != &use && outer.directive->extent.contains(use.directive->extent) &&
           llvm::any_of(deep_items(*outer.directive),
                        [&](const ir::Item& other) { return other.name == item.name; });
  });
}

// The clauses stay, and find their data present.
void DeepClauses::surround(const Use& use, report::Rewriter& rewriter) const {
  const ir::Span& statement = use.directive->extent;
  std::vector<const ir::Item*> items;
  for (const ir::Item& item : deep_items(*use.directive)) {
    if (!is_within_same_copy(use, item)) items.push_back(&item);
  }
  const bool is_declaration = statement == use.directive->span;
  if (items.empty() || is_declaration) return;
  if (!use.is_in_block) rewriter.insert_before(statement, "{");
  for (const ir::Item* item : items)
    rewriter.insert_before(statement, call(use, *item, Construct::kEnter));
  for (const ir::Item* item : llvm::reverse(items))
    rewriter.insert_after(statement, call(use, *item, Construct::kExit));
  if (!use.is_in_block) rewriter.insert_after(statement, "}");
}

void DeepClauses::replace(const Use& use, report::Rewriter& rewriter,
                          std::vector<report::Edit>& edits) const {
  const ir::Directive& directive = *use.directive;
  for (const ir::Item& item : deep_items(directive))
    rewriter.insert_before(directive.span, call(use, item, directive.construct));
  if (llvm::all_of(directive.items, is_deep)) return rewriter.remove_statement(directive.span);
  for (const ir::Item& item : deep_items(directive)) {
    std::vector<std::string_view> kept;
    for (const ir::Item& other : directive.items) {
      if (other.clause == item.clause && !is_deep(other)) kept.push_back(sources_.text(other.span));
    }
    report::Edit edit{item.clause};
    if (!kept.empty())
      edit.text = fmt::format("{}({})", sources_.text(item.keyword), fmt::join(kept, ", "));
    if (!llvm::is_contained(edits, edit)) edits.push_back(std::move(edit));
  }
}

std::vector<report::Edit> DeepClauses::rewrite(report::Rewriter& rewriter) const {
  std::vector<report::Edit> edits;
  std::vector<ir::Span> replaced;
  for (const Use& use : uses_) {
    if (has_body(*use.directive)) {
      surround(use, rewriter);
      continue;
    }
    replace(use, rewriter, edits);
    for (const ir::Item& item : deep_items(*use.directive)) replaced.push_back(item.clause);
  }
  for (const auto& [span, name] : invocations_) {
    const ir::Span& invocation = span;
    if (llvm::none_of(replaced,
                      [&](const ir::Span& clause) { return clause.contains(invocation); }))
      edits.push_back({span, ""});
  }
  return edits;
}

}  // namespace ferry::fixes
