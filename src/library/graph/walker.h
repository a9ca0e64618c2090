// One thread's part in a walk.
//
// A block is scanned once for each type that reaches it. The exception is a pointer to a member,
// such as `&node->next`: taking the node for an array of that member's type would find false links.
// So a type that occurs inside others waits until all other work is done, and is dropped if one of
// those has reached the block by then.
#pragma once

#include <array>
#include <vector>

#include "graph/graph.h"
#include "graph/marks.h"
#include "graph/members.h"
#include "graph/resolver.h"
#include "graph/work_queue.h"

namespace ferry {

struct Task {
  Objects objects;
  Address doubtful_pointer = 0;  // the one that led here, if it may point at a member
};

struct SharedWalk {
  // The numbers of the sets of marks. Each block is in at least one of the first three.
  enum : uint32_t {
    kBlocks,
    kSuspectBlocks,  // of numbers, behind a suspect pointer
    kSectionBlocks,  // of which a part reaches only a section
    kSlots,
    kSpareSlots,  // beyond a section, where a kernel may add elements
    kFixedBlocks,
    kTables,
  };
  static uint32_t scanned_as(const Type& type) { return kTables + 2 * type.id; }
  static uint32_t scanned_in_section_as(const Type& type) { return scanned_as(type) + 1; }

  const Selection* part = nullptr;  // null for a walk from a root
  Caveats avoided = 0;              // links with any of these are left alone
  std::atomic<Caveats> met = 0;
  std::atomic<bool> depends_on_more_than_slots = false;
  Marks marks;
  WorkQueue<Task> queue;
};

class Walker {
 public:
  Walker(SharedWalk& shared, Resolver resolver, size_t cache_size);

  void reach(const Target& target, Address doubtful_pointer = 0);

  // Returns true once the walk is over, or false after about this many links.
  bool work(size_t most);

  // Hands over what is left to do, and what only this thread has found.
  void finish(Graph& graph);

 private:
  // The array that a pointer of some type last led to. The next one often leads there too.
  struct Recent {
    const Type* type = nullptr;
    Address first = 0;
    size_t bytes = 0;
    size_t stride = 1;
  };

  void add_block(const Target& target, Range reached);
  bool leads_back(const Objects& objects) const;
  void add_spare_slots(const Objects& section);
  void enqueue(const Objects& objects, Address doubtful_pointer);
  void enqueue_section(const Objects& objects);
  bool admits(Caveats caveats);
  bool points_at_member(const Task& task);
  void share_tasks();
  void perform(const Task& task);
  void share_slices(const Objects& objects, size_t length);
  void note_landmarks(const Objects& objects);
  void scan(const Objects& objects);
  bool follow_quickly(Address pointer, const Type& target);
  void visit(Address slot, const Link& link);
  void follow(Address slot, const Link& link);
  void follow_shaped(Address member, const Link& link);
  void keep_owner_state(Address slot, const Link& link);
  void add_slot(Address slot);

  SharedWalk& shared_;
  Resolver resolver_;
  Marker marker_;
  MarkBatch blocks_{marker_, SharedWalk::kBlocks};
  MarkBatch slots_{marker_, SharedWalk::kSlots};
  MarkBatch tables_{marker_, SharedWalk::kTables};
  std::vector<Task> own_tasks_;
  std::vector<Task> doubtful_tasks_;
  std::array<Recent, 64> recent_;
  std::vector<size_t> landmark_objects_;  // for each type
  Objects last_section_;
  uint64_t fingerprint_ = 0;
  bool may_take_whole_blocks_;
  Caveats met_ = 0;
  bool depends_on_more_than_slots_ = false;
  Address last_vector_ = 0;
  size_t work_done_ = 0;
  size_t last_sharing_ = 0;
  Graph found_;
};

}  // namespace ferry
