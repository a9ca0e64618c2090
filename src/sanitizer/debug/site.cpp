#include "sanitizer/debug/site.h"

#include <set>

#include "sanitizer/base/lock.h"
#include "sanitizer/debug/modules.h"

namespace ferry::sanitizer {

const Site* intern(const Site& calls) {
  const Lock lock;
  return &*the<std::set<Site>>().insert(calls).first;
}

const Site* site_from_frame(Address frame, Range stack) {
  // Enough to get out of an unoptimised std::vector.
  constexpr size_t kMostCalls = 12;
  const Lock lock;
  Site& calls = the<Site>();
  calls.clear();
  while (calls.size() < kMostCalls && stack.contains({frame, frame + 2 * kPointerSize})) {
    const Address caller = read_slot(frame + kPointerSize);
    if (!the<Modules>().at(caller)) break;
    calls.push_back(caller);
    stack.start = frame + kPointerSize;
    frame = read_slot(frame);
    if (!stack.contains(frame)) break;
  }
  return intern(calls);
}

}  // namespace ferry::sanitizer
