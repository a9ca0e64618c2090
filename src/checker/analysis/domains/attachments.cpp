#include "checker/analysis/domains/attachments.h"

#include <algorithm>
#include <utility>

namespace ferry::analysis {

bool Attachments::join_with(const Attachments& other) {
  bool weakened = false;
  for (Attachment& attachment : *this) {
    const auto twin = std::ranges::find(other, attachment.slots, &Attachment::slots);
    const bool has_twin = twin != other.end();
    if (!has_twin || twin->target != attachment.target) attachment.target = kNoObject;
    if (attachment.value && (!has_twin || twin->value != attachment.value))
      attachment.value = Value{};
    const bool same = has_twin && twin->count == attachment.count && twin->is_sure &&
                      twin->overwritten_by.item == attachment.overwritten_by.item;
    if (same) continue;
    weakened |= std::exchange(attachment.is_sure, false);
    attachment.overwritten_by = {};
  }
  for (const Attachment& attachment : other) {
    if (std::ranges::find(*this, attachment.slots, &Attachment::slots) != end()) continue;
    push_back({.slots = attachment.slots, .is_sure = false});
  }
  return weakened;
}

}  // namespace ferry::analysis
