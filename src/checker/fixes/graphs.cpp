// Names a member of a graph that libferry has mapped, as its updates do: `"cell.state"`.
#include <deque>

#include "checker/analysis/memory/memory.h"
#include "checker/fixes/fixes.h"

namespace ferry::fixes {
namespace {

using Kind = ir::Type::Kind;
using Path = std::vector<std::string>;

struct Place {
  Value address;
  ir::Id type = 0;
  Path path;
};

// The member of each element that holds all the marked bytes. An array of numbers has none.
void add_marked_member(const Evidence& evidence, const Region& marked, Place& place) {
  const ir::Type& type = evidence.trace.program.type(place.type);
  if (type.kind != Kind::kRecord || type.size == 0) return;
  const Polynomial offset = (marked.start - place.address.number).divide(type.size).remainder;
  const bool steps_by_elements = llvm::all_of(marked.repeats, [&](const Region::Repeat& repeat) {
    return repeat.stride.divide(type.size).remainder == 0;
  });
  if (!offset.is_constant() || !steps_by_elements) return;
  for (const ir::Type::Member& member : type.members) {
    const Region bytes{member.offset, evidence.trace.program.type(member.type).size};
    if (member.is_accessor || member.name.empty() ||
        !covers(bytes, {offset, marked.size}, evidence.prover()))
      continue;
    place.path.push_back(member.name);
    return;
  }
}

// Breadth first, so that the path is a shortest one.
std::optional<Place> find_block(const Evidence& evidence, const State& state, const Place& root,
                                ObjectId target) {
  if (root.address.object == target) return root;
  std::set<ObjectId> seen{root.address.object};
  for (std::deque<Place> queue{root}; !queue.empty(); queue.pop_front()) {
    const Place& place = queue.front();
    const ir::Type& type = evidence.trace.program.type(place.type);
    if (type.kind == Kind::kArray) queue.push_back({place.address, type.element, place.path});
    for (const ir::Type::Member& member : type.members) {
      queue.push_back({place.address.plus(member.offset), member.type, place.path});
      if (!member.is_accessor && !member.name.empty()) queue.back().path.push_back(member.name);
    }
    if (type.kind != Kind::kPointer && type.kind != Kind::kDescriptor) continue;
    const Value pointee =
        peek(evidence.trace, state, place.address, sizeof(void*), ir::Scalar::kAddress);
    if (!pointee.is_address() || !seen.insert(pointee.object).second) continue;
    queue.push_back({pointee, type.element, place.path});
    if (pointee.object == target) return queue.back();
  }
  return std::nullopt;
}

}  // namespace

std::string update_member(const Evidence& evidence, const State& state, const Step* step,
                          ObjectId object, const Mark& mark, Direction direction) {
  const Clause& call = evidence.trace.find(state, object)->mappings.front().created_by;
  const auto blocks = evidence.all<Mapped>();
  const auto root = std::ranges::find(blocks, call, &Mapped::clause);
  if (root == blocks.end()) return {};
  const std::optional<Data> name =
      evidence.names(state, step).data((*root)->object, (*root)->region);
  std::optional<Place> block =
      find_block(evidence, state, {Value::address((*root)->object), call.item->type}, object);
  if (!name || !block) return {};
  add_marked_member(evidence, mark.region, *block);
  return syntax::deep_copy_call(ir::Construct::kUpdate, direction, *name, block->path);
}

}  // namespace ferry::fixes
