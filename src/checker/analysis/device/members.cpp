#include "checker/analysis/device/members.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include "checker/analysis/memory/memory.h"

namespace ferry::analysis {
namespace {

using MemberTest = llvm::function_ref<bool(ir::Id owner, const std::string& name)>;

// Finds the bytes that some members select.
class MemberSelector {
 public:
  MemberSelector(Machine& machine, const Clause& clause, MemberTest is_selected)
      : machine_(machine), clause_(clause), is_selected_(is_selected) {}

  std::vector<Target> select(const Value& root, ir::Id type) {
    visit_block(root, type);
    return std::move(targets_);
  }

 private:
  void visit_block(const Value& address, ir::Id type) {
    const std::int64_t size = machine_.trace.program.type(type).size;
    for (const ObjectId id : address.targets()) {
      if (!seen_.emplace(id, type).second) continue;
      if (size == 0) {
        forget_values(machine_, id,
                      {LossKind::kUnknownPointer});  // it may hold such a member, or not
      } else {
        visit_part(id, {0, size, {{size, 1}}, Region::Precision::kAnywhere}, type, false);
      }
    }
  }

  void visit_part(ObjectId id, const Region& part, ir::Id type_id, bool is_chosen) {
    const ir::Type& type = machine_.trace.program.type(type_id);
    for (const ir::Type::Member& member : type.members) {
      Region inner = part;
      inner.start = part.start + member.offset;
      inner.size = machine_.trace.program.type(member.type).size;
      const bool is_named = !is_chosen && type.kind != ir::Type::Kind::kDescriptor &&
                            is_selected_(type_id, member.name);
      if (is_named) targets_.push_back({clause_, Value::address(id), inner});
      visit_part(id, inner, member.type, is_chosen || is_named);
    }
    if (type.kind == ir::Type::Kind::kArray) return visit_elements(id, part, type, is_chosen);
    if (type.kind != ir::Type::Kind::kPointer) return;
    Value slot = Value::address(id).plus(part.start);
    for (const Region::Repeat& repeat : part.repeats)
      slot = slot.plus(repeat.stride * machine_.lost());
    const Value pointee = load(machine_, slot, sizeof(void*), ir::Scalar::kAddress);
    if (!is_chosen) return visit_block(pointee, type.element);
    for (const ObjectId block : reachable(machine_, pointee.targets())) {
      targets_.push_back(whole_block(machine_, clause_, block));
    }
  }

  void visit_elements(ObjectId id, Region part, const ir::Type& array, bool is_chosen) {
    const std::int64_t size = machine_.trace.program.type(array.element).size;
    if (size == 0) return;
    part.size = size;
    part.repeats.insert(part.repeats.begin(), {size, std::max<std::int64_t>(array.size / size, 1)});
    visit_part(id, part, array.element, is_chosen);
  }

  Machine& machine_;
  Clause clause_;
  MemberTest is_selected_;
  std::set<std::pair<ObjectId, ir::Id>> seen_;
  std::vector<Target> targets_;
};

// The member's own bytes repeat with each element, and a block is named whole.
bool is_block(const Target& target) {
  return target.region.repeats.empty() || target.region == Region::anywhere();
}

llvm::StringRef last_name(llvm::StringRef path) {
  path = path.substr(path.rfind('.') + 1);
  return path.substr(0, path.find_first_of("[(")).trim();
}

bool has_subscript(llvm::StringRef path) {
  return path.contains("[i]") || path.contains('(');
}

std::map<ObjectId, int> count_links(const Machine& machine, const std::vector<Target>& blocks) {
  std::map<ObjectId, int> links;
  for (const Target& block : blocks) {
    for (const ObjectId id : pointees(machine.look(block.address.object).contents)) ++links[id];
  }
  return links;
}

void apply_policy(Machine& machine, const Target& root, const ir::Policy& policy,
                  std::vector<Target>& blocks) {
  const auto is_member = [&](ir::Id owner, const std::string& name) {
    return owner == policy.type && name == policy.member;
  };
  const std::vector<Target> chosen =
      MemberSelector(machine, root.clause, is_member).select(root.address, root.item().type);
  const Loss loss{LossKind::kPolicy, root.item().span};
  // A member that holds no pointer travels with its struct, and yet keeps its host value.
  if (llvm::none_of(chosen, is_block)) {
    for (const Target& part : chosen) {
      forget_values(machine, part.address.object, {LossKind::kLibraryCall});
      lift_suspicion(machine, part.address.object, Side::kHost);
    }
    return;
  }
  std::map<ObjectId, int> links = count_links(machine, blocks);
  for (const Target& target : llvm::make_filter_range(chosen, is_block)) {
    const ObjectId id = target.address.object;
    // The root may reach it in a way that has no policy too.
    if (links[id] > 1 || id == root.address.object) return lose(machine, target.address, loss);
    for (Target& block : blocks) {
      if (block.address.object == id) block.policy = policy.kind;
    }
  }
}

}  // namespace

Target whole_block(const Machine& machine, const Clause& clause, ObjectId id) {
  const std::optional<Polynomial>& size = machine.look(id).size;
  return {clause, Value::address(id), size ? Region{0, *size} : Region::anywhere()};
}

std::vector<Target> named_members(Machine& machine, const Target& root) {
  const auto is_named = [&](ir::Id /*owner*/, const std::string& name) {
    return llvm::any_of(root.item().members,
                        [&](llvm::StringRef member) { return last_name(member) == name; });
  };
  const std::vector<std::string>& members = root.item().members;
  const auto is_root = [](llvm::StringRef member) { return last_name(member).empty(); };
  std::vector<Target> targets =
      MemberSelector(machine, root.clause, is_named).select(root.address, root.item().type);
  if (llvm::any_of(members, is_root)) {
    for (const ObjectId block : reachable(machine, root.address.targets()))
      targets.push_back(whole_block(machine, root.clause, block));
  }
  // Which elements a subscript picks is not followed.
  for (Target& target : targets) target.is_one_of_many |= llvm::any_of(members, has_subscript);
  return targets;
}

void apply_policies(Machine& machine, const Target& root, std::vector<Target>& blocks) {
  std::set<std::pair<ir::Id, std::string>> done;
  for (const ir::Unit* unit : machine.trace.program.units()) {
    if (unit->has_unread_policies)
      lose(machine, root.address, {LossKind::kPolicy, root.item().span});
    for (const ir::Policy& policy : unit->policies) {
      if (done.emplace(policy.type, policy.member).second)
        apply_policy(machine, root, policy, blocks);
    }
  }
  std::erase_if(blocks, [&](const Target& block) {
    const bool is_skipped = block.policy == ir::Policy::Kind::kSkip;
    const ObjectId id = block.address.object;
    if (is_skipped && machine.look(id).mappings.empty())
      forget_presence(machine, id, {LossKind::kPolicy, root.item().span});
    return is_skipped;
  });
}

}  // namespace ferry::analysis
