#include "graph/view_marker.h"

#include <utility>

namespace ferry {
namespace {

// The count before the elements of `new T[n]` takes no more than this.
constexpr size_t kLongestHeader = 256;

// Such a pointer is meant for the first member, and not for an array as long as the variable.
bool leads_to_first_member(const Target& target) {
  const Type& type = *target.objects.type;
  return target.block.has_several_members && target.place == target.block.extent.start &&
         !target.has_known_end && type.is_numbers() && !type.is_untyped();
}

bool takes_whole_block(const Target& target) {
  const Type& type = *target.objects.type;
  const Range block = target.block.extent;
  const size_t offset = target.place - block.start;
  if (target.block.is_vague || target.owner || leads_to_first_member(target)) return false;
  if (target.has_known_end) return offset == 0 || (!type.is_numbers() && offset <= kLongestHeader);
  if (type.placement == Type::Placement::kOneToABlock) return true;
  if (target.block.room != block) return false;
  if (type.is_numbers() || type.is_flexible || type.size == 0) return offset == 0;
  return offset % type.size == 0 && block.size() % type.size == 0;
}

// A guess must not make structs of what a pointer surely takes for an array of numbers.
void add_guesses(const AddressSet& arrays, Views& views) {
  std::map<const Type*, std::vector<Address>> targets;
  std::vector<Address> blocks;
  std::vector<Address> shared;
  for (const Views::Guess& each : std::exchange(views.guesses, {})) {
    if (arrays.contains(each.block)) continue;
    targets[each.type].push_back(each.place);
    blocks.push_back(each.block);
    if (!each.is_whole) shared.push_back(each.block);
  }
  for (auto& [type, places] : targets) {
    views.targets[type] = views.targets[type] | AddressSet::of(std::move(places));
  }
  if (!blocks.empty()) views.structured = views.structured | AddressSet::of(std::move(blocks));
  if (!shared.empty()) views.shared = views.shared | AddressSet::of(std::move(shared));
}

}  // namespace

bool ViewMarker::add(const Target& target, bool is_guess) {
  const Objects& objects = target.objects;
  const Block& block = target.block;
  const bool is_end = target.place == block.room.end && !target.has_known_end;
  const Address end = target.has_known_end ? objects.at(objects.count) : block.room.end;
  const bool is_whole = takes_whole_block(target);
  if (objects.type->is_numbers() && !block.is_vague && block.room == block.extent) {
    const bool is_array = is_whole && end == block.extent.end && !objects.type->is_untyped();
    if (is_array || is_end || target.is_neighbour) return false;
  }
  // A container's links back into its owner say nothing new of that.
  const bool is_node = objects.type->placement != Type::Placement::kAnywhere;
  if (is_node && (objects.count == 0 ||
                  (objects.count == 1 && objects.type->placement == Type::Placement::kBuckets)))
    return false;
  const Address start = block.extent.start;
  const bool is_plain_guess = (is_guess || target.is_neighbour) && !objects.type->is_numbers() &&
                              block.room == block.extent && !block.is_vague && !target.owner &&
                              !target.has_known_end;
  if (is_plain_guess) {
    guesses_.push_back(
        {start, is_end ? target.place - objects.stride : target.place, objects.type, is_whole});
    return true;
  }
  structured_.add(start);
  if (!is_whole) marker_.claim(SharedWalk::kShared, start);
  if (block.is_vague || leads_to_first_member(target)) marker_.claim(SharedWalk::kVague, start);
  add_target(is_end ? target.place - objects.stride : target.place, *objects.type);
  if (target.owner) add_target(start, *target.owner);
  if (target.has_known_end || block.room != block.extent) marker_.claim(SharedWalk::kEnds, end);
  return true;
}

void ViewMarker::add_inner_numbers(Address block, Address place, const Type& type) {
  structured_.add(block);
  if (place != block) marker_.claim(SharedWalk::kShared, block);
  add_target(place, type);
}

void ViewMarker::add_target(Address place, const Type& type) {
  if (std::exchange(last_type_, &type) != &type) types_.insert(&type);
  marker_.claim(SharedWalk::pointed_at_as(type), place);
}

void ViewMarker::finish(Views& views) {
  structured_.flush();
  for (const Type* type : types_) views.targets[type];
  views.guesses.insert(views.guesses.end(), guesses_.begin(), guesses_.end());
}

void ViewMarker::take(Marks& marks, const AddressSet& arrays, Views& views) {
  for (auto& [type, targets] : views.targets)
    targets = marks.take(SharedWalk::pointed_at_as(*type));
  views.ends = marks.take(SharedWalk::kEnds);
  views.structured = marks.take(SharedWalk::kStructured);
  views.shared = marks.take(SharedWalk::kShared);
  views.vague = marks.take(SharedWalk::kVague);
  add_guesses(arrays, views);
  views.also_numbers = views.structured & arrays;
}

}  // namespace ferry
