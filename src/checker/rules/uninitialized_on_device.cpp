// uninitialized-on-device: data that was mapped without a copy is read before it is written.
#include "checker/rules/remedies.h"

namespace ferry::rules {
namespace {

std::optional<report::Fix> send_first(const Context& context, const OutdatedRead& read,
                                      ObjectId object) {
  const Clause& clause = read.mark.cause;
  const ObjectState* state = context.trace.find(read.state, object);
  for (const Mark& mark : llvm::reverse(state->marks)) {
    // The host sets the data only after it is mapped, so a copy at that time would be too early.
    if (mark.kind == Mark::Kind::kHostNewer)
      return add_update(context, read.state, object, mark, read.use.site, Side::kDevice);
  }
  Rewriter rewriter = context.rewriter();
  if (clause.item->implicit) {
    rewriter.add_mapping(directive_of(clause), {true, clause.item->to_host}, {clause.item->name});
  } else {
    rewriter.change_item(directive_of(clause), *clause.item, Direction{true, clause.item->to_host});
  }
  return rewriter.finish(read.mark.exceptions.empty() || read.use.side == Side::kHost);
}

}  // namespace

void check_uninitialized_on_device(Context& context) {
  for (const OutdatedRead* read : context.all<OutdatedRead>()) {
    const Mark& mark = read->mark;
    const bool came_back = mark.kind == Mark::Kind::kGarbage;
    if ((mark.kind != Mark::Kind::kUnset && !came_back) ||
        mark.cause.item->action == ir::Action::kPrivate)
      continue;
    const std::string name = context.text(mark.cause);
    auto draft = context.report(
        {mark.cause.item->span, "direction"}, mark.cause,
        came_back ? fmt::format("'{}' is not copied to the device, so the parts that the device "
                                "does not write come back unset",
                                name)
                  : fmt::format(
                        "'{}' is not copied to the device, which reads it before anything sets it",
                        name));
    if (!draft) continue;
    draft->follows_from({mark.cause.item->span, "update"});
    if (mark.missed && mark.missed.item != mark.cause.item) {
      draft->note(mark.missed.item->span,
                  came_back ? "it is copied back here"
                            : "this copies nothing, because the data is present already");
    }
    draft->note(read->use.site, fmt::format("the {} reads '{}' here",
                                            read->use.side == Side::kHost ? "host" : "device",
                                            context.text(read->use.site)));
    draft->fix(send_first(context, *read, mark.inherited_from.value_or(read->use.object)));
  }
}

}  // namespace ferry::rules
