// A block is scanned once for each type that reaches it, so the order of the threads does not decide
// what is found. A small graph is walked by the caller alone; threads join once it proves large.
#include "graph/walk.h"

#include <unordered_map>

#include "graph/fingerprint.h"
#include "graph/marks.h"
#include "graph/work_queue.h"
#include "support/workers.h"

namespace ferry {
namespace {

// The numbers of the sets in Marks. Each type has one more, of the places scanned as that type.
constexpr uint32_t kBlocks = 0;
constexpr uint32_t kSlots = 1;
constexpr uint32_t kScanned = 2;

// Amounts of work, counted in links.
constexpr size_t kSlice = 16384;
constexpr size_t kWorkBeforeThreads = 16384;
constexpr size_t kWorkBetweenSharing = 2048;

// From this size on, it pays to know whether a pointer only names a member of a block's objects.
constexpr size_t kLargeBlock = 4096;

// The pointers of this many objects or fewer are landmarks, until a thread has enough of those.
constexpr size_t kFewObjects = 16;
constexpr size_t kMostLandmarks = 1024;

struct Task {
  Objects objects;
  Address pointer = 0;  // the one that led here, if the objects might be members of larger ones
};

// The types that have reached the large blocks.
class BlockTypes {
 public:
  void add(const Objects& objects) {
    const std::scoped_lock lock(mutex_);
    arrays_.emplace(objects.block.start, objects);
  }

  bool is_member_of_another(const Task& task) {
    const std::scoped_lock lock(mutex_);
    const auto [first, last] = arrays_.equal_range(task.objects.block.start);
    return std::any_of(first, last, [&](const auto& entry) {
      const Objects& outer = entry.second;
      const size_t offset = task.pointer - outer.first;
      return outer.type->size > task.objects.type->size && offset < outer.count * outer.stride &&
             has_part(*outer.type, offset % outer.stride, *task.objects.type);
    });
  }

 private:
  std::mutex mutex_;
  std::unordered_multimap<Address, Objects> arrays_;
};

struct Shared {
  Range root_block;
  Marks marks;
  WorkQueue<Task> queue;
  BlockTypes block_types;
};

class Walker {
 public:
  Walker(Shared& shared, Resolver resolver, size_t cache_size)
      : shared_(shared), resolver_(std::move(resolver)), marker_(shared.marks, cache_size) {}

  void reach(const Target& target, Address pointer) {
    const Block& block = target.block;
    if (block.storage == Block::Storage::kHeap) {
      blocks_.add(block.extent.start);
    } else if (marker_.claim(kScanned, block.extent.start)) {
      found_.blocks.fixed.push_back({block.extent, block.storage == Block::Storage::kConstant});
    }
    const Objects& objects = target.objects;
    if (!objects.type->has_links() || objects.count == 0) return;
    // A strided view of a block must not pass for a scan of all of it.
    const Address view = objects.first + (objects.stride > objects.type->size ? 1 : 0);
    if (!marker_.claim(kScanned + objects.type->id, view)) return;
    const bool is_noted = block.extent.size() >= kLargeBlock || block.extent == shared_.root_block;
    if (is_noted) shared_.block_types.add(objects);
    own_tasks_.push_back({objects, is_noted ? pointer : 0});
  }

  // Returns whether the walk is over, or else stops after about this much work.
  bool work(size_t most) {
    while (work_done_ < most) {
      if (own_tasks_.empty()) {
        const std::optional<Task> task = shared_.queue.pop();
        if (!task) return true;
        own_tasks_.push_back(*task);
      }
      const Task task = own_tasks_.back();
      own_tasks_.pop_back();
      perform(task);
      if (work_done_ >= next_sharing_) share_tasks();
    }
    return false;
  }

  // Hands over what is left to do, and what only this thread has found.
  void finish(Graph& graph) {
    shared_.queue.push(own_tasks_);
    blocks_.flush();
    slots_.flush();
    const auto append = [](auto& all, const auto& more) {
      all.insert(all.end(), more.begin(), more.end());
    };
    append(graph.blocks.fixed, found_.blocks.fixed);
    append(graph.unfollowed, found_.unfollowed);
    append(graph.host_state, found_.host_state);
    append(graph.landmarks, found_.landmarks);
    graph.fingerprint = graph.fingerprint.value_or(0) + fingerprint_;
  }

 private:
  // The array that a pointer of some type last led to. The next one often leads there too.
  struct Recent {
    const Type* type = nullptr;
    Address first = 0;
    size_t bytes = 0;
    size_t stride = 1;
  };

  void share_tasks() {
    next_sharing_ = work_done_ + kWorkBetweenSharing;
    const size_t half = own_tasks_.size() / 2;
    if (half == 0 || !shared_.queue.has_idle_threads()) return;
    shared_.queue.push(std::span(own_tasks_).first(half));
    own_tasks_.erase(own_tasks_.begin(), own_tasks_.begin() + static_cast<ptrdiff_t>(half));
  }

  void perform(const Task& task) {
    if (task.pointer != 0 && shared_.block_types.is_member_of_another(task)) return;
    Objects objects = task.objects;
    const Type& type = *objects.type;
    if (const std::optional<Objects> tail = objects.tail()) own_tasks_.push_back({*tail});

    const size_t work_each = type.links.size() + type.inner_arrays.size() + 1;
    if (objects.count > 1 && objects.count * work_each > 2 * kSlice) {
      const size_t taken = kSlice / work_each + 1;
      Task rest{objects};
      rest.objects.first = objects.at(taken);
      rest.objects.count -= taken;
      shared_.queue.push({&rest, 1});
      objects.count = taken;
    }
    work_done_ += objects.count * work_each;
    if (objects.count <= kFewObjects) note_landmarks(objects);
    scan(objects);
  }

  void note_landmarks(const Objects& objects) {
    for (size_t i = 0; i < objects.count && found_.landmarks.size() < kMostLandmarks; ++i) {
      for (const Link& link : objects.type->links) {
        if (link.target) found_.landmarks.push_back(read_slot(objects.at(i) + link.offset));
      }
    }
  }

  void scan(const Objects& objects) {
    const std::span<const Link> links = objects.type->links;
    const std::span<const InnerArray> inner_arrays = objects.type->inner_arrays;
    for (size_t i = 0; i < objects.count; ++i) {
      const Address object = objects.at(i);
      for (const Link& link : links) {
        const Address slot = object + link.offset;
        if (link.kind == Link::Kind::kPointer && follow_quickly(read_slot(slot), *link.target)) {
          add_slot(slot);
        } else {
          visit(slot, link);
        }
      }
      for (const InnerArray& array : inner_arrays) own_tasks_.push_back({objects.inner(i, array)});
    }
  }

  // Settles nearly all pointers: null, into the last array, or to the start of a block of numbers.
  bool follow_quickly(Address pointer, const Type& target) {
    if (pointer == 0) return true;
    const Recent& recent = recent_[target.id % recent_.size()];
    const size_t offset = pointer - recent.first;
    if (offset < recent.bytes && recent.type == &target && offset % recent.stride == 0) return true;

    const bool may_start_block = pointer % heap::kAlignment == 0 && pointer < heap::kAddressLimit;
    if (target.kind != Type::Kind::kScalar || !may_start_block) return false;
    if (heap::size_at(pointer) < std::max<size_t>(target.size, 1)) return false;
    blocks_.add(pointer);
    return true;
  }

  [[gnu::noinline]] void visit(Address slot, const Link& link) {
    if (link.kind == Link::Kind::kHostState) {
      found_.host_state.push_back({slot, slot + link.extra});
      return;
    }
    const Address pointer = read_slot(slot);
    if (link.kind == Link::Kind::kOwnerCounts) {
      const Range counts{pointer, pointer + link.extra};
      if (heap::find(pointer).contains(counts)) found_.host_state.push_back(counts);
    } else if (link.kind == Link::Kind::kVectorCursor) {
      // The vector's first pointer has the block, and has just been visited.
      if (last_vector_ == slot - link.extra) add_slot(slot);
    } else if (pointer == 0 && link.kind != Link::Kind::kHandle) {
      note_link(slot, link);
    } else if (const std::optional<Target> target = resolver_.follow(slot, link)) {
      note_link(slot, link);
      reach(*target, pointer);
      const Objects& objects = target->objects;
      if (objects.stride > objects.type->size && objects.type->has_links()) return;
      recent_[link.target->id % recent_.size()] = {link.target, objects.first,
                                                   objects.count * objects.stride, objects.stride};
    } else {
      found_.unfollowed.push_back({slot, pointer, &link, link.kind == Link::Kind::kHandle});
    }
  }

  void add_slot(Address slot) {
    slots_.add(slot);
    fingerprint_ += fingerprint(slot, read_slot(slot));
  }

  void note_link(Address slot, const Link& link) {
    add_slot(slot);
    if (link.kind == Link::Kind::kVectorBegin) last_vector_ = slot;
  }

  Shared& shared_;
  Resolver resolver_;
  Marker marker_;
  MarkBatch blocks_{marker_, kBlocks};
  MarkBatch slots_{marker_, kSlots};
  std::vector<Task> own_tasks_;
  std::array<Recent, 64> recent_;
  uint64_t fingerprint_ = 0;
  Address last_vector_ = 0;
  size_t work_done_ = 0;
  size_t next_sharing_ = kWorkBetweenSharing;
  Graph found_;
};

constexpr size_t kSmallCache = 64;
constexpr size_t kLargeCache = 2048;

void walk_on_all_threads(Shared& shared, const Resolver& resolver, Graph& graph) {
  const unsigned threads = workers::available();
  shared.queue.set_thread_count(threads);
  std::mutex graph_mutex;
  workers::run(threads, [&](unsigned) {
    try {
      Walker walker(shared, resolver, kLargeCache);
      walker.work(SIZE_MAX);
      const std::scoped_lock lock(graph_mutex);
      walker.finish(graph);
    } catch (...) {
      shared.queue.stop();
      throw;
    }
  });
}

Graph complete_walk(Shared& shared, const Resolver& resolver, Walker& first_walker) {
  Graph graph;
  if (!shared.root_block.empty()) graph.landmarks.push_back(shared.root_block.start);
  const bool is_over = first_walker.work(kWorkBeforeThreads);
  first_walker.finish(graph);
  if (!is_over) walk_on_all_threads(shared, resolver, graph);

  graph.blocks.heap = shared.marks.take(kBlocks);
  graph.slots = shared.marks.take(kSlots);
  std::ranges::sort(graph.blocks.fixed);
  std::ranges::sort(graph.landmarks);
  normalise(graph.host_state);
  // Where two types disagree about a slot, the one that could follow it is right.
  std::erase_if(graph.unfollowed, [&](Unfollowed each) { return graph.slots.contains(each.slot); });
  return graph;
}

}  // namespace

Graph walk(const Resolver& resolver, const Target& root) {
  Shared shared{.root_block = root.block.extent};
  Walker walker(shared, resolver, kSmallCache);
  walker.reach(root, 0);
  Graph graph = complete_walk(shared, resolver, walker);

  // Only the root's type is the user's own word.
  const std::vector<Link>& links = root.objects.type->links;
  for (Unfollowed& pointer : graph.unfollowed) {
    const bool is_in_root = pointer.slot == root.objects.first + pointer.link->offset &&
                            pointer.link >= links.data() &&
                            pointer.link < links.data() + links.size();
    if (is_in_root && !pointer.link->in_union) pointer.is_surely_pointer = true;
  }
  return graph;
}

Graph walk(const Resolver& resolver, std::span<const Objects> starts) {
  Shared shared;
  for (const Objects& objects : starts) {
    const Task task{objects};
    if (objects.type->has_links()) shared.queue.push({&task, 1});
  }
  Walker walker(shared, resolver, kSmallCache);
  return complete_walk(shared, resolver, walker);
}

}  // namespace ferry
