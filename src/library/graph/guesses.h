// Finds the pointers in bytes of unknown type, as a conservative collector does: a word that leads
// into a live block is taken for one.
//
// A number that is taken for a pointer reaches the kernel changed, and in a large array of integers
// some will hit by chance. They are told by their company: around them lie more words that look like
// addresses, and lead nowhere.
#pragma once

#include <vector>

#include "graph/locator.h"

namespace ferry {

// So many bytes are judged together.
inline constexpr size_t kGuessedAtOnce = 64 * 1024;

struct Guesses {
  std::vector<Address> slots;
  std::vector<Address> passed_over;  // these lead into a block, but are likelier to be numbers
};

// Characters and bytes need better evidence than what lies behind a void*.
Guesses guess_pointers(Locator& locator, Range bytes, const Type& type);

// Changes when a word that may be a pointer does. Fewer than eight bytes count as they are.
uint64_t fingerprint_of_bytes(Range bytes);

}  // namespace ferry
