#include "checker/analysis/trace.h"

namespace ferry::analysis {

ObjectId Trace::add(Object object) {
  if (objects.size() == SharedTable<ObjectState>::kCapacity) throw TooComplex{};
  objects.push_back(std::move(object));
  return objects.size() - 1;
}

ObjectId Trace::local(const ir::Function& function, std::int64_t number, unsigned activation) {
  const ir::Variable& variable = function.variables[number];
  auto [entry, is_new] = locals_.try_emplace({&variable, activation});
  if (is_new) {
    entry->second =
        add({.kind = Object::Kind::kLocal, .variable = &variable, .made_at = {variable.span}});
  }
  return entry->second;
}

ObjectState Trace::unknown_state(const Loss* loss) {
  if (!loss)
    loss = keep(root.is_entry ? Loss{LossKind::kUnknownPointer}
                              : Loss{LossKind::kUnknownCaller, root.span, &root});
  return {.contents = {.background = Contents::Background::kUnknown, .seed = symbols.input(0)},
          .may_be_present = true,
          .doubt = loss};
}

ObjectId Trace::global(ir::Id id) {
  auto [entry, is_new] = globals_.try_emplace(id);
  if (!is_new) return entry->second;
  const ir::Global& global = program.global(id);
  ObjectState state = unknown_state(nullptr);
  if (global.size > 0) state.size = global.size;
  if (root.is_entry && global.is_defined && !program.lost_declarations()) {
    state.contents.background = Contents::Background::kZero;
    state.may_be_present = false;
    state.doubt = nullptr;
  }
  if (global.on_device) {
    state.was_mapped = true;
    state.mappings.push_back({.region = state.size ? Region{0, *state.size} : Region::anywhere(),
                              .is_permanent = true,
                              .has_known_extent = state.size.has_value()});
  }
  return entry->second = add({.kind = Object::Kind::kGlobal,
                              .variable = &global.variable,
                              .made_at = {global.variable.span},
                              .initial = std::make_shared<ObjectState>(std::move(state))});
}

ObjectId Trace::foreign(SymbolId pointer, bool is_family, const Loss* loss) {
  auto [entry, is_new] = foreign_.try_emplace(pointer);
  if (is_new) {
    entry->second = add({.kind = Object::Kind::kForeign,
                         .is_family = is_family,
                         .initial = std::make_shared<ObjectState>(unknown_state(loss))});
  }
  return entry->second;
}

const ObjectState* Trace::find(const State& state, ObjectId id) const {
  if (const ObjectState* found = state.objects.find(id)) return found;
  return objects[id].initial.get();
}

}  // namespace ferry::analysis
