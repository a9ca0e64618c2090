// Memory straight from the system. Huge pages are far quicker to fault in, to pin and to give back.
#pragma once

#include <cstddef>
#include <memory>

namespace ferry {

// Null if there is no room.
std::byte* map_huge_pages(size_t bytes);

// Much memory is not touched until it is used, so the threads that fill it share the page faults.
std::shared_ptr<void> zeroed_bytes(size_t bytes);

template <typename Item>
std::shared_ptr<Item> zeroed(size_t count) {
  return std::static_pointer_cast<Item>(zeroed_bytes(count * sizeof(Item)));
}

}  // namespace ferry
