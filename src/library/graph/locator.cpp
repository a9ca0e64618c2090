#include "graph/locator.h"

#include "heap/heap.h"
#include "heap/mapped_pages.h"
#include "heap/sanitizer.h"
#include "support/ranges.h"

namespace ferry {
namespace {

template <typename Find>
Variable remembered(std::map<Address, Variable>& known, Address address, Find&& find) {
  const auto entry = known.upper_bound(address);
  if (entry != known.end() && entry->second.extent.contains(address)) return entry->second;
  const Variable variable = find();
  if (!variable.extent.empty()) known.emplace(variable.extent.end, variable);
  return variable;
}

}  // namespace

Locator::Locator(Program& program, const heap::NamedBlocks& named, std::span<const Frame> frames,
                 FindMapped find_mapped)
    : program_(&program), named_(&named), frames_(frames), find_mapped_(std::move(find_mapped)) {}

std::optional<Block> Locator::known_block(Address address) {
  std::optional<Block> block = unnamed_block(address);
  const Range named = named_->find(address);
  if (named.empty()) return block;
  if (!block || !block->extent.contains(named)) block = Block{named, Block::Storage::kFixed};
  block->room = named;
  block->declared = nullptr;
  return block;
}

std::optional<Block> Locator::any_block(Address address, const Type& pointed_at) {
  if (const std::optional<Block> block = known_block(address)) return block;
  if (!may_hold(address)) return {};
  return block_of(
      remembered(unrecorded_, address, [&] { return find_unrecorded(address, pointed_at); }));
}

std::optional<Block> Locator::whole_block(Address address, const Type& pointed_at) {
  std::optional<Block> block = any_block(address, pointed_at);
  if (block) block->room = block->extent;
  return block;
}

Block Locator::add_variable(Range extent) {
  return *block_of(variables_[extent.end] = {extent});
}

std::optional<Block> Locator::unnamed_block(Address address) {
  if (const Range allocation = heap::find(address); !allocation.empty()) return Block{allocation};
  const auto find = [&] { return may_hold(address) ? find_variable(address) : Variable{}; };
  return block_of(remembered(variables_, address, find));
}

bool Locator::may_hold(Address address) {
  if (!looks_like_address(address)) return false;
  if (outside_heap_.empty()) {
    outside_heap_ = heap::all_pages();
    for (const Range module : program_->module_extents()) outside_heap_.push_back(module);
    for (const heap::Thread& thread : threads()) {
      outside_heap_.push_back(thread.stack);
      for (const Range data : program_->thread_data()) {
        outside_heap_.push_back({thread.handle + data.start, thread.handle + data.end});
      }
    }
    normalise(outside_heap_);
  }
  return heap::may_be_in_heap(address) || any_contains(outside_heap_, address) ||
         is_on_stack(address) || !named_->find(address).empty() || heap::sanitizer::is_present();
}

bool Locator::is_on_stack(Address address) const {
  return !frames_.empty() &&
         Range{frames_.front().memory.start, frames_.back().memory.end}.contains(address);
}

Variable Locator::find_variable(Address address) {
  if (!any_contains(outside_heap_, address)) return program_->find_local(address, frames_);
  Variable variable = program_->find_static(address);
  if (variable.extent.empty()) variable = program_->find_local(address, frames_);
  for (const heap::Thread& thread : threads()) {
    if (!variable.extent.empty()) break;
    variable = program_->find_thread_local(address, thread.handle);
    if (!variable.extent.empty()) heap::watch_thread(thread.handle);
  }
  return variable;
}

Variable Locator::find_unrecorded(Address address, const Type& pointed_at) {
  // The guess must be the same as the last time, though the stack has changed since.
  if (const Range mapped = find_mapped_(address); !mapped.empty() && is_on_stack(address)) {
    return {.extent = mapped, .is_vague = true};
  }
  if (is_on_stack(address)) return program_->find_unnamed_local(address, frames_);
  if (!any_contains(outside_heap_, address)) return {};
  if (const Variable other = find_on_other_stack(address); !other.extent.empty()) return other;
  if (const auto pages = heap::find_pages(address)) return {pages->extent, !pages->is_writable};
  return program_->find_unnamed_static(address, pointed_at);
}

// Another thread cannot be unwound, so its variables are unknown.
Variable Locator::find_on_other_stack(Address address) {
  for (const heap::Thread& thread : threads()) {
    const bool is_own = !frames_.empty() && thread.stack.contains(frames_.front().memory.start);
    if (is_own || !thread.stack.contains(address)) continue;
    if (const Range mapped = find_mapped_(address); !mapped.empty()) {
      return {.extent = mapped, .is_vague = true};
    }
    const std::optional<heap::Pages> pages = heap::readable_around(address, thread.stack);
    if (!pages || pages->extent.end != thread.stack.end) continue;
    heap::watch_thread(thread.handle);
    return {.extent = pages->extent, .is_vague = true};
  }
  return {};
}

// A variable may lie in a stretch that was mapped when less was known.
std::optional<Block> Locator::block_of(const Variable& variable) const {
  if (variable.extent.empty()) return {};
  Block block{.extent = variable.extent,
              .storage = variable.is_constant ? Block::Storage::kConstant : Block::Storage::kFixed,
              .is_vague = variable.is_vague,
              .declared = variable.is_vague ? nullptr : variable.type,
              .has_several_members = variable.has_several_members};
  const Range mapped = find_mapped_(variable.extent.start);
  if (mapped != variable.extent && mapped.contains(variable.extent)) block.extent = mapped;
  return block;
}

const std::vector<heap::Thread>& Locator::threads() {
  if (!threads_) threads_ = heap::live_threads();
  return *threads_;
}

}  // namespace ferry
