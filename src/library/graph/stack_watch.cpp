#include "graph/stack_watch.h"

namespace ferry {

void StackWatch::add(std::span<const FixedBlock> blocks, const Resolver& resolver) {
  const std::span<const Frame> frames = resolver.locator().frames();
  for (const FixedBlock& block : blocks) {
    const Address start = block.extent.start;
    if (!resolver.locator().is_on_stack(start) || watched_.contains(start)) continue;
    const Frame* owner = frame_holding(start, frames);
    if (!owner || owner == &frames.back()) continue;
    watched_[start] = {block.extent, frames.back().memory.start, owner->memory.end, owner[1].code,
                       resolver.program().find_local(start, frames)};
  }
}

std::vector<Range> StackWatch::take_ended(const Resolver& resolver, Range in_use,
                                          const std::function<bool(Range)>& is_mapped) {
  std::vector<Range> ended;
  std::erase_if(watched_, [&](const auto& entry) {
    const Watched& watched = entry.second;
    if (!is_mapped(watched.block)) return true;
    if (!has_ended(watched, resolver, in_use)) return false;
    ended.push_back(watched.block);
    return true;
  });
  return ended;
}

// Taking a live variable for ended would lose results, so this asks for proof.
bool StackWatch::has_ended(const Watched& watched, const Resolver& resolver, Range in_use) {
  const std::span<const Frame> frames = resolver.locator().frames();
  if (frames.empty() || frames.back().memory.start != watched.stack) return false;
  const auto owner =
      std::ranges::adjacent_find(frames, [&](const Frame& frame, const Frame& caller) {
        return frame.memory.end == watched.frame_end && caller.code == watched.return_address;
      });
  if (owner == frames.end()) return true;

  // Its frame goes on, but the compiler may have given its place to another variable. Where it has
  // merged the last calls of two scopes, the wrong one may seem to be open, so the caller's word counts.
  const Variable& old = watched.variable;
  if (!old.type || watched.block.overlaps(in_use)) return false;
  const std::vector<Variable> now = resolver.program().locals_holding(watched.block.start, frames);
  const auto takes_in_old = [&](const Variable& each) {
    return each.extent.contains(old.extent) &&
           has_part(*each.type, old.extent.start - each.extent.start, *old.type);
  };
  return !now.empty() && std::ranges::none_of(now, takes_in_old);
}

}  // namespace ferry
