// The lines of a plan by the points at which they run, and what one transfer does for another.
#pragma once

#include "checker/placement/plan/transfer.h"
#include "checker/placement/usage/search.h"

namespace ferry::placement {

class Schedule {
 public:
  Schedule(Lines& lines, const Usage& usage);

  Lines& lines;
  const Usage& usage;

  // Visits the transfers and events that may come before or after a transfer, the nearest first.
  // A path that reaches the start of the program ends in `at_start`.
  struct Visitor {
    std::function<Verdict(const Transfer&, Time horizon)> transfer;
    std::function<Verdict(const Event&, Time horizon)> event;
    Verdict at_start = Verdict::kStop;
    std::function<bool(PointId, Time horizon)> ends;  // a path at a point, if it is given
  };
  bool find_before(const Transfer& start, const Visitor& visitor) const {
    return find(start, visitor, true);
  }
  bool find_after(const Transfer& start, const Visitor& visitor) const {
    return find(start, visitor, false);
  }

  llvm::ArrayRef<const Transfer*> at(PointId point) const;

  // Whether `outer` surely holds all of `inner`, which is from where the search began.
  bool covers(const Datum& outer, const Datum& inner, Time horizon) const;
  bool may_overlap(const Datum& other, const Datum& own, Time horizon) const;
  Datum datum_of(const Event& event) const;

 private:
  bool find(const Transfer& start, const Visitor& visitor, bool goes_back) const;
  bool is_steady(const Datum& datum, Time horizon) const;

  std::unordered_map<PointId, std::vector<const Transfer*>> by_point_;
};

// pruning.cpp
void drop_needless(Schedule& schedule);
bool is_needed_send(const Transfer& send, const Schedule& schedule);

// Whether the fetch may bring what a kernel's write has left, for one that `matters`.
bool find_results(const Transfer& fetch, const Schedule& schedule,
                  llvm::function_ref<bool(const Event& write, Time horizon)> matters);

// refills.cpp: returns whether it dropped any.
bool drop_fetches_before_refills(Schedule& schedule);

// merging.cpp: a mapping takes the place of the first send, and an unmapping that of the last fetch.
void merge(Schedule& schedule);

// guards.cpp
void add_waits(Schedule& schedule);
void note_absences(Schedule& schedule, std::vector<Failure>& failures);

// structs.cpp
void spell_structs(Schedule& schedule, const report::Sources& sources,
                   std::vector<Failure>& failures);

}  // namespace ferry::placement
