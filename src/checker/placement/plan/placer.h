// Chooses the statement at which each need is met.
//
// A need can be met at any statement around it, in its own function or in a caller, as long as no
// *barrier* lies within: a kernel that uses the data, or another line that would undo this one. Of
// those where the data can be named, it takes the one that moves the fewest bytes in the whole run.
// That takes an update out of the loop over an array, and leaves it within `if (step % 100 == 0)`.
//
// A line in a function runs for all its callers. So the first choice *pins* the need there for the
// others too, and a pin that does not suit one of them is *banned* for all.
#pragma once

#include "checker/placement/plan/transfer.h"

namespace ferry::placement {

// Whether the source has room for a line there.
using FitsLine = std::function<bool(const Position&)>;

// Whether a section that needs a guard is moved, or all of its array.
enum class GuardedSections : std::uint8_t { kAllowed, kAvoided };

Lines place(const std::vector<Need>& needs, const Usage& usage, const Groups& groups,
            const report::Sources& sources, const FitsLine& fits, GuardedSections sections,
            std::vector<Failure>& failures);

}  // namespace ferry::placement
