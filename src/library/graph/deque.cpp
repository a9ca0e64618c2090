#include "graph/deque.h"

#include "heap/heap.h"
#include "types/layout.h"

namespace ferry {
namespace {

// What the two libraries' layouts come to.
struct Deque {
  Range table;         // the slots that point at blocks
  size_t skipped = 0;  // bytes at the start of the first block
  size_t length = 0;   // bytes of live elements
  size_t block_size = 0;
  std::vector<Address> cursors;  // the slots of further pointers into the table and the blocks
};

Address word_at(Address deque, size_t index) {
  return read_slot(deque + index * kPointerSize);
}

// The table, its size, and two iterators: an element, its block's bounds and its slot in the table.
Deque read_gnu(Address at) {
  Deque deque{.table = {word_at(at, 5), word_at(at, 9) + kPointerSize},
              .skipped = word_at(at, 2) - word_at(at, 3),
              .block_size = word_at(at, 4) - word_at(at, 3)};
  const size_t full_blocks = deque.table.size() / kPointerSize - 1;
  deque.length = full_blocks * deque.block_size + (word_at(at, 6) - word_at(at, 7)) - deque.skipped;
  for (size_t index = 2; index < 10; ++index) deque.cursors.push_back(at + index * kPointerSize);
  return deque;
}

// The table, the bounds of its used slots, its end, the first element's number, and the size.
Deque read_llvm(Address at, size_t element_size) {
  constexpr size_t kBlockBytes = 4096;
  constexpr size_t kFewestInBlock = 16;
  return {.table = {word_at(at, 1), word_at(at, 2)},
          .skipped = word_at(at, 4) * element_size,
          .length = word_at(at, 5) * element_size,
          .block_size = std::max(kBlockBytes / element_size, kFewestInBlock) * element_size,
          .cursors = {at + kPointerSize, at + 2 * kPointerSize, at + 3 * kPointerSize}};
}

// Nothing unless the pointer and all the elements lie in one block, as in a live deque.
std::optional<Target> section(Resolver& resolver, Address pointer, Range elements,
                              const Type& type) {
  const std::optional<Block> block = resolver.locator().whole_block(pointer, type);
  if (!block || elements.start > elements.end || !block->extent.contains(elements)) return {};
  const size_t size = std::max<size_t>(type.size, 1);
  return Target{.block = *block,
                .objects = {&type, elements.start, elements.size() / size, size, block->extent},
                .place = elements.start,
                .has_known_end = true};
}

}  // namespace

void follow_deque(Resolver& resolver, Address at, const Link& link,
                  const std::function<void(const ShapedPointer&)>& visit) {
  const Type& element = resolver.usable(*link.target->links[0].target, at);
  const Deque deque =
      link.extra == kGnuDequeSize ? read_gnu(at) : read_llvm(at, std::max<size_t>(element.size, 1));
  const std::optional<Target> table = section(resolver, read_slot(at), deque.table, *link.target);
  visit({at, 0, table, false});
  if (!table) return;
  const Range live{deque.skipped, deque.skipped + deque.length};
  for (size_t i = 0; i < table->objects.count; ++i) {
    const Address slot = table->objects.at(i);
    const Range own{i * deque.block_size, (i + 1) * deque.block_size};
    const Range used = intersection(own, live);
    const Address first = read_slot(slot) + (used.empty() ? 0 : used.start - own.start);
    visit(
        {slot, 1, section(resolver, read_slot(slot), {first, first + used.size()}, element), true});
  }
  for (const Address slot : deque.cursors) visit({slot, 0, std::nullopt, true, true});
}

}  // namespace ferry
