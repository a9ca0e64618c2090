// A join keeps what two paths agree on. After
//
//     if (big) n = 100; else n = 10;
//
// `n` is a new unknown, and data that only one arm has mapped "may be present".
//
// Widening does the same for the top and the bottom of a loop, and must also come to an end. In
// `while (more()) p = malloc(n);` each round makes a new object, so `p` is widened to unknown.
#include "checker/analysis/interpreter/join.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "checker/analysis/device/queues.h"
#include "checker/analysis/device/spared.h"
#include "checker/analysis/domains/sets.h"
#include "checker/analysis/interpreter/flags.h"
#include "checker/analysis/interpreter/lone_blocks.h"
#include "checker/analysis/limits.h"
#include "checker/analysis/memory/aliases.h"
#include "checker/analysis/memory/memory.h"
#include "checker/ir/build.h"

namespace ferry::analysis {
namespace {

using Background = Contents::Background;

std::vector<ObjectId> differences(const State& left, const State& right) {
  std::vector<ObjectId> ids;
  left.objects.for_each_difference(right.objects, [&](ObjectId id) { ids.push_back(id); });
  return ids;
}

struct Meeting {
  Path left;
  Path right;
  std::optional<Fact> test;  // that holds on the left path alone
  Existence learnt;
  std::vector<std::tuple<Value, Value, Value>> pointers;  // the two, and their join
};

// Copies of one pointer stay copies, with the same test for null.
Value join_pointers(Machine& machine, const Value& first, const Value& second, Meeting& meeting) {
  for (const auto& [left, right, joined] : meeting.pointers) {
    if (left == first && right == second) return joined;
  }
  Value joined = join_pointers(machine, meeting.left, first, meeting.right, second, meeting.learnt);
  if (joined.is_decisive) meeting.pointers.emplace_back(first, second, joined);
  return joined;
}

// An array that one path has not allocated has no bounds there, so the other's stay known.
void keep_bounds(Contents& joined, const Contents& allocated, std::int64_t descriptor) {
  namespace layout = ir::descriptor;
  const auto is_word = [&](std::int64_t offset) {
    const auto cell = allocated.cells.find(descriptor + offset);
    return cell != allocated.cells.end() && cell->second.size == ir::kPointerSize &&
           cell->second.value.is_integer();
  };
  if (!is_word(layout::kElementSize)) return;
  for (std::int64_t axis = layout::kAxes;
       is_word(axis + layout::kLower) && is_word(axis + layout::kExtent) &&
       is_word(axis + layout::kStride);
       axis += layout::kAxisSize) {
    for (const std::int64_t word : {layout::kLower, layout::kExtent, layout::kStride})
      joined.cells[descriptor + axis + word] = allocated.cells.at(descriptor + axis + word);
  }
}

Contents join_cells(Machine& machine, ObjectId id, const State& left, const State& right,
                    Meeting& meeting) {
  const Contents& own = machine.trace.find(left, id)->contents;
  const Contents& other = machine.trace.find(right, id)->contents;
  Contents joined = own;
  const auto link = [&](const Path& path, const Contents& contents, std::int64_t offset,
                        const Value& own_class, const Polynomial& joined_class) {
    const Path& rival = &path == &meeting.left ? meeting.right : meeting.left;
    const auto pointer = contents.cells.find(offset - ir::descriptor::kClass);
    if (pointer != contents.cells.end())
      path.link_to_class(pointer->second.value, own_class, rival, joined_class, meeting.learnt);
  };
  std::vector<std::pair<const Contents*, std::int64_t>> allocated_once;
  for_each_differing_cell(
      machine.trace, id, left, right,
      [&](std::int64_t offset, std::int64_t size, const Value& first, const Value& second) {
        const bool has_block = first.points_somewhere() || second.points_somewhere();
        Value value = has_block ? join_pointers(machine, first, second, meeting)
                                : either_by(machine, meeting.test, first, second);
        if (has_block && (first.is_null() || second.is_null()))
          allocated_once.emplace_back(first.is_null() ? &other : &own, offset);
        if (value.kind == Value::Kind::kUnknown) value.number = machine.lost();
        if (value.is_integer() && value != first && value != second) {
          link(meeting.left, own, offset, first, value.number);
          link(meeting.right, other, offset, second, value.number);
        }
        joined.cells[offset] = {std::move(value), size};
      });
  for (const auto& [contents, offset] : allocated_once) {
    if (machine.trace.program.unit(machine.trace.root.unit).language != ir::Language::kC)
      keep_bounds(joined, *contents, offset);
  }
  return joined;
}

Contents join_contents(Machine& machine, ObjectId id, const State& left, const State& right,
                       Meeting& meeting) {
  Contents joined = join_cells(machine, id, left, right, meeting);
  const Contents& other = machine.trace.find(right, id)->contents;
  if (joined.spreads != other.spreads) {
    const std::vector<Contents::Spread> own = joined.spreads;
    unite(joined.spreads, other.spreads);
    for (Contents::Spread& spread : joined.spreads) {
      const bool in_both =
          llvm::is_contained(own, spread) && llvm::is_contained(other.spreads, spread);
      if (spread.value.is_integer() && !in_both) spread.value = {.number = machine.lost()};
    }
  }
  if (joined.background != other.background) joined.background = Background::kUnknown;
  return joined;
}

void join_doubts(ObjectState& object, const ObjectState& other) {
  object.doubts_only_unset = (!object.doubt || object.doubts_only_unset) &&
                             (!other.doubt || other.doubts_only_unset) &&
                             (object.doubt || other.doubt);
  if (!object.doubt) object.doubt = other.doubt;
  object.has_lost_mapping |= other.has_lost_mapping;
  object.is_forgotten &= other.is_forgotten;
  if (object.suspicions.size() < limits::kMostSuspicions)
    unite(object.suspicions, other.suspicions);
}

// All but the marks. Returns whether `object` lost something that it had.
bool join_presence(ObjectState& object, const ObjectState& other, const Prover& prover) {
  if (object.size && (!other.size || !prover.equal(*object.size, *other.size))) object.size.reset();
  intersect(object.exists_if, other.exists_if);
  object.may_be_freed |= other.may_be_freed;
  object.was_mapped |= other.was_mapped;
  object.was_read |= other.was_read;
  if (object.named_without_range.item != other.named_without_range.item)
    object.named_without_range = {};
  join_doubts(object, other);
  object.is_reported_absent = (object.is_reported_absent || other.is_reported_absent) &&
                              is_really_absent(object) && is_really_absent(other);
  const Mappings::Outcome outcome = object.mappings.join_with(other.mappings, prover);
  bool weakened = outcome == Mappings::Outcome::kWeakened;
  if (other.may_be_present || outcome != Mappings::Outcome::kAgreed)
    weakened |= !std::exchange(object.may_be_present, true);
  weakened |= object.attachments.join_with(other.attachments);
  weakened |= object.pending.join_with(other.pending);
  return weakened;
}

struct Conditions {
  std::vector<Fact> own;
  std::vector<Fact> theirs;
};

// Returns whether either path has lost something that it knew.
bool join_and_spare(ObjectState& object, ObjectState other, const Conditions& conditions,
                    const Prover& prover) {
  Spared own = Spared::take_from(object);
  Spared theirs = Spared::take_from(other);
  Spared common = own.take_common(theirs);
  const ObjectState before{.marks = object.marks, .pending = object.pending};
  bool is_lossy = join_presence(object, other, prover);
  is_lossy |= object.marks.join_with(other.marks, prover);
  is_lossy |= object.marks.size() < other.marks.size();
  own.note_dropped(before, object);
  theirs.note_dropped(other, object);
  own.restrict_to(conditions.own, prover.symbols());
  theirs.restrict_to(conditions.theirs, prover.symbols());
  for (Spared* spared : {&common, &own, &theirs}) std::move(*spared).add_to(object);
  return is_lossy;
}

// In `if (on_gpu) kernel(u); else host(u);` the host's write clears nothing that the kernel has marked.
std::vector<Mark> marks_made_on(const ObjectState& object, const std::vector<Fact>& other_path) {
  std::vector<Mark> made;
  for (const Mark& mark : object.marks) {
    const auto has_failed = [&](const Fact& guard) {
      return llvm::is_contained(other_path, guard.negated());
    };
    if (!mark.is_spared && llvm::any_of(mark.guards, has_failed)) made.push_back(mark);
  }
  return made;
}

void keep_marks(ObjectState& joined, const std::vector<Mark>& made) {
  for (const Mark& mark : made) {
    const auto is_like = [&](const Mark& kept) {
      return kept.kind == mark.kind && kept.region == mark.region;
    };
    if (!joined.may_be_present && joined.marks.size() < limits::kMostMarks &&
        llvm::none_of(joined.marks, is_like))
      joined.marks.push_back(mark);
  }
}

// The conditions under which one pass spared a mark say nothing of the next pass.
bool widen_device_data(ObjectState& top, ObjectState bottom, const Prover& prover) {
  if (bottom.is_reported_absent && is_really_absent(bottom) && is_really_absent(top)) return false;
  Spared own = Spared::take_from(top);
  Spared theirs = Spared::take_from(bottom);
  Spared common = own.take_common(theirs);
  std::erase_if(own.marks, [&](const Mark& mark) {
    const bool stays = top.marks.is_only_reported(mark, bottom.marks);
    if (stays) common.marks.push_back(mark);
    return stays;
  });
  bool is_weakened = join_presence(top, bottom, prover);
  is_weakened |= top.marks.widen_with(bottom.marks, prover);
  std::move(common).add_to(top);
  return is_weakened || !own.marks.empty() || !own.pending.empty();
}

}  // namespace

void join(Machine& machine, State& state, const State& other) {
  if (!other.is_live) return;
  if (!state.is_live) {
    state = other;
    return;
  }
  const Conditions conditions{conditions_of(machine, state, other),
                              conditions_of(machine, other, state)};
  const std::vector<ObjectId> changed = differences(state, other);
  Meeting meeting{{machine, state, other, changed},
                  {machine, other, state, changed},
                  parting_test(machine, state, other)};
  const std::vector<Fact> own_facts = state.facts;
  intersect(state.facts, other.facts);
  state.uses_host &= other.uses_host;
  intersect(state.messages, other.messages);
  intersect(state.freed, other.freed);
  join_aliases(state.aliases, other.aliases);
  unite(state.busy, other.busy);
  unite(state.exposed, other.exposed);
  const Prover prover(machine.symbols, state.facts);
  for (const ObjectId id : changed) {
    const ObjectState* own = machine.trace.find(state, id);
    const ObjectState* theirs = machine.trace.find(other, id);
    const bool is_own = meeting.left.has(id);
    if (!own || !theirs || is_own != meeting.right.has(id)) {
      if (own && (is_own || !theirs)) {
        meeting.left.keep(id, *own, meeting.right, state);
      } else if (theirs) {
        meeting.right.keep(id, *theirs, meeting.left, state);
      }
      continue;
    }
    if (own->is_lost || theirs->is_lost) {
      if (!own->is_lost) state.objects.set(id, *theirs);
      continue;
    }
    Contents contents = join_contents(machine, id, state, other, meeting);

    std::vector<Pending> begun = work_begun_on(*own, own_facts, other.facts);
    llvm::append_range(begun, work_begun_on(*theirs, other.facts, own_facts));
    std::vector<Mark> made = marks_made_on(*own, other.facts);
    llvm::append_range(made, marks_made_on(*theirs, own_facts));
    ObjectState& object = state.objects.edit(id, *own);
    object.contents = std::move(contents);
    if (join_and_spare(object, *theirs, conditions, prover)) ++machine.lossy_joins;
    keep_work(object, begun);
    keep_marks(object, made);
    object.is_freed = !is_own;
  }
  add_conditions(state, meeting.learnt);
}

Polynomial Widener::changing_number() {
  return Polynomial::symbol(*own_symbols_.insert(machine_.symbols.lost(loop_)).first);
}

bool Widener::is_changing(const Polynomial& number) const {
  const std::optional<SymbolId> id = number.as_symbol();
  return id && own_symbols_.contains(*id);
}

void Widener::forget_known_changes(State& top) {
  for (const auto& [id, offset] : changing_) {
    const ObjectState* object = machine_.trace.find(top, id);
    if (!object) continue;
    Contents::Cell& cell = top.objects.edit(id, *object).contents.cells[offset];
    if (cell.size == 0) cell.size = sizeof(int);
    initial_.emplace(CellId{id, offset}, cell.value);
    if (!cell.value.points_somewhere()) cell.value = Value::integer(changing_number());
  }
}

// Returns nothing if `before` already stands for `after`.
std::optional<Value> Widener::widened(const Value& before, const Value& after, const State& top) {
  if (!after.functions.empty() && (!before.functions.empty() || before.is_null())) {
    Value functions = either(before, after, loop_, machine_.symbols);
    return functions == before ? std::nullopt : std::optional(std::move(functions));
  }
  if (!before.points_somewhere() && !after.points_somewhere()) {
    if (is_changing(before.number) || after.kind == Value::Kind::kUnset) return std::nullopt;
    if (!before.is_integer() || !after.is_integer()) return Value{.number = changing_number()};
    if (Prover(machine_.symbols).equal(before.number, after.number)) return std::nullopt;
    return Value::integer(changing_number());
  }
  // A block that each pass allocates anew has no counterpart at the top.
  const auto is_new = [&](ObjectId id) { return !machine_.trace.find(top, id) || is_fleeting(id); };
  const bool is_new_block = after.is_address() && is_new(after.object);
  Value value = either(before, is_new_block ? anywhere_else() : after, loop_, machine_.symbols);
  if (std::erase_if(value.candidates, is_new) > 0) value.loss = anywhere_else().loss;
  if (value.loss) value.number = 0;
  if (value.points_somewhere() && !value.loss) {
    const bool moves = !before.points_somewhere() || value.number != before.number;
    const bool is_settled = before.points_somewhere() && is_changing(before.number);
    const bool stays = !before.points_somewhere() && machine_.symbols.loop_of(value.number) < loop_;
    if (moves && !stays) value.number = is_settled ? before.number : changing_number();
  }
  if (value.is_address()) {
    if (machine_.trace.objects[value.object].is_family) value.selector = loop_;
    if (before.is_address()) value.origin = before.origin;
    if (before.is_address() && before.selector >= loop_) value.selector = before.selector;
  }
  return value == before ? std::nullopt : std::optional(value);
}

// Returns whether the cell is, or may be, a second counter. If so, `change` is what it must become.
bool Widener::follows_stride(const CellId& cell, const Value& before, const Value& after,
                             std::optional<Value>& change) {
  const Value& initial = initial_.emplace(cell, before).first->second;
  const auto is_like_initial = [&](const Value& value) {
    return value.kind == initial.kind && value.object == initial.object;
  };
  if (!pass_ || (!initial.is_integer() && !initial.is_address()) || !is_like_initial(before) ||
      !is_like_initial(after))
    return false;
  const Polynomial step = after.number - before.number;
  if (const auto known = strides_.find(cell); known != strides_.end()) {
    if (known->second != step) known->second.reset();
    return known->second.has_value();
  }
  if (!is_changing(before.number) || machine_.symbols.loop_of(step) >= loop_) return false;
  strides_[cell] = step;
  change = initial.plus(step * *pass_);
  return true;
}

void Widener::finish(State& state, const Polynomial& passes) const {
  for (const auto& [cell, stride] : strides_) {
    const ObjectState* object = stride && state.is_live ? state.objects.find(cell.first) : nullptr;
    if (!object || !object->contents.cells.contains(cell.second)) continue;
    state.objects.edit(cell.first, *object).contents.cells[cell.second].value =
        initial_.at(cell).plus(*stride * passes);
  }
}

bool Widener::widen_contents(ObjectId id, State& top, const State& bottom) {
  Trace& trace = machine_.trace;
  std::vector<std::pair<std::int64_t, Contents::Cell>> changes;
  for_each_differing_cell(
      trace, id, top, bottom,
      [&](std::int64_t offset, std::int64_t size, const Value& before, const Value& after) {
        std::optional<Value> value;
        if (!trace.objects[id].variable || !follows_stride({id, offset}, before, after, value))
          value = widened(before, after, top);
        if (value) changes.push_back({offset, {*value, size}});
      });
  const Contents& after = trace.find(bottom, id)->contents;
  const Contents& before = trace.find(top, id)->contents;
  const bool loses_zeros =
      before.background == Background::kZero && before.spreads.empty() && !after.spreads.empty();
  if (changes.empty() && !loses_zeros) return false;

  Contents& contents = top.objects.edit(id, *trace.find(top, id)).contents;
  if (loses_zeros) {
    contents.spreads = after.spreads;
    // The passes to come have yet to set theirs.
    for (Contents::Spread& spread : contents.spreads)
      spread.value.may_be_null |= spread.value.points_somewhere() && !spread.region.is_exact();
  }
  for (auto& [offset, cell] : changes) {
    const bool is_int_variable =
        trace.objects[id].variable && cell.value.is_integer() && cell.size == sizeof(int);
    if (is_int_variable) changing_.insert({id, offset});
    contents.cells[offset] = std::move(cell);
  }
  return true;
}

bool Widener::widen(State& top, const State& bottom) {
  if (!bottom.is_live) return false;
  Trace& trace = machine_.trace;
  const std::vector<ObjectId> ids = differences(top, bottom);
  for (const ObjectId id : ids) {
    const ObjectState* made = bottom.objects.find(id);
    const bool recurs = trace.objects[id].is_family || trace.objects[id].is_saved;
    if (made && recurs && !trace.find(top, id)) top.objects.set(id, *made);
  }
  unite(top.busy, bottom.busy);
  changed_objects_.clear();
  for (const ObjectId id : ids) {
    if (is_fleeting(id)) continue;
    const ObjectState* before = trace.find(top, id);
    const ObjectState* after = trace.find(bottom, id);
    if (!before || !after || before->is_lost) continue;
    if (after->is_lost) {
      top.objects.set(id, *after);
      changed_objects_.push_back(id);
      continue;
    }
    bool changed = widen_contents(id, top, bottom);
    if (!sweeps_) {  // or else one pass has had the effect of all
      ObjectState& object = top.objects.edit(id, *trace.find(top, id));
      changed |= widen_device_data(object, *after, Prover(machine_.symbols, top.facts));
    }
    if (changed) changed_objects_.push_back(id);
  }
  known_objects_ = trace.objects.size();
  return !changed_objects_.empty();
}

// Unknown pointers lead to new objects in every round, and no later round meets them again.
bool Widener::is_fleeting(ObjectId id) const {
  return id >= known_objects_ && machine_.trace.objects[id].kind == Object::Kind::kForeign;
}

void Widener::lose_unsettled(State& top) {
  std::swap(top, machine_.state);
  for (const ObjectId id : changed_objects_)
    lose(machine_, Value::address(id), {LossKind::kUnsettledLoop});
  std::swap(top, machine_.state);
}

}  // namespace ferry::analysis
