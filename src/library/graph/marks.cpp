#include "graph/marks.h"

namespace ferry {

PageBits& Marks::page(uint32_t set, Address key) {
  Shard& shard = shards_[key / kPageSpan % shards_.size()];
  const std::scoped_lock lock(shard.mutex);
  std::shared_ptr<PageBits>& bits = shard.pages[{set, key}];
  if (!bits) bits = std::make_shared<PageBits>();
  return *bits;
}

AddressSet Marks::take(uint32_t set) {
  std::vector<Page> pages;
  for (Shard& shard : shards_) {
    auto entry = shard.pages.lower_bound({set, 0});
    for (; entry != shard.pages.end() && entry->first.first == set; ++entry) {
      pages.push_back({entry->first.second, std::move(entry->second)});
    }
  }
  std::ranges::sort(pages, {}, &Page::key);
  return AddressSet(std::move(pages));
}

}  // namespace ferry
