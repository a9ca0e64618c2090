#include "coherence.h"

#include <algorithm>
#include <utility>

namespace ferry::test {
namespace {

constexpr std::array<Variable, 4> kArrays{{{0, kU}, {0, kV}, {1, kU}, {1, kV}}};

bool is_sent(Field field) {
  return field != kScratch && field != kResult && field != kLog;
}

bool is_brought_back(Field field) {
  return field != kScratch && field != kTable && field != kLog;
}

int other(int patch) {
  return 1 - patch;
}

Variable in_other_cells(Variable variable) {
  return {variable.patch, static_cast<Field>(variable.field ^ 1)};
}

Variable other_member(Variable variable) {
  return {variable.patch, static_cast<Field>(variable.field ^ 2)};
}

static_assert(kEvenMass % 4 == 0);

}  // namespace

std::array<Variable, kFields> variables_of(int patch) {
  std::array<Variable, kFields> all{};
  for (int field = 0; field < kFields; ++field) all[field] = {patch, static_cast<Field>(field)};
  return all;
}

Coherence::Coherence(Layout layout, const Scene& scene) : layout_(layout) {
  for (int patch = 0; patch < kPatches; ++patch) {
    has_many_cells_[patch] = scene.cell_count(patch) * sizeof(Cell) > 64 * 1024;
  }
}

bool Coherence::may_be_present(int patch) const {
  return is_mapped_[patch] || (layout_.overlaps() && is_mapped_[other(patch)]);
}

// Scratch and results are computed anew when they are lost.
bool Coherence::has_lost_data() const {
  for (int patch = 0; patch < kPatches; ++patch) {
    for (const Variable each : variables_of(patch)) {
      const State& state = (*this)[each];
      if (is_sent(each.field) && !state.on_host && !state.on_device) return true;
    }
  }
  return false;
}

void Coherence::write(Variable variable, Side side) {
  State& state = at(variable);
  state.has_dead_write |= side == Side::kDevice && !state.on_device;
  state.on_host = side == Side::kHost;
  state.on_device = side == Side::kDevice;
  if (side == Side::kHost) return;
  state.returns = Returns::kYes;
  if (is_in_cells(variable.field)) at(other_member(variable)).may_be_in_changed_cells = true;
}

void Coherence::reallocate(Variable array) {
  at(array) = {.on_host = at(array).on_host, .is_linked = !may_be_present(array.patch)};
}

void Coherence::swap_and_update_host(int patch) {
  std::swap(at({patch, kU}), at({patch, kV}));
  update(patch, Side::kHost);
}

void Coherence::copyin(int patch) {
  const bool is_first = !may_be_present(patch);
  for (const Variable each : variables_of(patch)) {
    State& state = at(each);
    if (each.field == kResult) {
      state.returns = is_first ? Returns::kYes : std::max(state.returns, Returns::kPerhaps);
    } else if (is_sent(each.field) && state.returns == Returns::kNo && state.holds == 0) {
      copy(each, Side::kDevice);
    }
    state.is_linked = true;
  }
  if (layout_.overlaps() && is_first) at({other(patch), kResult}).returns = Returns::kPerhaps;
  is_mapped_[patch] = true;
  // Of a long array, libferry has no record once a directive has updated it.
  for (const Variable array : kArrays) {
    State& state = at(array);
    if (state.is_borrowed && state.was_updated_by_directive && !state.on_device)
      state.returns = std::max(state.returns, Returns::kPerhaps);
  }
}

void Coherence::copyout(int patch) {
  const Coherence before = *this;
  update(patch, Side::kHost);
  for (const Variable each : variables_of(patch)) {
    State& state = at(each);
    if (state.is_borrowed) {
      state.on_host &= before[each].on_host;
    } else if (is_brought_back(each.field)) {
      state.returns = Returns::kNo;
    }
  }
  // What has come back of the other's counts as sent anew.
  for (const Variable each : variables_of(other(patch))) {
    State& state = at(each);
    if (layout_.overlaps() && state.returns == Returns::kYes) state.returns = Returns::kPerhaps;
  }
  remove(patch);
}

void Coherence::remove(int patch) {
  is_mapped_[patch] = false;
  // With the root goes all knowledge of where its arrays lie in a pool. Where both sides have written
  // a number, only a guess could then say which bytes belong together.
  for (const Variable array : kArrays) {
    State& state = at(array);
    if (array.patch == patch && layout_.has_pool() && state.has_dead_write) state.on_device = false;
  }
  forget_absent();
}

void Coherence::forget_absent() {
  for (int patch = 0; patch < kPatches; ++patch) {
    for (const Variable each : variables_of(patch)) {
      State& state = at(each);
      if (is_mapped_[patch] || state.holds > 0) continue;
      state.on_device = false;
      // The block stays for the other root, and with it the record of what has changed.
      state.returns = std::min(state.returns, Returns::kPerhaps);
      // A hold on one array of a pool keeps all of the pool.
      const auto is_held = [&](Variable array) { return at(array).holds > 0; };
      const bool may_stay = layout_.has_pool() && std::ranges::any_of(kArrays, is_held);
      if (!may_be_present(patch) && !may_stay) state = {.on_host = state.on_host};
    }
  }
}

void Coherence::update(int patch, Side to) {
  for (const Variable each : variables_of(patch)) {
    const Variable others{other(patch), each.field};
    if (to == Side::kDevice) {
      if (is_sent(each.field)) copy(each, to);
      // An array in an arena is sent up to the next that a pointer leads to.
      if (is_sent(each.field) && layout_.overlaps()) perhaps_copy(others, to);
      at(each).is_linked = true;
      at(each).may_be_in_changed_cells = false;
    } else if (is_brought_back(each.field)) {
      bring_back_changes(each);
      const bool may_return = at(others).returns != Returns::kNo || is_crossed(others);
      if (may_return && layout_.overlaps()) perhaps_copy(others, to);
    } else if (layout_.has_roots_in_unnamed_arena()) {
      // A root's scan of the arena may reach the other's arrays by members with no policy.
      for (const Variable any : {each, others}) {
        if (at(any).returns != Returns::kNo) perhaps_copy(any, to);
      }
    }
  }
}

void Coherence::update_member(Variable variable, Side to) {
  std::vector<Variable> named{variable};
  if (is_in_cells(variable.field)) named.push_back(in_other_cells(variable));
  for (const Variable each : named) {
    copy(each, to);
    at(each).is_linked = true;
    if (to == Side::kDevice && is_in_cells(each.field)) allow_for_named_send(each);
    // An element stands for its whole array.
    if (layout_.roots == Layout::Roots::kElements)
      perhaps_copy({other(each.patch), each.field}, to);
  }
  const bool is_array = variable.field == kU || variable.field == kV;
  if (is_array && layout_.arrays == Layout::Arrays::kArena && to == Side::kHost)
    receive_rest_of_arena();
}

// Of a long array of structs, only the changed elements and members are known, not each pair.
void Coherence::allow_for_named_send(Variable member) {
  for (int patch = 0; patch < kPatches; ++patch) {
    State& beside = at(other_member({patch, member.field}));
    const bool is_named = patch == member.patch || layout_.roots == Layout::Roots::kElements;
    if (!is_named || beside.on_device) continue;
    beside.may_be_in_changed_cells = at({patch, member.field}).may_be_in_changed_cells = true;
  }
}

// Nothing says where an array in an arena ends, so all that has changed there comes back with it.
void Coherence::receive_rest_of_arena() {
  for (int patch = 0; patch < kPatches; ++patch) {
    for (const Variable each : variables_of(patch)) {
      const bool is_in_arena = each.field == kU || each.field == kV ||
                               (each.field < kU && layout_.roots == Layout::Roots::kInArena);
      if (is_in_arena && at(each).returns != Returns::kNo) perhaps_copy(each, Side::kHost);
    }
  }
}

void Coherence::update_by_directive(Variable variable, Side to) {
  at(variable).was_updated_by_directive = true;
  for (const Variable each : variables_of(variable.patch)) {
    if (each == variable || (is_in_cells(each.field) && is_in_cells(variable.field)))
      copy(each, to);
  }
}

void Coherence::exchange_section(Variable array, Side from) {
  State& state = at(array);
  state.was_updated_by_directive = true;
  state.returns =
      from == Side::kDevice ? Returns::kYes : std::min(state.returns, Returns::kPerhaps);
}

void Coherence::hold(Variable array) {
  State& state = at(array);
  if (state.holds++ > 0 || is_mapped_[array.patch]) return;
  state.is_borrowed = true;
  copy(array, Side::kDevice);
}

void Coherence::let_go(Variable array, bool copies_out) {
  State& state = at(array);
  if (--state.holds > 0) return;
  if (copies_out && !is_mapped_[array.patch]) {
    const bool is_last = !may_be_present(array.patch);
    if (is_last) bring_back_changes(array);
    if (state.is_borrowed || state.returns != Returns::kNo) perhaps_copy(array, Side::kHost);
  }
  forget_absent();
}

// In a long array of structs, what lies where a changed member crosses changed elements comes back.
bool Coherence::is_crossed(Variable variable) const {
  return is_in_cells(variable.field) && has_many_cells_[variable.patch] &&
         (*this)[in_other_cells(variable)].returns != Returns::kNo &&
         (*this)[variable].may_be_in_changed_cells;
}

void Coherence::copy(Variable variable, Side to) {
  State& state = at(variable);
  state.on_host = state.on_device = to == Side::kDevice ? state.on_host : state.on_device;
  state.has_dead_write = false;
  if (to == Side::kDevice) state.returns = Returns::kNo;
}

void Coherence::perhaps_copy(Variable variable, Side to) {
  State& state = at(variable);
  (to == Side::kDevice ? state.on_device : state.on_host) = state.on_host && state.on_device;
  if (to == Side::kDevice) state.returns = std::min(state.returns, Returns::kPerhaps);
}

// What is current only on the device has surely changed there.
void Coherence::bring_back_changes(Variable variable) {
  if (at(variable).returns != Returns::kNo || is_crossed(variable)) copy(variable, Side::kHost);
}

}  // namespace ferry::test
