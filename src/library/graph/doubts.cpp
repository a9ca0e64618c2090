#include "graph/doubts.h"

#include "support/error.h"

namespace ferry {

std::string why_unfollowed(Address value, const Link& link) {
  const bool is_empty_allocation = heap::find(value) == Range{value, value + 1};
  if (value == 0 || is_empty_allocation || (link.in_union && !looks_like_address(value))) return "";
  if (link.shape) return looks_like_address(value) ? "" : "holds no address";
  if (link.kind == Link::Kind::kHandle || link.may_be_handle) return "a handle";
  if (link.in_union) return "a union member that points at nothing known";
  const Range block = heap::find(value);
  if (!block.empty())
    return "points into a block that has no room for a '" + title(*link.target) + "'";
  return "points at nothing known";
}

void require_all_followed(const Graph& graph) {
  const Unfollowed* first = nullptr;
  for (const Unfollowed& pointer : graph.unfollowed) {
    const bool is_earlier = !first || pointer.slot < first->slot;
    if (is_earlier && pointer.link && !pointer.is_guess &&
        !why_unfollowed(pointer.value, *pointer.link).empty()) {
      first = &pointer;
    }
  }
  const std::string remedy = ". Set it to null, give it the policy skip, or in C and C++ a shape";
  if (first) {
    throw Error(
        FERRY_ERROR_UNFOLLOWED,
        "strict mode refuses this pointer: " + why_unfollowed(first->value, *first->link) + remedy,
        {.slot = first->slot});
  }
  (graph.suspect - graph.guessed).for_each(kEverywhere, [&](Range block) {
    throw Error(FERRY_ERROR_UNFOLLOWED,
                "strict mode refuses this pointer: it, or one that leads to it, lands in a block "
                "that does not look like its type" +
                    remedy,
                {.block = block.start});
  });
}

}  // namespace ferry
