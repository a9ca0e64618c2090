// Keeps at home the members of a graph that no kernel uses, and leaves scratch unsent. A policy holds
// for every struct of its type, so each is what the most demanding of them needs.
#include <llvm/ADT/STLExtras.h>

#include "checker/placement/naming/shape.h"
#include "checker/placement/plan/plan.h"

namespace ferry::placement {
namespace {

struct Demand {
  Policy policy;
  bool is_followed = false;
  bool leads_anywhere = false;
  bool is_sent = false;
  bool is_fetched = false;
  bool can_be_written = true;
  std::vector<const Group*>
      trespassers;  // it leads from these to data that is mapped in another way
};

bool can_take_policy(const ir::Type& type) {
  return type.definition && !type.definition.in_macro;
}

class PolicyChooser {
 public:
  explicit PolicyChooser(const Plan& plan)
      : plan_(plan), usage_(plan.usage), program_(plan.usage.flow.pointers.program) {
    for (const Event& event : usage_.flow.events) {
      if (event.on_device || event.kind > Event::Kind::kWrite) continue;
      (event.kind == Event::Kind::kWrite ? written_ : read_) |= usage_.tracked_of(event.targets);
    }
  }

  std::vector<Policy> choose(std::vector<Failure>& failures);

 private:
  void visit(ObjectId object, ir::Id type, const Line& mapping, const std::string& name);
  void note(const Slot& slot, const Line& mapping, const std::string& name, bool is_direct);

  const Plan& plan_;
  const Usage& usage_;
  const ir::Program& program_;
  ObjectSet written_;
  ObjectSet read_;
  ObjectSet visited_;
  std::map<std::pair<ir::Id, std::string>, Demand> demands_;
};

// In Fortran a policy names an object of the type. `name` is empty where there is none to name.
void PolicyChooser::visit(ObjectId object, ir::Id type, const Line& mapping,
                          const std::string& name) {
  if (!visited_.test_and_set(object)) return;
  for (const Slot& slot : slots_of(object, type, usage_)) {
    note(slot, mapping, name, slot.path.size() == 1);
    const bool is_nameable =
        name == mapping.spelling.name && slot.path.size() == 1 && usage_[object].is_single &&
        usage_.flow.symbols.are_equal(usage_[object].births.front()->region->bytes,
                                      program_.type(type).size);
    for (const ObjectId next : slot.is_followed ? usage_.tracked_of(slot.value) : ObjectSet())
      visit(next, slot.pointee, mapping, is_nameable ? name + "%" + slot.path.front() : "");
  }
}

void PolicyChooser::note(const Slot& slot, const Line& mapping, const std::string& name,
                         bool is_direct) {
  const std::string member = slot.path.empty() ? "" : slot.path.back();
  Demand& demand =
      demands_.try_emplace({slot.owner, member}, Policy{slot.owner, member, {}, &mapping, name})
          .first->second;
  const bool is_fortran =
      program_.unit(mapping.first().site.activation->function().unit).language != ir::Language::kC;
  demand.can_be_written &=
      !member.empty() && (is_fortran ? is_direct && !demand.policy.object.empty()
                                     : can_take_policy(program_.type(slot.owner)));
  if (mapping.first().site.point < demand.policy.before->first().site.point && !name.empty())
    demand.policy = {slot.owner, member, {}, &mapping, name};
  const ObjectSet targets = usage_.tracked_of(slot.value);
  // One that may hold an array of the graph, as after a swap, has to keep that on the device.
  demand.is_followed |= slot.is_followed || targets.intersects(mapping.group().objects);
  demand.leads_anywhere |= llvm::any_of(slot.value, [&](const Target& target) {
    return usage_.flow.pointers.objects[target.object].kind != Object::Kind::kFunction;
  });
  demand.is_sent |= usage_.has_links(targets) || targets.intersects(written_);
  demand.is_fetched |= targets.intersects(read_);
  const ObjectSet beyond =
      usage_.flow.pointers.reachable_from(slot.value.objects()) & usage_.tracked;
  if (!slot.is_followed && !mapping.group().objects.contains(beyond))
    demand.trespassers.push_back(&mapping.group());
}

std::vector<Policy> PolicyChooser::choose(std::vector<Failure>& failures) {
  for (const Line& line : plan_.lines) {
    if (line.is_dropped || line.motion != Motion::kMap || !line.calls_library()) continue;
    for (const Transfer& transfer : line.transfers) {
      for (const ObjectId root :
           usage_.tracked_of(usage_.flow.symbols[transfer.datum.base].targets))
        visit(root, line.spelling.type, line, line.spelling.name);
    }
  }
  // The structs that travel with each kernel may be of any type.
  const bool is_all_known = llvm::none_of(plan_.groups->all, [&](const Group& group) {
    return group.how.mode == Mode::kPerKernel && usage_.has_links(group.objects);
  });
  std::vector<Policy> policies;
  for (auto& [key, demand] : demands_) {
    const bool is_written = demand.can_be_written && is_all_known && demand.leads_anywhere;
    for (const Group* group :
         is_written && !demand.is_followed ? std::vector<const Group*>() : demand.trespassers)
      failures.push_back({group, demand.policy.before->position.statement,
                          "it points to data that is mapped in another way"});
    if (!is_written || (demand.is_followed && demand.is_sent)) continue;
    demand.policy.word = !demand.is_followed ? "skip" : demand.is_fetched ? "copyout" : "create";
    policies.push_back(demand.policy);
  }
  return policies;
}

}  // namespace

std::vector<Policy> choose_policies(const Plan& plan, std::vector<Failure>& failures) {
  return PolicyChooser(plan).choose(failures);
}

}  // namespace ferry::placement
