// Evidence and fixes that more than one rule needs.
#pragma once

#include "checker/rules/context.h"

namespace ferry::rules {

// What device code does with an object between two times, whether or not it was mapped.
struct DeviceUses {
  const Use* first = nullptr;
  std::optional<Region> hull;  // if all the uses have exact ends that can be compared
  bool reads = false;
  bool writes = false;
  bool writes_all = false;  // of the hull

  Direction needed() const { return {reads || !writes_all, writes}; }
};
DeviceUses device_uses(const Context& context, ObjectId object, Time from = 0, Time to = ~Time{0});

// The time at which a structured directive's body has ended.
Time end_of(const Context& context, const Execution& execution);

std::optional<Region> whole_object(const Context& context, const State& state, ObjectId object);

// The section that a clause names, as evaluated there.
std::optional<Region> region_of(const Context& context, const Clause& clause, ObjectId object);

// Makes the clause name `region` instead.
void resize_clause(const Context& context, Rewriter& rewriter, const Clause& clause,
                   ObjectId object, const Region& region,
                   std::optional<Direction> direction = std::nullopt);

// Widens the clause that made a mapping, and the others that name the same section.
std::optional<report::Fix> widen_mapping(const Context& context, ObjectId object,
                                         const Mapping& mapping, const Region& wanted,
                                         Direction also_needed, bool is_certain);

// The statements around `site` that began after `time` and have room beside them, outermost first.
std::vector<const Step*> statements_since(const Site& site, Time time);

// Adds an update between the write that made the mark and the read, on whichever side has names.
std::optional<report::Fix> add_update(const Context& context, const State& state, ObjectId object,
                                      const Mark& mark, const Site& read, Side destination);

// If a transfer since the write copied too little, says so and widens it.
std::optional<report::Fix> widen_short_transfer(const Context& context, Draft& draft,
                                                ObjectId object, const Mark& mark, const Use& read,
                                                Side destination);

// The clause that left the device with a host address by naming a pointer with no section, if any.
Clause clause_without_range(const WrongSide& wrong);

// The mapped object that holds a pointer to `object`, if there is one.
std::optional<std::pair<ObjectId, Mapping>> mapped_holder(const Context& context,
                                                          const State& state, ObjectId object);

// Whether an exit left the data mapped for good, because it was entered more often.
bool is_never_released(const Context& context, const OutdatedRead& read);

}  // namespace ferry::rules
