// Fixes that bring what a pointer member leads to along with its struct.
#include "checker/analysis/memory/memory.h"
#include "checker/fixes/fixes.h"

namespace ferry::fixes {
namespace {

using ir::Construct;

// The directives that end a dynamic mapping of the holder.
std::vector<Clause> exits_of(const Evidence& evidence, const ShallowCopy& copy) {
  std::vector<Clause> exits;
  const auto consider = [&](const Clause& clause) {
    const bool is_new =
        llvm::none_of(exits, [&](const Clause& known) { return known.item == clause.item; });
    if (directive_of(clause).construct == Construct::kExit &&
        time_of(clause) > time_of(copy.clause) && is_new)
      exits.push_back(clause);
  };
  for (const Named* named : evidence.of<Named>(copy.holder)) consider(named->clause);
  for (const NamedWithoutRange* named : evidence.of<NamedWithoutRange>(copy.holder))
    consider(named->clause);
  return exits;
}

std::optional<Data> member_section(const Evidence& evidence, const ShallowCopy& copy,
                                   const Execution& at, const DeviceUses& uses) {
  const Names names = evidence.names(at);
  std::optional<Data> guessed;
  for (const std::optional<Region>& region :
       {whole_object(evidence, at.before, copy.target), uses.hull}) {
    const auto data = region ? names.data_through(copy.holder, copy.target, *region) : std::nullopt;
    if (!data || data->is_call) continue;
    if (!data->is_guess) return data;
    guessed = data;
  }
  return guessed;
}

void insert_member(Rewriter& rewriter, const Clause& beside, Direction direction,
                   const Data& data) {
  const ir::Directive& directive = directive_of(beside);
  const ir::Span& statement = beside.execution->site.step->node->span;
  const std::string line = syntax::data_statement(directive.model, directive.construct, direction,
                                                  data, directive.is_call);
  if (directive.construct == Construct::kEnter) {
    rewriter.insert_after(statement, line);
    if (directive.is_call) rewriter.insert_after(statement, syntax::attachment_call(true, data));
    return;
  }
  if (directive.is_call) rewriter.insert_before(statement, syntax::attachment_call(false, data));
  rewriter.insert_before(statement, line);
}

std::optional<report::Fix> map_member_on_kernel(const Evidence& evidence, const ShallowCopy& copy,
                                                const DeviceUses& uses) {
  const std::optional<Data> data = member_section(evidence, copy, *copy.kernel, uses);
  if (!data || evidence.trace.objects[copy.target].is_family) return std::nullopt;
  Rewriter rewriter = evidence.rewriter();
  rewriter.add_mapping(*copy.kernel->directive, {true, uses.writes || !uses.first}, *data);
  return rewriter.finish(false);
}

// Entering a member that is present already would attach nothing in GCC.
std::optional<report::Fix> attach_member(const Evidence& evidence, const ShallowCopy& copy,
                                         const Data& data) {
  Rewriter rewriter = evidence.rewriter();
  rewriter.insert_after(copy.clause.execution->site.step->node->span,
                        syntax::attachment_call(true, data));
  for (const Clause& exit : exits_of(evidence, copy)) {
    const ObjectState* target = evidence.trace.find(exit.execution->before, copy.target);
    if (!target || target->mappings.empty()) continue;
    const std::optional<Data> at_exit = member_section(evidence, copy, *exit.execution, {});
    if (!at_exit) return std::nullopt;
    rewriter.insert_before(exit.execution->site.step->node->span,
                           syntax::attachment_call(false, *at_exit));
  }
  return rewriter.finish(false);
}

// A component's descriptor is a part of its parent, so no attaching can make up for their order.
std::optional<report::Fix> enter_parent_first(const Evidence& evidence, const ShallowCopy& copy,
                                              const Clause& member) {
  const std::optional<Region> region = region_of(evidence, copy.clause, copy.holder);
  const auto parent =
      region ? evidence.names(*member.execution).data(copy.holder, *region) : std::nullopt;
  if (!parent || is_structured(member)) return std::nullopt;
  const ir::Directive& entry = directive_of(copy.clause);
  Rewriter rewriter = evidence.rewriter();
  rewriter.insert_before(
      directive_of(member).span,
      syntax::data_statement(entry.model, entry.construct, direction_of(copy.clause), *parent));
  rewriter.remove_item(entry, *copy.clause.item);
  return rewriter.finish(false);
}

// Maps the member wherever its parent is mapped, or failing that, on the kernel.
std::optional<report::Fix> map_member(const Evidence& evidence, const ShallowCopy& copy) {
  const DeviceUses uses = device_uses(evidence, copy.target, time_of(copy.clause));
  const Direction direction{true, uses.writes || !uses.first};
  Rewriter rewriter = evidence.rewriter();
  const std::optional<Data> data = member_section(evidence, copy, *copy.clause.execution, uses);
  const ObjectState* earlier = evidence.trace.find(copy.clause.execution->before, copy.target);
  if (data && !is_structured(copy.clause) && earlier && !earlier->mappings.empty() &&
      directive_of(copy.clause).model == ir::Model::kOpenAcc) {
    const Clause& member = earlier->mappings.front().created_by;
    return member && member.item->descriptor_size > 0 ? enter_parent_first(evidence, copy, member)
                                                      : attach_member(evidence, copy, *data);
  }
  if (data && is_structured(copy.clause)) {
    const auto region =
        copy.clause.item->implicit ? region_of(evidence, copy.clause, copy.holder) : std::nullopt;
    const auto parent =
        region ? evidence.names(*copy.clause.execution).data(copy.holder, *region) : std::nullopt;
    rewriter.add_member(directive_of(copy.clause), *copy.clause.item, parent,
                        device_uses(evidence, copy.holder).writes, direction, *data);
  } else if (data) {
    insert_member(rewriter, copy.clause, {true, false}, *data);
    const ObjectState* target = evidence.trace.find(copy.kernel->before, copy.target);
    const bool comes_back_itself = target && !target->mappings.empty();
    for (const Clause& exit : exits_of(evidence, copy)) {
      const std::optional<Data> at_exit = member_section(evidence, copy, *exit.execution, uses);
      if (!at_exit) return std::nullopt;
      insert_member(rewriter, exit, {false, direction.to_host || comes_back_itself}, *at_exit);
    }
  } else {
    return map_member_on_kernel(evidence, copy, uses);
  }
  return rewriter.finish(false);
}

// libferry takes over from the program's own entries and exits of what the holder leads to.
void remove_own_copies(const Evidence& evidence, Rewriter& rewriter, const ShallowCopy& copy) {
  std::vector<ObjectId> graph{copy.holder};
  std::map<const ir::Directive*, std::map<const ir::Item*, Clause>> removed;
  if (!is_structured(copy.clause))
    removed[&directive_of(copy.clause)].emplace(copy.clause.item, copy.clause);
  for (const Clause& exit :
       is_structured(copy.clause) ? std::vector<Clause>() : exits_of(evidence, copy))
    removed[&directive_of(exit)].emplace(exit.item, exit);
  for (std::size_t index = 0; index < graph.size(); ++index) {
    const ObjectState* object = evidence.trace.find(copy.kernel->before, graph[index]);
    for (const ObjectId next : object ? pointees(object->contents) : std::vector<ObjectId>()) {
      if (!llvm::is_contained(graph, next)) graph.push_back(next);
    }
    for (const Named* named : evidence.of<Named>(graph[index])) {
      const Clause& clause = named->clause;
      const bool is_dynamic = !is_structured(clause) &&
                              clause.item->action != ir::Action::kUpdate &&
                              clause.item->shape != ir::Shape::kGraph;
      if (is_dynamic && time_of(clause) >= time_of(copy.clause))
        removed[&directive_of(clause)].emplace(clause.item, clause);
    }
  }
  for (const auto& [directive, clauses] : removed) {
    if (clauses.size() == directive->items.size()) {
      rewriter.remove_statement(clauses.begin()->second.execution->site.step->node->span);
      continue;
    }
    for (const auto& [item, clause] : clauses) rewriter.remove_item(*directive, *item);
  }
}

// Puts libferry's calls around the parent's mapping, whose clauses then find everything present.
std::optional<report::Fix> call_libferry(const Evidence& evidence, ShallowCopy copy) {
  for (int depth = 0; depth < 8; ++depth) {
    const auto outer = mapped_holder(evidence, copy.kernel->before, copy.holder);
    if (!outer || time_of(outer->second.created_by) > time_of(copy.clause) ||
        !evidence.trace.find(outer->second.created_by.execution->before, copy.target))
      break;
    copy.holder = outer->first;
    copy.clause = outer->second.created_by;
  }
  Rewriter rewriter = evidence.rewriter();
  const auto add_call = [&](const Execution& at, Construct construct) {
    const std::optional<Region> whole = whole_object(evidence, at.before, copy.holder);
    const Names names = evidence.names(at);
    std::optional<Data> root = whole ? names.data(copy.holder, *whole) : std::nullopt;
    if (!root) root = names.data(copy.holder, {0, 1});
    const auto statements = statements_since(at.site, 0);
    if (!root || statements.empty() || !evidence.trace.find(at.before, copy.target))
      return rewriter.give_up();
    const std::string line = syntax::deep_copy_call(
        construct, {construct == Construct::kEnter, construct == Construct::kExit}, *root);
    const ir::Span& statement = statements.back()->node->span;
    if (construct == Construct::kExit && is_structured(copy.clause))
      return rewriter.insert_after(statement, line);
    rewriter.insert_before(statement, line);
  };
  add_call(*copy.clause.execution, Construct::kEnter);
  remove_own_copies(evidence, rewriter, copy);
  if (is_structured(copy.clause)) add_call(*copy.clause.execution, Construct::kExit);
  for (const Clause& exit :
       is_structured(copy.clause) ? std::vector<Clause>() : exits_of(evidence, copy))
    add_call(*exit.execution, Construct::kExit);
  return rewriter.finish(false);
}

}  // namespace

std::optional<report::Fix> deepen(const Evidence& evidence, const ShallowCopy& copy) {
  if (!copy.kernel || (copy.clause && copy.clause.item->action == ir::Action::kPrivate))
    return std::nullopt;
  if (!copy.clause) return map_member_on_kernel(evidence, copy, device_uses(evidence, copy.target));
  const ObjectState* target = evidence.trace.find(copy.kernel->before, copy.target);
  const bool leads_on_to_many =
      target && llvm::any_of(target->contents.spreads, [](const Contents::Spread& spread) {
        return spread.value.points_somewhere();
      });
  const bool is_one_block = copy.clause.item->shape != ir::Shape::kPointer &&
                            !evidence.trace.objects[copy.target].is_family && !leads_on_to_many;
  std::optional<report::Fix> fix = is_one_block ? map_member(evidence, copy) : std::nullopt;
  return fix ? fix : call_libferry(evidence, copy);
}

}  // namespace ferry::fixes
