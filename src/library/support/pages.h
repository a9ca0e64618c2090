// Memory straight from the system. Huge pages are far quicker to fault in, to pin and to give back.
#pragma once

#include <cstddef>
#include <memory>

namespace ferry {

// Null if there is no room.
std::byte* map_huge_pages(size_t bytes);

// A megabyte or more takes the workers, so none of them may ask for that.
std::shared_ptr<void> zeroed_bytes(size_t bytes);

template <typename Item>
std::shared_ptr<Item> zeroed(size_t count) {
  return std::static_pointer_cast<Item>(zeroed_bytes(count * sizeof(Item)));
}

}  // namespace ferry
