// pointer-overwrite: a copy of a struct carries one side's pointers over those of the other.
#include "checker/rules/remedies.h"

namespace ferry::rules {
namespace {

// Copies only the members that have changed.
std::optional<report::Fix> narrow(const Context& context, const Origin& origin, bool to_host) {
  const Clause& clause = origin.clause;
  const ir::Directive& directive = directive_of(clause);
  const Names names = context.names(*clause.execution);
  std::vector<Data> changed;
  const ObjectState* holder = context.trace.find(clause.execution->before, origin.holder);
  for (const Mark& mark : holder ? holder->marks : std::vector<Mark>()) {
    if (mark.kind != (to_host ? Mark::Kind::kDeviceNewer : Mark::Kind::kHostNewer)) continue;
    const auto member = are_disjoint(mark.region.hull(), origin.slot, context.prover())
                            ? names.data(origin.holder, mark.region)
                            : std::nullopt;
    if (!member) return std::nullopt;
    changed.push_back(*member);
  }
  Rewriter rewriter = context.rewriter();
  const ir::Span& statement = clause.execution->site.step->node->span;
  if (directive.construct != ir::Construct::kUpdate) {
    if (is_structured(clause) && device_uses(context, origin.holder).writes) return std::nullopt;
    for (const Data& member : changed)
      rewriter.insert_before(
          statement, syntax::data_statement(directive.model, ir::Construct::kUpdate, {false, true},
                                            member, directive.is_call));
    rewriter.change_item(directive, *clause.item, Direction{clause.item->to_device, false});
  } else if (directive.is_call) {
    for (const Data& member : changed)
      rewriter.insert_before(statement, syntax::data_statement(directive.model, directive.construct,
                                                               direction_of(clause), member, true));
    rewriter.remove_statement(statement);
  } else if (changed.empty()) {
    rewriter.remove_item(directive, *clause.item);
  } else {
    rewriter.replace_entry(*clause.item, changed);
  }
  return rewriter.finish(false);
}

}  // namespace

void check_pointer_overwrite(Context& context) {
  for (const WrongSide* wrong : context.all<WrongSide>()) {
    const Origin& origin = *wrong->origin;
    if (origin.kind != Origin::Kind::kOverwritten) continue;
    const bool to_host = wrong->use.side == Side::kHost;
    auto draft =
        context.report({origin.clause.item->span, "overwrite"}, origin.clause,
                       fmt::format("this copies all of '{}', so on the {} '{}' gets a {} address",
                                   context.text(origin.clause), to_host ? "host" : "device",
                                   context.text(origin.site), to_host ? "device" : "host"));
    if (!draft) continue;
    draft->note_calls(origin.clause.execution->site);
    const ObjectState* holder = context.trace.find(origin.clause.execution->before, origin.holder);
    for (const Attachment& attachment : holder ? holder->attachments : std::vector<Attachment>()) {
      if (attachment.made_by && attachment.slots == origin.slot)
        draft->note(attachment.made_by.item->span, "the pointer is attached here");
    }
    draft->note(wrong->use.site,
                fmt::format("the {} then follows it here", to_host ? "host" : "device"));
    draft->fix(narrow(context, origin, to_host));
  }
}

}  // namespace ferry::rules
