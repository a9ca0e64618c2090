#include "graph/walker.h"

#include "graph/fingerprint.h"
#include "graph/shape.h"

namespace ferry {
namespace {

// Amounts of work, counted in links.
constexpr size_t kSlice = 16384;
constexpr size_t kWorkBetweenSharing = 2048;

// Landmarks come from the first objects of each type, unless those lie in a longer array.
constexpr size_t kFewObjects = 16;

}  // namespace

Walker::Walker(SharedWalk& shared, Resolver resolver, size_t cache_size)
    : shared_(shared),
      resolver_(std::move(resolver)),
      marker_(shared.marks, cache_size),
      may_take_whole_blocks_(!shared.part || !resolver_.has_named_blocks()) {}

void Walker::reach(const Target& target, Address doubtful_pointer) {
  add_block(target, target.block.room);
  enqueue(target.objects, doubtful_pointer);
}

void Walker::add_block(const Target& target, Range reached) {
  const Block& block = target.block;
  const Address start = block.extent.start;
  if (block.storage != Block::Storage::kHeap && marker_.claim(SharedWalk::kFixedBlocks, start)) {
    found_.blocks.fixed.push_back({block.extent, block.storage == Block::Storage::kConstant});
  }
  if (target.is_suspect && !target.objects.type->has_links()) {
    marker_.claim(SharedWalk::kSuspectBlocks, start);
  } else if (shared_.part && reached != block.extent) {
    marker_.claim(SharedWalk::kSectionBlocks, start);
    std::vector<Range>& sections = found_.sections;
    if (sections.empty() || sections.back().end != reached.start) sections.push_back(reached);
    sections.back().end = reached.end;
  } else {
    blocks_.add(start);
  }
}

// A member's pointers often lead back to its owner, and from there to everything.
bool Walker::leads_back(const Objects& objects) const {
  if (!shared_.part || objects.type->kind != Type::Kind::kRecord) return false;
  const std::vector<Objects>& passed = shared_.part->passed;
  auto each = std::ranges::lower_bound(passed, objects.first, {}, &Objects::first);
  for (; each != passed.end() && each->first < objects.first + objects.type->size; ++each) {
    if (has_member_at(*objects.type, each->first - objects.first, *each->type)) return true;
  }
  return false;
}

bool Walker::work(size_t most) {
  while (work_done_ < most) {
    if (own_tasks_.empty()) {
      shared_.queue.put_off(doubtful_tasks_);
      doubtful_tasks_.clear();
      const std::optional<Task> task = shared_.queue.pop();
      if (!task) return true;
      own_tasks_.push_back(*task);
    }
    const Task task = own_tasks_.back();
    own_tasks_.pop_back();
    perform(task);
    if (work_done_ >= last_sharing_ + kWorkBetweenSharing) share_tasks();
  }
  return false;
}

void Walker::finish(Graph& graph) {
  shared_.queue.push(own_tasks_);
  shared_.queue.put_off(doubtful_tasks_);
  blocks_.flush();
  slots_.flush();
  tables_.flush();
  shared_.met |= met_;
  if (depends_on_more_than_slots_) shared_.depends_on_more_than_slots = true;
  const auto append = [](auto& all, const auto& more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  append(graph.blocks.fixed, found_.blocks.fixed);
  append(graph.unfollowed, found_.unfollowed);
  append(graph.offset_pointers, found_.offset_pointers);
  append(graph.host_state, found_.host_state);
  append(graph.sections, found_.sections);
  graph.may_be_offset = std::max(graph.may_be_offset, found_.may_be_offset);
  append(graph.kept, found_.kept);
  append(graph.landmarks, found_.landmarks);
  graph.fingerprint = graph.fingerprint.value_or(0) + fingerprint_;
}

void Walker::enqueue(const Objects& objects, Address doubtful_pointer) {
  const Type& type = *objects.type;
  if (!type.has_links() || objects.count == 0) return;
  // A strided view of a block must not pass for a scan of all of it.
  const Address view = objects.first + (objects.stride > type.size ? 1 : 0);
  if (!marker_.claim(SharedWalk::scanned_as(type), view)) return;
  tables_.add(objects.block.start);

  const bool is_doubtful = doubtful_pointer != 0 && objects.block.size() > type.size &&
                           !resolver_.containers_of(type).empty();
  const Task task{objects, is_doubtful ? doubtful_pointer : 0};
  (is_doubtful && shared_.queue.can_put_off() ? doubtful_tasks_ : own_tasks_).push_back(task);
}

// Sections may overlap in any way, so each of their objects is claimed on its own.
void Walker::enqueue_section(const Objects& section) {
  const bool is_repeated = section.type == last_section_.type &&
                           section.first == last_section_.first &&
                           section.count <= last_section_.count;
  if (!section.type->has_links() || is_repeated) return;
  last_section_ = section;
  add_spare_slots(section);
  const uint32_t set = SharedWalk::scanned_in_section_as(*section.type);
  for (size_t i = 0; i < section.count; ++i) {
    Objects fresh = section;
    fresh.first = section.at(i);
    for (fresh.count = 0; i < section.count && marker_.claim(set, section.at(i)); ++i)
      ++fresh.count;
    if (fresh.count > 0) own_tasks_.push_back({fresh});
  }
}

// They are not followed, but a link that a kernel puts there comes back as a host address.
void Walker::add_spare_slots(const Objects& section) {
  const Range block = section.block;
  const bool is_array =
      (section.first - block.start) % section.stride == 0 && block.size() % section.stride == 0;
  const bool has_spare = section.count * section.stride < block.size();
  const Address whole_block = block.start + 1;  // no object starts there
  if (!is_array || !has_spare ||
      !marker_.claim(SharedWalk::scanned_in_section_as(*section.type), whole_block))
    return;
  for (Address object = block.start; object < block.end; object += section.stride) {
    for (const Link& link : section.type->links) {
      if (link.kind == Link::Kind::kPointer)
        marker_.claim(SharedWalk::kSpareSlots, object + link.offset);
    }
  }
}

bool Walker::admits(Caveats caveats) {
  met_ |= caveats;
  return (caveats & shared_.avoided) == 0;
}

bool Walker::points_at_member(const Task& task) {
  const Type& type = *task.objects.type;
  const Range block = task.objects.block;
  return std::ranges::any_of(resolver_.containers_of(type), [&](const Type* outer) {
    return outer->size <= block.size() &&
           has_part(*outer, (task.doubtful_pointer - block.start) % outer->size, type) &&
           marker_.has(SharedWalk::scanned_as(*outer), block.start);
  });
}

void Walker::share_tasks() {
  last_sharing_ = work_done_;
  const size_t half = own_tasks_.size() / 2;
  if (half == 0 || !shared_.queue.has_idle_threads()) return;
  shared_.queue.push(std::span(own_tasks_).first(half));
  own_tasks_.erase(own_tasks_.begin(), own_tasks_.begin() + static_cast<ptrdiff_t>(half));
}

void Walker::perform(const Task& task) {
  if (task.doubtful_pointer != 0 && points_at_member(task)) return;
  Objects objects = task.objects;
  const Type& type = *objects.type;
  const std::optional<Objects> tail = objects.tail();
  if (tail && admits(type.tail.caveats)) enqueue(*tail, 0);
  if (objects.count <= kFewObjects) note_landmarks(objects);

  const size_t work_each = type.links.size() + type.inner_arrays.size() + 1;
  if (objects.count > 1 && objects.count * work_each > 2 * kSlice) {
    objects.count = kSlice / work_each + 1;
    share_slices(task.objects, objects.count);
  }
  work_done_ += objects.count * work_each;
  scan(objects);
}

// Hands out all but the first slice at once, so that no thread waits for another to wake.
void Walker::share_slices(const Objects& objects, size_t length) {
  std::vector<Task> slices;
  for (size_t from = length; from < objects.count; from += length) {
    Objects& slice = slices.emplace_back(Task{objects}).objects;
    slice.first = objects.at(from);
    slice.count = std::min(length, objects.count - from);
  }
  shared_.queue.push(slices);
}

void Walker::note_landmarks(const Objects& objects) {
  const Type& type = *objects.type;
  if (landmark_objects_.size() <= type.id) landmark_objects_.resize(type.id + 1);
  size_t& noted = landmark_objects_[type.id];
  for (size_t i = 0; i < objects.count && noted < kFewObjects; ++i, ++noted) {
    for (const Link& link : type.links) {
      const Address slot = objects.at(i) + link.offset;
      if (link.is_followed() && read_slot(slot) != 0) found_.landmarks.push_back(slot);
    }
  }
}

void Walker::scan(const Objects& objects) {
  const std::span<const Link> links = objects.type->links;
  const std::span<const InnerArray> inner_arrays = objects.type->inner_arrays;
  for (size_t i = 0; i < objects.count; ++i) {
    const Address object = objects.at(i);
    for (const Link& link : links) {
      const Address slot = object + link.offset;
      const bool is_plain =
          link.kind == Link::Kind::kPointer && !link.may_be_end && link.caveats == 0;
      if (is_plain && follow_quickly(read_slot(slot), *link.target)) {
        add_slot(slot);
      } else {
        visit(slot, link);
      }
    }
    for (const InnerArray& array : inner_arrays) {
      if (admits(array.caveats)) own_tasks_.push_back({objects.inner(i, array)});
    }
  }
}

// Settles nearly all pointers: null, into the last array, or to the start of a block of numbers.
inline bool Walker::follow_quickly(Address pointer, const Type& target) {
  if (pointer == 0) return true;
  const Recent& recent = recent_[target.id % recent_.size()];
  const size_t offset = pointer - recent.first;
  if (offset < recent.bytes && recent.type == &target && offset % recent.stride == 0) return true;

  const bool may_start_block = pointer % heap::kAlignment == 0 && pointer < kAddressLimit;
  if (target.kind != Type::Kind::kScalar || !may_start_block || !may_take_whole_blocks_)
    return false;
  if (heap::size_at(pointer) < std::max<size_t>(target.size, 1)) return false;
  blocks_.add(pointer);
  return true;
}

[[gnu::noinline]] void Walker::visit(Address slot, const Link& link) {
  if (!admits(link.caveats)) return;
  switch (link.kind) {
    case Link::Kind::kHostState:
    case Link::Kind::kSkipped:
      found_.host_state.push_back({slot, slot + link.extra});
      break;
    case Link::Kind::kKept:
      found_.kept.push_back({slot, slot + link.extra});
      break;
    case Link::Kind::kShaped:
      follow_shaped(slot, link);
      break;
    case Link::Kind::kOwnerCounts:
      keep_owner_state(slot, link);
      break;
    case Link::Kind::kVectorCursor:
      // The vector's first pointer has the block, and has just been visited.
      if (last_vector_ == slot - link.extra) add_slot(slot);
      break;
    case Link::Kind::kHandle:
      found_.unfollowed.push_back({slot, read_slot(slot), &link, true});
      break;
    default:
      follow(slot, link);
  }
}

void Walker::follow(Address slot, const Link& link) {
  const Address pointer = read_slot(slot);
  const std::optional<Target> target = resolver_.follow(slot, link);
  if (pointer != 0 && !target) {
    found_.unfollowed.push_back({slot, pointer, &link, false});
    return;
  }
  add_slot(slot);
  if (link.kind == Link::Kind::kVectorBegin) last_vector_ = slot;
  if (!target || leads_back(target->objects)) return;
  if (target->may_be_offset) found_.may_be_offset = slot;

  const Objects& objects = target->objects;
  // Numbers lead nowhere, so no second walk is needed to learn what hangs from them.
  if (target->is_suspect && !objects.type->has_links()) return reach(*target);
  if (target->is_suspect && !admits(kSuspect)) return;
  const bool is_plain = link.kind == Link::Kind::kPointer && objects.stride <= objects.type->size;
  reach(*target, is_plain && !link.is_allocatable() ? pointer : 0);
  if (is_plain) {
    recent_[link.target->id % recent_.size()] = {link.target, objects.first,
                                                 objects.count * objects.stride, objects.stride};
  }
}

void Walker::follow_shaped(Address member, const Link& link) {
  depends_on_more_than_slots_ = true;
  follow_shape(resolver_, member, *link.shape, [&](const ShapedPointer& pointer) {
    ++work_done_;
    const Address value = read_slot(pointer.slot);
    if (value != 0 && !pointer.target) {
      found_.unfollowed.push_back({pointer.slot, value, &link, true});
      return;
    }
    add_slot(pointer.slot);
    if (!pointer.target) return;
    const Target& target = *pointer.target;
    if (target.bias != 0) found_.offset_pointers.push_back({pointer.slot, target.bias});
    if (leads_back(target.objects)) return;
    add_block(target, {target.objects.first, target.objects.at(target.objects.count)});
    if (target.objects.type->has_links()) tables_.add(target.block.extent.start);
    if (pointer.is_last) enqueue_section(target.objects);
  });
}

// A shared_ptr's two pointers must stay a pair, and its counts must stay true.
void Walker::keep_owner_state(Address slot, const Link& link) {
  depends_on_more_than_slots_ = true;
  found_.host_state.push_back({slot - std::min(link.offset, kPointerSize), slot + kPointerSize});
  const Range counts{read_slot(slot), read_slot(slot) + link.extra};
  if (heap::find(counts.start).contains(counts)) found_.host_state.push_back(counts);
}

inline void Walker::add_slot(Address slot) {
  slots_.add(slot);
  fingerprint_ += fingerprint(slot, read_slot(slot));
}

}  // namespace ferry
