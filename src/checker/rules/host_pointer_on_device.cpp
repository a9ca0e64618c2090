// host-pointer-on-device: a kernel follows a pointer whose data is in no clause and not present.
#include "checker/rules/remedies.h"

namespace ferry::rules {
namespace {

// For data that has no name where the kernel is, as when a closure holds the pointer.
std::optional<report::Fix> map_further_out(const Context& context, const Execution& kernel,
                                           ObjectId object, const Region& region,
                                           Direction direction) {
  const auto statements = statements_since(kernel.site, context.trace.objects[object].made_at.time);
  for (const Step* step : llvm::reverse(statements)) {
    const std::optional<Data> data = context.names(kernel.before, step).data(object, region);
    if (!data || data->is_call) continue;
    Rewriter rewriter = context.rewriter();
    rewriter.enclose(step->node->span, kernel.directive->model, direction, *data);
    return rewriter.finish(false);
  }
  return std::nullopt;
}

std::optional<report::Fix> map_on_kernel(const Context& context, const WrongSide& wrong) {
  const Origin& origin = *wrong.origin;
  const Execution& kernel = *wrong.use.kernel;
  Rewriter rewriter = context.rewriter();
  if (origin.kind == Origin::Kind::kTrusted ||
      (origin.clause && origin.clause.execution != &kernel)) {
    rewriter.remove_item(directive_of(origin.clause), *origin.clause.item);
    if (wrong.is_present || origin.clause.execution != &kernel) return rewriter.finish(false);
  }
  const DeviceUses uses =
      device_uses(context, origin.target, kernel.site.time, end_of(context, kernel));
  const Names names = context.names(kernel);
  std::optional<Data> data = uses.hull ? names.data(origin.target, *uses.hull) : std::nullopt;
  Direction direction = uses.needed();
  const std::optional<Region> whole = whole_object(context, kernel.before, origin.target);
  const bool reaches_members = uses.hull && data && data->is_whole();
  if (const auto all = whole && (!data || data->is_guess || reaches_members)
                           ? names.data(origin.target, *whole)
                           : std::nullopt) {
    data = all;
    direction.to_device = true;
  }
  if (!data || data->is_call)
    return whole ? map_further_out(context, kernel, origin.target, *whole, {true, uses.writes})
                 : std::nullopt;
  rewriter.add_mapping(*kernel.directive, direction, *data);
  // The data may belong in a region further out.
  return rewriter.finish(false);
}

}  // namespace

void check_host_pointer_on_device(Context& context) {
  for (const WrongSide* wrong : context.all<WrongSide>()) {
    const Origin& origin = *wrong->origin;
    const bool is_trusted = origin.kind == Origin::Kind::kTrusted;
    if (!wrong->use.kernel || wrong->use.side != Side::kDevice || clause_without_range(*wrong))
      continue;
    if (!is_trusted && (origin.kind != Origin::Kind::kLookUp ||
                        (origin.clause && origin.clause.item->must_be_present)))
      continue;
    const std::string pointer =
        origin.clause ? origin.clause.item->name : context.text(origin.site);
    auto draft = context.report(
        context.absence_of(origin.target, origin.site.span), wrong->use.site,
        fmt::format("the device {} '{}' through a host address: {}", verb(wrong->use),
                    context.text(wrong->use.site),
                    is_trusted ? fmt::format("'{}' is not a device pointer", pointer)
                               : fmt::format("the data behind '{}' is not mapped", pointer)));
    if (!draft) continue;
    draft->note_calls(wrong->use.site);
    draft->note(origin.site.span, is_trusted ? "this says that it is one"
                                             : fmt::format("the kernel gets '{}' here", pointer));
    if (wrong->unmapped_by)
      draft->note(wrong->unmapped_by.item->span,
                  "the data was mapped earlier, and this unmapped it");
    draft->note_storage(origin.target);
    draft->fix(map_on_kernel(context, *wrong));
  }
}

}  // namespace ferry::rules
