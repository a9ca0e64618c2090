// Questions about what a trace does with an object, which several rules and fixes ask.
#pragma once

#include "checker/evidence/evidence.h"

namespace ferry::evidence {

// Null for any other event.
const Use* device_use(const Event& event);

// What device code does with an object between two times, whether or not it was mapped.
struct DeviceUses {
  const Use* first = nullptr;
  std::optional<Region> hull;  // if all the uses have exact ends that can be compared
  bool reads = false;
  bool writes = false;
  bool writes_all = false;  // of the hull

  Direction needed() const { return {reads || !writes_all, writes}; }
};
DeviceUses device_uses(const Evidence& evidence, ObjectId object, Time from = 0,
                       Time to = ~Time{0});

// The time at which a structured directive's body has ended.
Time end_of(const Evidence& evidence, const Execution& execution);

std::optional<Region> whole_object(const Evidence& evidence, const State& state, ObjectId object);

// Whether the program surely has not given the host's copy any value.
bool is_unset_on_host(const Evidence& evidence, const Execution& execution, ObjectId object);

// Whether some of the bytes surely lie outside the array that the clause names.
bool leaves_array(const Evidence& evidence, const Clause& clause, ObjectId object,
                  const Region& region);

// The section that a clause names, as evaluated there.
std::optional<Region> region_of(const Evidence& evidence, const Clause& clause, ObjectId object);

// The statements around `site` that began after `time` and have room beside them, outermost first.
std::vector<const Step*> statements_since(const Site& site, Time time);

// The last transfer between the write and the read, if it copied too little.
const Transferred* short_transfer(const Evidence& evidence, ObjectId object, const Mark& mark,
                                  const Use& read, Side destination);

// An exit that names the block after it was freed, if there is one.
Clause late_exit(const Evidence& evidence, const StorageEnded& event);

// The clause that left the device with a host address by naming a pointer with no section, if any.
Clause clause_without_range(const WrongSide& wrong);

// The mapped object that holds a pointer to `object`, if there is one.
std::optional<std::pair<ObjectId, Mapping>> mapped_holder(const Evidence& evidence,
                                                          const State& state, ObjectId object);

// Whether an exit left the data mapped for good, because it was entered more often.
bool is_never_released(const Evidence& evidence, const OutdatedRead& read);

}  // namespace ferry::evidence
