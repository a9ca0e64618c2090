// stale-on-host: the host's copy is used after the device has written the data.
#include "checker/rules/remedies.h"

namespace ferry::rules {
namespace {

// Only mapping a sum would trade its loss for a race. A flag, though, needs no reduction.
std::optional<report::Fix> share_among_iterations(const Context& context, const Mark& mark) {
  const std::string& name = mark.missed.item->name;
  const ir::Directive& kernel = directive_of(mark.missed);
  const ir::Directive& loop = *mark.parallel_loop->directive;
  Rewriter rewriter = context.rewriter();
  const bool is_reduced = rewriter.add_reduction(loop, name, mark.site.span);
  if (!is_reduced || loop.span != kernel.span) rewriter.add_mapping(kernel, {true, true}, {name});
  return rewriter.finish(false);
}

// Makes the clause that drops the device's copy bring it back.
std::optional<report::Fix> copy_back(const Context& context, const Mark& mark, ObjectId object) {
  const Clause& clause = mark.missed;
  const ir::Item& item = *clause.item;
  Rewriter rewriter = context.rewriter();
  if (item.action == ir::Action::kUpdate) return std::nullopt;
  if (item.implicit && item.action == ir::Action::kPrivate && mark.parallel_loop)
    return share_among_iterations(context, mark);
  if (item.implicit) {
    rewriter.add_mapping(directive_of(clause), {true, true}, {item.name});
    return rewriter.finish(item.action == ir::Action::kPrivate);
  }
  const std::optional<Region> named = region_of(context, clause, object);
  const bool writes_all = named && mark.region.is_exact() && mark.guards.empty() &&
                          covers(mark.region, *named, context.prover());
  rewriter.change_item(directive_of(clause), item,
                       Direction{is_structured(clause) && (item.to_device || !writes_all), true});
  // A program may mean to keep its old values.
  return rewriter.finish(false);
}

std::string why_not_copied(const Context& context, const Mark& mark) {
  const ir::Item& item = *mark.missed.item;
  if (item.action == ir::Action::kPrivate)
    return fmt::format("'{}' is in no data clause, so this kernel writes a private copy of it",
                       item.name);
  if (item.action == ir::Action::kUpdate)
    return "this overwrites the device's values with the host's";
  if (item.to_host && mark.kind == Mark::Kind::kDeviceNewer)
    return "this copies nothing back, because the data stays mapped";
  return fmt::format("this does not copy {}'{}' back",
                     item.to_host ? "the rest of the data beside " : "", context.text(mark.missed));
}

}  // namespace

void check_stale_on_host(Context& context) {
  for (const OutdatedRead* read : context.all<OutdatedRead>()) {
    const Mark& mark = read->mark;
    const bool is_gone = mark.kind == Mark::Kind::kDiscarded && mark.missed;
    if ((mark.kind != Mark::Kind::kDeviceNewer && mark.kind != Mark::Kind::kDiscarded) ||
        is_never_released(context, *read))
      continue;
    const ObjectId object = mark.inherited_from.value_or(read->use.object);
    const std::string what = context.text(read->use, read->state);
    const Cause cause = is_gone
                            ? Cause{mark.missed.item->span, "direction " + mark.missed.item->name}
                            : Cause{context.user_span(mark.site), "stale"};
    auto draft = context.report(
        cause, read->use.site,
        read->use.side == Side::kHost
            ? fmt::format(
                  "the host reads an old value of '{}': the device's result was not copied back",
                  what)
            : fmt::format(
                  "'{}' comes from the host, which never got the result of an earlier kernel",
                  what));
    if (!draft) continue;
    draft->follows_from(context.absence_of(object, {}));
    draft->note_calls(read->use.site)
        .note(mark.site, fmt::format("the device writes '{}' here", context.text(mark.site)));
    if (mark.missed) draft->note(mark.missed.item->span, why_not_copied(context, mark));
    if (read->mapping && !is_gone) draft->note_mapping(read->mapping->created_by);
    std::optional<report::Fix> fix =
        widen_short_transfer(context, *draft, object, mark, read->use, Side::kHost);
    if (!fix)
      fix = is_gone ? copy_back(context, mark, object)
                    : add_update(context, read->state, object, mark, read->use.site, Side::kHost);
    draft->fix(std::move(fix));
  }
}

}  // namespace ferry::rules
