// missing-deep-copy: the device follows a pointer that was copied to it with its host value.
#include "checker/analysis/memory.h"
#include "checker/rules/remedies.h"

namespace ferry::rules {
namespace {

using ir::Construct;

struct ShallowCopy {
  ObjectId holder = 0;
  ObjectId target = 0;
  Clause clause;  // maps the holder
  const Execution* kernel = nullptr;
};

// The directives that end a dynamic mapping of the holder.
std::vector<Clause> exits_of(const Context& context, const ShallowCopy& copy) {
  std::vector<Clause> exits;
  const auto consider = [&](const Clause& clause) {
    const bool is_new =
        llvm::none_of(exits, [&](const Clause& known) { return known.item == clause.item; });
    if (directive_of(clause).construct == Construct::kExit &&
        time_of(clause) > time_of(copy.clause) && is_new)
      exits.push_back(clause);
  };
  for (const Named* named : context.of<Named>(copy.holder)) consider(named->clause);
  for (const NamedWithoutRange* named : context.of<NamedWithoutRange>(copy.holder))
    consider(named->clause);
  return exits;
}

std::optional<Data> member_section(const Context& context, const ShallowCopy& copy,
                                   const Execution& at, const DeviceUses& uses) {
  const Names names = context.names(at);
  std::optional<Data> guessed;
  for (const std::optional<Region>& region :
       {whole_object(context, at.before, copy.target), uses.hull}) {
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

std::optional<report::Fix> map_on_kernel(const Context& context, const ShallowCopy& copy,
                                         const DeviceUses& uses) {
  const std::optional<Data> data = member_section(context, copy, *copy.kernel, uses);
  if (!data || context.trace.objects[copy.target].is_family) return std::nullopt;
  Rewriter rewriter = context.rewriter();
  rewriter.add_mapping(*copy.kernel->directive, {true, uses.writes || !uses.first}, *data);
  return rewriter.finish(false);
}

// Entering a member that is present already would attach nothing in GCC.
std::optional<report::Fix> attach_member(const Context& context, const ShallowCopy& copy,
                                         const Data& data) {
  Rewriter rewriter = context.rewriter();
  rewriter.insert_after(copy.clause.execution->site.step->node->span,
                        syntax::attachment_call(true, data));
  for (const Clause& exit : exits_of(context, copy)) {
    const ObjectState* target = context.trace.find(exit.execution->before, copy.target);
    if (!target || target->mappings.empty()) continue;
    const std::optional<Data> at_exit = member_section(context, copy, *exit.execution, {});
    if (!at_exit) return std::nullopt;
    rewriter.insert_before(exit.execution->site.step->node->span,
                           syntax::attachment_call(false, *at_exit));
  }
  return rewriter.finish(false);
}

// A component's descriptor is a part of its parent, so no attaching can make up for their order.
std::optional<report::Fix> enter_parent_first(const Context& context, const ShallowCopy& copy,
                                              const Clause& member) {
  const std::optional<Region> region = region_of(context, copy.clause, copy.holder);
  const auto parent =
      region ? context.names(*member.execution).data(copy.holder, *region) : std::nullopt;
  if (!parent || is_structured(member)) return std::nullopt;
  const ir::Directive& entry = directive_of(copy.clause);
  Rewriter rewriter = context.rewriter();
  rewriter.insert_before(
      directive_of(member).span,
      syntax::data_statement(entry.model, entry.construct, direction_of(copy.clause), *parent));
  rewriter.remove_item(entry, *copy.clause.item);
  return rewriter.finish(false);
}

// Maps the member wherever its parent is mapped, or failing that, on the kernel.
std::optional<report::Fix> map_member(const Context& context, const ShallowCopy& copy) {
  const DeviceUses uses = device_uses(context, copy.target, time_of(copy.clause));
  const Direction direction{true, uses.writes || !uses.first};
  Rewriter rewriter = context.rewriter();
  const std::optional<Data> data = member_section(context, copy, *copy.clause.execution, uses);
  const ObjectState* earlier = context.trace.find(copy.clause.execution->before, copy.target);
  if (data && !is_structured(copy.clause) && earlier && !earlier->mappings.empty() &&
      directive_of(copy.clause).model == ir::Model::kOpenAcc) {
    const Clause& member = earlier->mappings.front().created_by;
    return member && member.item->descriptor_size > 0 ? enter_parent_first(context, copy, member)
                                                      : attach_member(context, copy, *data);
  }
  if (data && is_structured(copy.clause)) {
    const auto region =
        copy.clause.item->implicit ? region_of(context, copy.clause, copy.holder) : std::nullopt;
    const auto parent =
        region ? context.names(*copy.clause.execution).data(copy.holder, *region) : std::nullopt;
    rewriter.add_member(directive_of(copy.clause), *copy.clause.item, parent,
                        device_uses(context, copy.holder).writes, direction, *data);
  } else if (data) {
    insert_member(rewriter, copy.clause, {true, false}, *data);
    const ObjectState* target = context.trace.find(copy.kernel->before, copy.target);
    const bool comes_back_itself = target && !target->mappings.empty();
    for (const Clause& exit : exits_of(context, copy)) {
      const std::optional<Data> at_exit = member_section(context, copy, *exit.execution, uses);
      if (!at_exit) return std::nullopt;
      insert_member(rewriter, exit, {false, direction.to_host || comes_back_itself}, *at_exit);
    }
  } else {
    return map_on_kernel(context, copy, uses);
  }
  return rewriter.finish(false);
}

// libferry takes over from the program's own entries and exits of what the holder leads to.
void remove_own_copies(const Context& context, Rewriter& rewriter, const ShallowCopy& copy) {
  std::vector<ObjectId> graph{copy.holder};
  std::map<const ir::Directive*, std::map<const ir::Item*, Clause>> removed;
  if (!is_structured(copy.clause))
    removed[&directive_of(copy.clause)].emplace(copy.clause.item, copy.clause);
  for (const Clause& exit :
       is_structured(copy.clause) ? std::vector<Clause>() : exits_of(context, copy))
    removed[&directive_of(exit)].emplace(exit.item, exit);
  for (std::size_t index = 0; index < graph.size(); ++index) {
    const ObjectState* object = context.trace.find(copy.kernel->before, graph[index]);
    for (const ObjectId next : object ? pointees(object->contents) : std::vector<ObjectId>()) {
      if (!llvm::is_contained(graph, next)) graph.push_back(next);
    }
    for (const Named* named : context.of<Named>(graph[index])) {
      const Clause& clause = named->clause;
      const bool is_dynamic = !is_structured(clause) && clause.item->action != ir::Action::kUpdate;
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
std::optional<report::Fix> call_libferry(const Context& context, ShallowCopy copy) {
  for (int depth = 0; depth < 8; ++depth) {
    const auto outer = mapped_holder(context, copy.kernel->before, copy.holder);
    if (!outer || time_of(outer->second.created_by) > time_of(copy.clause) ||
        !context.trace.find(outer->second.created_by.execution->before, copy.target))
      break;
    copy.holder = outer->first;
    copy.clause = outer->second.created_by;
  }
  Rewriter rewriter = context.rewriter();
  const auto add_call = [&](const Execution& at, Construct construct) {
    const std::optional<Region> whole = whole_object(context, at.before, copy.holder);
    const Names names = context.names(at);
    std::optional<Data> root = whole ? names.data(copy.holder, *whole) : std::nullopt;
    if (!root) root = names.data(copy.holder, {0, 1});
    const auto statements = statements_since(at.site, 0);
    if (!root || statements.empty() || !context.trace.find(at.before, copy.target))
      return rewriter.give_up();
    const std::string line = syntax::deep_copy_call(
        construct, {construct == Construct::kEnter, construct == Construct::kExit}, *root);
    const ir::Span& statement = statements.back()->node->span;
    if (construct == Construct::kExit && is_structured(copy.clause))
      return rewriter.insert_after(statement, line);
    rewriter.insert_before(statement, line);
  };
  add_call(*copy.clause.execution, Construct::kEnter);
  remove_own_copies(context, rewriter, copy);
  if (is_structured(copy.clause)) add_call(*copy.clause.execution, Construct::kExit);
  for (const Clause& exit :
       is_structured(copy.clause) ? std::vector<Clause>() : exits_of(context, copy))
    add_call(*exit.execution, Construct::kExit);
  return rewriter.finish(false);
}

std::optional<report::Fix> deepen(const Context& context, const ShallowCopy& copy) {
  if (!copy.kernel || (copy.clause && copy.clause.item->action == ir::Action::kPrivate))
    return std::nullopt;
  if (!copy.clause) return map_on_kernel(context, copy, device_uses(context, copy.target));
  const ObjectState* target = context.trace.find(copy.kernel->before, copy.target);
  const bool leads_on_to_many =
      target && llvm::any_of(target->contents.spreads, [](const Contents::Spread& spread) {
        return spread.value.points_somewhere();
      });
  const bool is_one_block = copy.clause.item->shape != ir::Shape::kPointer &&
                            !context.trace.objects[copy.target].is_family && !leads_on_to_many;
  std::optional<report::Fix> fix = is_one_block ? map_member(context, copy) : std::nullopt;
  return fix ? fix : call_libferry(context, copy);
}

void report_followed(Context& context, const WrongSide& wrong) {
  const Origin& origin = *wrong.origin;
  const ObjectState* target = context.trace.find(wrong.state, origin.target);
  const bool is_present = target && !target->mappings.empty();
  auto draft =
      context.report(context.absence_of(origin.target, origin.site.span), wrong.use.site,
                     fmt::format("the device follows '{}', which holds a host address: {}",
                                 context.text(origin.site),
                                 is_present ? "its data is on the device, but it was never attached"
                                            : "the data behind it was not copied"));
  if (!draft) return;
  if (origin.clause) {
    draft->follows_from({origin.clause.item->span, "direction"});
    draft->note(Site{origin.clause.item->span, origin.clause.execution->site.step},
                fmt::format("'{}' is {}mapped here, with its pointers as they are on the host",
                            context.text(origin.clause),
                            origin.clause.item->implicit ? "implicitly " : ""));
  }
  if (is_present) draft->note_mapping(target->mappings.front().created_by);
  draft->note_storage(origin.target).note_calls(wrong.use.site);
  draft->fix(deepen(context, {origin.holder, origin.target, origin.clause, wrong.use.kernel}));
}

void report_absent(Context& context, const Absent& absent) {
  const auto holder = mapped_holder(context, absent.clause.execution->before, absent.object);
  if (!holder) return;
  const Clause& parent = holder->second.created_by;
  auto draft = context.report(
      context.absence_of(absent.object, absent.clause.item->span), absent.clause,
      fmt::format("'{}' is not on the device: mapping '{}' does not map what its pointers lead to",
                  absent.clause.item->name, context.text(parent)));
  if (!draft) return;
  draft->blame({absent.clause.item->span, "absent"})
      .note_calls(absent.clause.execution->site)
      .note_mapping(parent)
      .note_storage(absent.object);
  draft->fix(deepen(context, {holder->first, absent.object, parent, absent.clause.execution}));
}

}  // namespace

void check_missing_deep_copy(Context& context) {
  for (const WrongSide* wrong : context.all<WrongSide>()) {
    if (wrong->origin->kind == Origin::Kind::kUnattached && !clause_without_range(*wrong))
      report_followed(context, *wrong);
  }
  for (const Absent* absent : context.all<Absent>()) {
    if (!absent->named_without_range && absent->clause.item->must_be_present)
      report_absent(context, *absent);
  }
}

}  // namespace ferry::rules
