#include "transfer/borrowed.h"

#include <link.h>

#include <atomic>
#include <mutex>
#include <set>

#include "support/error.h"
#include "support/observer.h"

namespace ferry {
namespace {

// Asking about each block takes too long for millions. Where the runtime can answer for a whole
// range, the ranges in which something is present are halved down to this size.
constexpr size_t kShortRange = 1024;

constinit std::atomic<bool> has_unseen_mappings = false;
constinit std::mutex sections_mutex;

// Needs the lock. Some may have been unmapped since.
std::set<Address>& sections() {
  static auto* const starts = new std::set<Address>;
  return *starts;
}

bool has_mapped_section(Device& device, Range block) {
  const std::scoped_lock lock(sections_mutex);
  auto start = sections().upper_bound(block.start);
  for (; start != sections().end() && *start < block.end; start = sections().erase(start)) {
    if (device.device_address(*start) != 0) return true;
  }
  return false;
}

// Where only blocks can be asked about, and they are many, those that the program has ever named.
std::optional<BlockSet> candidates(Device& device, const BlockSet& blocks) {
  constexpr size_t kFewPages = 4;
  if (device.quickest_entry() == Device::Entry::kQuick || !device.sees_directives() ||
      has_unseen_mappings || is_observed() || blocks.heap.pages().size() <= kFewPages)
    return {};
  std::vector<Address> starts;
  const std::scoped_lock lock(sections_mutex);
  for (const Address section : sections()) starts.push_back(heap::find(section).start);
  return BlockSet{blocks.heap & AddressSet::of(std::move(starts)), blocks.fixed};
}

bool is_variable_of(const dl_phdr_info& module, Address address) {
  bool is_writable = false;
  for (const ElfW(Phdr) & header : std::span(module.dlpi_phdr, module.dlpi_phnum)) {
    const Address start = module.dlpi_addr + header.p_vaddr;
    if (!Range{start, start + header.p_memsz}.contains(address)) continue;
    if (header.p_type == PT_GNU_RELRO) return false;
    is_writable |= header.p_type == PT_LOAD && (header.p_flags & PF_W) != 0;
  }
  return is_writable;
}

bool is_global_variable(Address address) {
  const auto has_it = [](dl_phdr_info* module, size_t, void* wanted) -> int {
    return is_variable_of(*module, address_of(wanted));
  };
  return dl_iterate_phdr(has_it, bytes_at(address)) != 0;
}

class Search {
 public:
  Search(Device& device, const BlockSet& blocks) : device_(device), blocks_(blocks) {}

  void search(std::span<const Range> ranges) {
    if (ranges.size() == 1) return search(ranges[0]);
    if (ranges.empty() || is_absent({ranges.front().start, ranges.back().end})) return;
    search(ranges.first(ranges.size() / 2));
    search(ranges.subspan(ranges.size() / 2));
  }

  std::vector<Segment> found;

 private:
  bool is_absent(Range range) { return device_.is_absent(range).value_or(false); }

  // The range splits no block.
  void search(Range range) {
    const std::optional<bool> absent = device_.is_absent(range);
    if (absent == true) return;
    Address middle = range.start + range.size() / 2;
    if (const Range block = blocks_.find(middle); !block.empty()) {
      middle = block.start > range.start ? block.start : block.end;
    }
    if (!absent || range.size() <= kShortRange || middle >= range.end) {
      blocks_.for_each(range, [&](Range block) { examine(block); });
      return;
    }
    search({range.start, middle});
    search({middle, range.end});
  }

  void examine(Range block) {
    const Address first = device_.device_address(block.start);
    const Address last = device_.device_address(block.end - 1);
    const auto is_free = [&] {
      return device_.is_absent(block).value_or(true) && !has_mapped_section(device_, block);
    };
    if (first == 0 && last == 0 && is_free()) return;
    if (first == 0 || last != first + block.size() - 1) {
      throw Error(FERRY_ERROR_PARTIALLY_PRESENT,
                  "the program has mapped only a part of this block of " +
                      std::to_string(block.size()) +
                      " bytes. Map all of it, or unmap that part before this call",
                  {.block = block.start});
    }
    found.push_back({.host = block, .device = first});
  }

  Device& device_;
  const BlockSet& blocks_;
};

}  // namespace

void note_mapped_by_program(Address section) {
  const std::scoped_lock lock(sections_mutex);
  sections().insert(section);
}

void note_unseen_mappings() {
  has_unseen_mappings = true;
}

// The emulated device has its own copy of a declared variable, and gives that the host's address.
bool is_shared(Address host, Address device) {
  return host == device && !is_global_variable(host);
}

std::vector<Segment> find_borrowed(Device& device, const BlockSet& blocks,
                                   std::span<const Range> ranges) {
  const std::optional<BlockSet> named = candidates(device, blocks);
  Search search(device, named ? *named : blocks);
  search.search(ranges);
  return std::move(search.found);
}

}  // namespace ferry
