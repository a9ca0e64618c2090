// What the flow says of each object: how the device uses it, how it lives, and which pointers in it
// a kernel follows.
#pragma once

#include <llvm/ADT/BitVector.h>

#include "checker/placement/flow/regions.h"
#include "checker/report/sources.h"

namespace ferry::placement {

// A pointer that a kernel loads from one object, and follows to others.
struct Link {
  Offsets offsets;
  Targets value;
};

struct Facts {
  std::vector<const Event*> births;
  std::vector<const Event*> deaths;
  std::vector<PointId> moves;      // as the vector grows whose elements it is
  std::vector<const Event*> uses;  // on the device
  Writes device_reads;
  Writes device_writes;
  std::vector<Link> links;
  Sign size = Sign::kPositive;
  bool is_set_up_by_host = false;  // the host writes it before the device first uses it
  bool is_single = false;          // no two of it are alive at once
  bool is_born_once = false;       // and there is only ever one
  std::deque<Event> declarations;  // each passing of it, if it is a function's static variable
  bool is_declared = false;        // a global that is on the device for the whole run

  // By point.
  llvm::BitVector after_write;  // on the device
  llvm::BitVector after_use;
  llvm::BitVector before_use;  // or before the host needs what the device has written
};

class Usage {
 public:
  Usage(Flow& flow, const report::Sources& sources);

  Flow& flow;
  ObjectSet tracked;  // what needs a mapping

  // The statements that choose, start or stop a device, and the last of them before any kernel.
  std::deque<Event> device_changes;
  const Event* device_choice = nullptr;

  const Facts& operator[](ObjectId object) const { return facts_.at(object); }
  ObjectSet tracked_of(const Targets& targets) const { return targets.objects() & tracked; }

  // Whether it is so of any of the objects.
  bool is(llvm::BitVector Facts::* when, const ObjectSet& objects, PointId point) const;
  bool device_touches(Writes Facts::* how, const Targets& targets, std::int64_t size) const;
  bool has_links(const ObjectSet& objects) const;
  bool changes_link(const Event& write) const;
  bool moves(SymbolId base, const Step& within) const;
  bool are_single(const ObjectSet& objects) const;

  // The address of the one instance that can be alive, if one place makes it.
  std::optional<SymbolId> sole_instance(ObjectId object) const;

  // All of the block that a pointer leads into, if that is known.
  std::optional<Hull> block_of(SymbolId base) const;

  // Of the bytes that the block was asked to have. If they are negative, the pointer is null.
  Sign sign_of_size(SymbolId base, State state) const;
  double estimate_bytes(const ObjectSet& objects) const;

 private:
  void find_device_changes(const report::Sources& sources);
  void gather(const Event& event);
  void find_links(const Event& read);
  void find_declarations(const ir::Global& global, Facts& facts) const;
  void study_life(ObjectId object, Facts& facts) const;
  void flood(ObjectId object, Facts& facts) const;
  llvm::BitVector reached(std::vector<PointId> starts, bool goes_back,
                          const std::set<PointId>& stops) const;

  std::map<ObjectId, Facts> facts_;
  std::map<ObjectId, std::vector<PointId>> host_accesses_;
};

}  // namespace ferry::placement
