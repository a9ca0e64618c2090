#include "checker/placement/usage/groups.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/STLExtras.h>

#include "checker/placement/limits.h"
#include "checker/placement/reach.h"

namespace ferry::placement {
namespace {

using Kind = Event::Kind;

// A small variable that one kernel uses once is best left to that kernel's clause.
bool is_passing(const Object& object, const Facts& facts, const Usage& usage) {
  if (object.kind != Object::Kind::kVariable || !facts.links.empty()) return false;
  return llvm::all_of(facts.births, [&](const Event* birth) {
    return usage.flow.symbols.estimate(birth->region->bytes) <= limits::kSmallVariable &&
           llvm::all_of(facts.uses, [&](const Event* use) {
             return use->kernel && use->kernel == facts.uses.front()->kernel &&
                    loops_around(use->step) == loops_around(birth->step) &&
                    !use->kernel->directive->asynchronous &&
                    llvm::any_of(use->kernel->captures, [&](const Kernel::Capture& capture) {
                      return !capture.is_pointer && capture.address == birth->region->start;
                    });
           });
  });
}

// To link a graph anew, libferry sends all of it. It is cheaper to send just the struct with each kernel.
bool swaps_arrays(const Event& write, const Usage& usage) {
  if (write.kind != Kind::kWrite || !write.stored || !usage.changes_link(write) ||
      loops_around(write.step).empty())
    return false;
  // Fortran's `a = b` gives the components of `a` new blocks.
  const bool is_fortran =
      usage.flow.pointers.program.reader_of(write.span.file).language != ir::Language::kC;
  if (is_fortran && usage.flow.symbols[*write.stored].kind == Symbol::Kind::kBlock) return false;
  const ObjectSet holders = usage.tracked_of(write.targets);
  const ObjectSet arrays =
      usage.tracked_of(usage.flow.pointers.load(Targets::anywhere_in(holders)));
  const bool is_one_struct = llvm::all_of(write.targets, [&](const Target& target) {
    return target.offsets.is_exact() &&
           !(usage.tracked.test(target.object) && usage[target.object].is_declared);
  });
  return is_one_struct && !usage.has_links(arrays) &&
         usage.is(&Facts::after_use, holders, write.point) &&
         usage.is(&Facts::before_use, holders, write.point);
}

// The destructors of globals are not in the flow. One that reads data may read any that it can reach.
std::map<const ir::Function*, ObjectSet> read_after_main(PointsTo& pointers) {
  std::map<const ir::Function*, ObjectSet> found;
  summaries::CallGraph calls(pointers.program);
  for (const ir::Global* global : pointers.program.globals()) {
    const std::string name = "~" + pointers.program.type(global->variable.type).name;
    for (const ir::Function& destructor : pointers.program.unit(global->unit).functions) {
      if (destructor.name != name) continue;
      ObjectSet named;
      named.set(pointers.global(global->id));
      bool reads = false;
      for (const ir::Function* function :
           called_from(*pointers.program.function(destructor.id), calls)) {
        summaries::for_each_node(*function, [&](const ir::Node& node) {
          if (node.op == ir::Op::kGlobal) named.set(pointers.global(node.value));
          reads |= node.op == ir::Op::kRead ||
                   (node.op == ir::Op::kLoad && node.scalar != ir::Scalar::kAddress);
        });
      }
      if (reads) found[&destructor] |= pointers.reachable_from(named);
    }
  }
  return found;
}

// With OpenMP, gfortran maps all of a common block if a kernel names a part of it.
void demote_common_blocks(const Usage& usage, Demotions& demotions) {
  const PointsTo& pointers = usage.flow.pointers;
  std::map<std::string, ir::Span> named;
  for (const Kernel& kernel : usage.flow.kernels) {
    const ir::Unit& unit = pointers.program.unit(kernel.site.activation->function().unit);
    if (unit.model != ir::Model::kOpenMp || !unit.may_be_built_by(ir::Compiler::kGcc)) continue;
    for (const ir::Item& item : kernel.directive->items) {
      if (item.address.op == ir::Op::kGlobal)
        named.emplace(pointers.program.global(item.address.value).common_block,
                      kernel.directive->span);
    }
  }
  named.erase("");
  for (const ObjectId object : usage.tracked) {
    const ir::Global* global = pointers.objects[object].global;
    if (global && !global->on_device && named.contains(global->common_block))
      demotions[object] = {
          Mode::kPerKernel, named[global->common_block],
          "gfortran maps its whole common block here; a module would keep it apart"};
  }
}

Demotion first_demotion(ObjectId id, const Usage& usage) {
  const Object& object = usage.flow.pointers.objects[id];
  const Facts& facts = usage[id];
  const ir::Span& first_use = facts.uses.front()->span;
  if (object.has_escaped)
    return {Mode::kPerKernel, first_use, "code that is not followed holds a pointer to it"};
  if (facts.births.empty()) return {Mode::kPerKernel, first_use, "its allocation was not found"};
  for (const Event& change : usage.device_changes) {
    if (facts.after_use[change.point] && facts.before_use[change.point])
      return {Mode::kPerKernel, change.span, "the program changes its device here"};
  }
  for (const Event* use : facts.uses) {
    if (use->kernel && use->kernel->directive->device)
      return {Mode::kPerKernel, use->kernel->directive->span, "this kernel chooses its device"};
    if (use->kernel && use->kernel->directive->condition &&
        (use->is_in_routine || !facts.links.empty() || facts.is_declared))
      return {Mode::kPerKernel, use->kernel->directive->span, "this kernel may run on the host"};
    if (use->kind == Kind::kWrite && usage.changes_link(*use))
      return {Mode::kPerKernel, use->span, "a kernel changes a pointer in it"};
  }
  if (is_passing(object, facts, usage)) return {Mode::kPerKernel};
  for (const Event* death : facts.deaths) {
    const bool is_c =
        usage.flow.pointers.program.reader_of(first_use.file).language == ir::Language::kC;
    if (death->is_perhaps)
      return {is_c ? Mode::kLibrary : Mode::kPerKernel, death->span, "it may be freed here"};
  }
  return {};
}

}  // namespace

Demotions first_demotions(const Usage& usage) {
  Demotions demotions;
  for (const ObjectId object : usage.tracked) demotions[object] = first_demotion(object, usage);
  for (const Event& event : usage.flow.events) {
    for (const ObjectId object :
         swaps_arrays(event, usage) ? usage.tracked_of(event.targets) : ObjectSet())
      demotions[object] = {Mode::kPerKernel, event.span, "its pointers change places here"};
    for (const ObjectId object : event.is_in_callback&& event.kind <= Kind::kHold
                                     ? usage.tracked_of(event.targets)
                                     : ObjectSet())
      demotions[object] = {Mode::kPerKernel, event.span, "a library may run this code at any time"};
  }
  for (const auto& [destructor, objects] : read_after_main(usage.flow.pointers)) {
    for (const ObjectId object : objects& usage.tracked)
      demotions[object] = {Mode::kPerKernel, destructor->span,
                           "this destructor may read it after the program's end"};
  }
  demote_common_blocks(usage, demotions);
  return demotions;
}

// If the structs of a graph must travel with each kernel, its arrays may still stay on the device.
void demote(const Group& group, const ir::Span& span, const std::string& reason, const Usage& usage,
            Demotions& demotions) {
  // libferry is for a declared global only as the root of a graph.
  bool has_declared_array = false;
  for (const ObjectId object : group.objects)
    has_declared_array |= usage[object].is_declared && usage[object].links.empty();
  const Mode next =
      group.how.mode < Mode::kLibrary && !has_declared_array ? Mode::kLibrary : Mode::kPerKernel;
  for (const ObjectId object : group.objects) {
    if (group.is_graph && usage[object].links.empty()) continue;
    if (demotions[object].mode < next) demotions[object] = {next, span, reason};
  }
  if (group.attached_to) demotions[*group.attached_to] = {Mode::kLibrary, span, reason};
}

Groups::Groups(const Usage& usage, Demotions& demotions) : usage_(usage), demotions_(demotions) {
  partition();
  while (spread_copies() || hand_vectors_to_library()) partition();
}

// A directive maps a vector's elements, but libferry wants its spare room too. So where libferry
// copies a struct with each kernel, it also has to keep the vectors that grow in it.
bool Groups::hand_vectors_to_library() {
  bool has_changed = false;
  for (const auto& [holder, how] : demotions_) {
    ObjectSet own;
    own.set(holder);
    for (const ObjectId array : how.mode == Mode::kPerKernel ? linked_from(own) : ObjectSet()) {
      if (usage_[array].moves.empty() || demotions_[array].mode >= Mode::kLibrary) continue;
      demotions_[array] = {Mode::kLibrary};
      has_changed = true;
    }
  }
  return has_changed;
}

// A global pointer that only ever gets new blocks is attached along with each.
bool Groups::is_attached_once(ObjectId holder) const {
  const Object& object = usage_.flow.pointers.objects[holder];
  if (!usage_[holder].is_declared || usage_[holder].links.empty() ||
      demotions_[holder].mode != Mode::kPlain)
    return false;
  const ir::Type::Kind kind = usage_.flow.pointers.program.type(object.variable->type).kind;
  if (kind != ir::Type::Kind::kPointer && kind != ir::Type::Kind::kDescriptor) return false;
  const Targets value = usage_.flow.pointers.load(Targets(holder));
  return !usage_.has_links(usage_.tracked_of(value)) &&
         llvm::all_of(usage_.flow.events, [&](const Event& event) {
           return event.kind != Kind::kWrite || !event.stored ||
                  !event.targets.objects().test(holder) ||
                  usage_.flow.symbols[*event.stored].kind == Symbol::Kind::kBlock;
         });
}

bool Groups::follows_links(ObjectId holder) const {
  return !usage_[holder].links.empty() && demotions_[holder].mode != Mode::kPerKernel;
}

ObjectSet Groups::linked_from(const ObjectSet& starts) const {
  ObjectSet found = starts;
  for (ObjectSet last; last != found;) {
    last = found;
    for (const ObjectId holder : last) {
      for (const Link& link : usage_[holder].links) found |= usage_.tracked_of(link.value);
    }
  }
  return found;
}

void Groups::partition() {
  llvm::EquivalenceClasses<ObjectId> classes;
  const auto unite = [&](const ObjectSet& objects) {
    for (const ObjectId object : objects) classes.unionSets(objects.find_first(), object);
  };
  for (const Event& event : usage_.flow.events) {
    if (event.targets.size() > 1 && (event.base || event.on_device))
      unite(usage_.tracked_of(event.targets));
  }
  for (const ObjectId object : usage_.tracked) {
    classes.insert(object);
    for (const Link& link : usage_[object].links) {
      for (const ObjectId target :
           follows_links(object) ? usage_.tracked_of(link.value) : ObjectSet())
        classes.unionSets(object, target);
    }
  }
  all.clear();
  std::map<ObjectId, Group*> by_leader;
  for (const ObjectId object : usage_.tracked) {
    Group*& group = by_leader[classes.getLeaderValue(object)];
    if (!group) group = &all.emplace_back();
    by_object_[object] = group;
    group->objects.set(object);
    if (demotions_[object].mode > group->how.mode) group->how = demotions_[object];
  }
  for (Group& group : all) find_roots(group);
}

void Groups::find_roots(Group& group) const {
  ObjectSet holders;
  ObjectSet inner;
  for (const ObjectId object : group.objects) {
    if (!follows_links(object)) continue;
    holders.set(object);
    ObjectSet own;
    own.set(object);
    inner |= linked_from(own) - own;
  }
  group.roots = group.objects - inner;
  if (holders.count() == 1 && group.how.mode == Mode::kPlain &&
      is_attached_once(holders.find_first())) {
    group.attached_to = holders.find_first();
    return;
  }
  group.is_graph = !holders.empty();
  if (!group.is_graph || group.how.mode == Mode::kPerKernel) return;
  // In a ring of objects, the first that a kernel is handed serves as the root.
  for (const Kernel& kernel : usage_.flow.kernels) {
    for (const Kernel::Capture& capture : kernel.captures) {
      const ObjectSet handed =
          usage_.tracked_of(usage_.flow.symbols.targets_of(capture.address)) & holders;
      group.roots |= handed - linked_from(group.roots);
    }
  }
  group.how.mode =
      std::max(group.how.mode, is_simple_struct(group) ? Mode::kStruct : Mode::kLibrary);
}

bool Groups::is_simple_struct(const Group& group) const {
  const ObjectId root = group.roots.find_first();
  if (group.roots.count() != 1 || !usage_.sole_instance(root) || usage_[root].is_declared ||
      usage_.has_links(group.objects - group.roots) ||
      usage_[root].links.size() + 1 != group.objects.count())
    return false;
  return usage_.are_single(group.objects) &&
         llvm::all_of(usage_[root].links, [&](const Link& link) {
           return link.offsets.is_exact() && link.value.size() == 1 &&
                  link.value.begin()->offsets == Offsets();
         });
}

// One clause serves every call of a kernel, so what one call copies, all do.
bool Groups::spread_copies() {
  std::map<std::pair<ir::Span, std::string>, ObjectSet> by_clause;
  for (const Kernel& kernel : usage_.flow.kernels) {
    for (const Kernel::Capture& capture : kernel.captures)
      by_clause[{kernel.directive->span, capture.item->name}] |=
          usage_.tracked_of(usage_.flow.symbols.targets_of(capture.address));
  }
  std::vector<ObjectSet> sets;
  llvm::append_range(sets, llvm::make_second_range(by_clause));
  for (const Group& group : all) sets.push_back(group.objects);
  bool has_changed = false;
  for (const ObjectSet& objects : sets) {
    for (const ObjectId object : objects.count() > 1 ? objects : ObjectSet()) {
      const Demotion how = demotions_[object];
      if (how.mode != Mode::kPerKernel) continue;
      // One that is copied only for being small gives way. So each object changes at most twice.
      for (const ObjectId other : objects) {
        const bool follows =
            how.reason.empty() ? other == object : demotions_[other].mode != Mode::kPerKernel;
        if (follows) demotions_[other] = how.reason.empty() ? Demotion() : how;
        has_changed |= follows;
      }
    }
  }
  return has_changed;
}

}  // namespace ferry::placement
