#include "checker/placement/naming/shape.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "checker/ir/build.h"

namespace ferry::placement {
namespace {

using TypeKind = ir::Type::Kind;

struct Leaf {
  Path path;
  ir::Id owner = 0;
  const ir::Type* type = nullptr;
  Offsets offsets;
};

void add_leaves(Leaf part, const ir::Program& program, std::vector<Leaf>& leaves, ir::Id id) {
  const ir::Type& type = *(part.type = &program.type(id));
  if (type.kind == TypeKind::kArray && program.type(type.element).size > 0) {
    const std::int64_t size = program.type(type.element).size;
    part.offsets =
        part.offsets + (type.size > 0 ? Offsets::below(type.size / size) : Offsets::any()) *
                           Offsets::exactly(size);
    return add_leaves(part, program, leaves, type.element);
  }
  if (type.kind != TypeKind::kRecord || type.members.empty())
    return leaves.push_back(std::move(part));
  for (const ir::Type::Member& member : type.members) {
    Leaf inner{part.path, part.owner, nullptr, part.offsets + Offsets::exactly(member.offset)};
    if (!member.is_accessor && !member.name.empty()) {
      inner.path.push_back(is_shadowed(member, type) ? "" : member.name);
      inner.owner = id;
    }
    add_leaves(std::move(inner), program, leaves, member.type);
  }
}

std::vector<Leaf> leaves_of(ir::Id type, const ir::Program& program) {
  std::vector<Leaf> leaves;
  add_leaves({.offsets = Offsets::any() * Offsets::exactly(program.type(type).size)}, program,
             leaves, type);
  return leaves;
}

bool is_pointer(const Leaf& leaf) {
  return leaf.type->kind == TypeKind::kPointer || leaf.type->kind == TypeKind::kDescriptor;
}

// Finds every way from a root to some targets. Where a pointer leads to the start of an array that
// there is only one of, the pointers into its middle add nothing.
class PathFinder {
 public:
  PathFinder(const Datum& datum, const Usage& usage) : datum_(datum), usage_(usage) {
    owned_ = usage.tracked_of(usage.flow.symbols[datum.base].targets);
    if (owned_.count() > 1 || !usage.are_single(owned_)) owned_.clear();
    for (const ObjectId holder : usage.tracked) {
      for (const Link& link : usage[holder].links) {
        const Target& target = *link.value.begin();
        const bool is_sure =
            usage[holder].is_born_once && link.offsets.is_exact() && link.value.size() == 1;
        if (is_sure && target.offsets == Offsets() && usage[target.object].is_born_once)
          owned_.set(target.object);
      }
    }
  }

  std::set<Path> paths;

  bool visit(ObjectId object, ir::Id type, const Path& path) {
    if (!open_.test_and_set(object)) return false;
    bool is_sure = !datum_.objects.test(object) || add_members(object, type, path);
    for (const Slot& slot : slots_of(object, type, usage_)) {
      Path longer = path;
      llvm::append_range(longer, slot.path);
      for (const Target& next : slot.is_followed ? slot.value : Targets()) {
        const bool is_detour =
            owned_.test(next.object) && (next.offsets != Offsets() || open_.test(next.object));
        if (usage_.tracked.test(next.object) && !is_detour)
          is_sure = is_sure && visit(next.object, slot.pointee, longer);
      }
    }
    open_.reset(object);
    return is_sure;
  }

 private:
  bool add_members(ObjectId object, ir::Id type, const Path& path) {
    if (usage_[object].links.empty()) {
      paths.insert(path);
      return !path.empty();
    }
    bool is_found = false;
    for (const Leaf& leaf : leaves_of(type, usage_.flow.pointers.program)) {
      if (!may_overlap(Targets(object, leaf.offsets), leaf.type->size, datum_.targets, datum_.size))
        continue;
      if (leaf.path.empty() || is_pointer(leaf)) return false;
      Path longer = path;
      llvm::append_range(longer, leaf.path);
      paths.insert(std::move(longer));
      is_found = true;
    }
    return is_found;
  }

  const Datum& datum_;
  const Usage& usage_;
  ObjectSet open_;
  ObjectSet owned_;
};

// Adds to the datum what the path leads to in the object.
void add_moved(ObjectId object, ir::Id type, llvm::ArrayRef<std::string> path, const Usage& usage,
               std::set<std::pair<ObjectId, std::size_t>>& seen, Datum& datum) {
  if (!seen.emplace(object, path.size()).second) return;
  const bool is_tracked = usage.tracked.test(object);
  if (is_tracked && path.empty()) datum.targets.add(Target{object, Offsets::any()});
  for (const Leaf& leaf : leaves_of(type, usage.flow.pointers.program)) {
    const std::size_t common = std::min(path.size(), leaf.path.size());
    if (path.take_front(common) != llvm::ArrayRef(leaf.path).take_front(common)) continue;
    if (is_pointer(leaf)) {
      for (const Target& next : usage.flow.pointers.load(Targets(object, leaf.offsets)))
        add_moved(next.object, leaf.type->element, path.drop_front(common), usage, seen, datum);
    } else if (is_tracked && !path.empty() && common == path.size()) {
      datum.targets.add(Target{object, leaf.offsets});
      datum.size = std::max(datum.size == kFar ? 0 : datum.size, leaf.type->size);
    }
  }
}

}  // namespace

std::vector<Slot> slots_of(ObjectId object, ir::Id type, const Usage& usage) {
  std::vector<Slot> slots;
  for (const Leaf& leaf : leaves_of(type, usage.flow.pointers.program)) {
    if (!is_pointer(leaf)) continue;
    const bool is_followed =
        usage.tracked.test(object) && llvm::any_of(usage[object].links, [&](const Link& link) {
          return may_overlap(link.offsets, ir::kPointerSize, leaf.offsets, ir::kPointerSize);
        });
    slots.push_back({leaf.path, leaf.owner, leaf.type->element,
                     usage.flow.pointers.load(Targets(object, leaf.offsets)), is_followed});
  }
  return slots;
}

bool has_pointers(ir::Id type, const ir::Program& program) {
  return llvm::any_of(leaves_of(type, program), is_pointer);
}

std::optional<Datum> members_holding(const Targets& targets, std::int64_t size, SymbolId base,
                                     const Root& root, const Usage& usage) {
  const Datum wanted{Datum::Form::kGraphMember, base, {}, targets, size, usage.tracked_of(targets)};
  PathFinder finder(wanted, usage);
  for (const ObjectId object : usage.tracked_of(usage.flow.symbols[base].targets)) {
    if (!finder.visit(object, root.type, {})) return std::nullopt;
  }
  const auto has_no_name = [](const Path& path) { return llvm::is_contained(path, ""); };
  if (finder.paths.empty() || llvm::any_of(finder.paths, has_no_name)) return std::nullopt;
  Datum datum = members_along(finder.paths, base, root, usage);
  if (size == kFar) datum.wholly_moved = wanted.objects;
  return datum;
}

Datum members_along(const std::set<Path>& paths, SymbolId base, const Root& root,
                    const Usage& usage) {
  Datum datum{.form = Datum::Form::kGraphMember, .base = base, .root_type = root.type};
  for (const Path& path : paths) {
    std::set<std::pair<ObjectId, std::size_t>> seen;
    for (const Target& target : usage.flow.symbols[base].targets)
      add_moved(target.object, root.type, path, usage, seen, datum);
    datum.members.push_back(llvm::join(path, root.is_fortran ? "%" : "."));
  }
  datum.objects = datum.targets.objects();
  return datum;
}

}  // namespace ferry::placement
