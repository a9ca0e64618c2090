#include "graph/shape.h"

#include <array>

#include "graph/deque.h"
#include "heap/heap.h"
#include "support/error.h"

namespace ferry {
namespace {

class ShapeFollower {
 public:
  ShapeFollower(Resolver& resolver, Address member, const Shape& shape,
                const std::function<void(const ShapedPointer&)>& visit)
      : resolver_(resolver), member_(member), shape_(shape), visit_(visit) {}

  void run() {
    if (!shape_.rule->is_loaded) {
      throw Error(FERRY_ERROR_SHAPE, "the library that holds its shape has been closed",
                  {.slot = member_});
    }
    if (shape_.array_length == 0) return follow(member_, 0);
    const ferry_section_ section = section_at(member_, 0);
    const auto room = static_cast<ptrdiff_t>(shape_.array_length);
    if (section.lower < 0 || section.length > room - section.lower) {
      throw misfit(member_, section, "runs past the array of " + std::to_string(room));
    }
    follow_each(member_ + section.lower * kPointerSize, section, 0);
  }

 private:
  void follow(Address slot, size_t level) {
    const Address pointer = read_slot(slot);
    const bool is_last = level + 1 == shape_.levels.size();
    // Other values may be no more than bytes that a leftover pointer has taken for this struct, and
    // the shape's expressions could follow pointers in those.
    if (!looks_like_address(pointer)) return visit_({slot, level, std::nullopt, is_last});
    const ferry_section_ section = section_at(slot, level);
    const std::optional<Target> target = target_of(slot, section, shape_.levels[level]);
    visit_({slot, level, target, is_last});
    if (target && !is_last) follow_each(target->objects.first, section, level);
  }

  void follow_each(Address first_slot, ferry_section_ section, size_t level) {
    for (ptrdiff_t i = 0; i < section.length; ++i) {
      indices_[level] = section.lower + i;
      follow(first_slot + i * kPointerSize, level + 1);
    }
  }

  ferry_section_ section_at(Address slot, size_t level) const {
    const ferry_section_ section = shape_.rule->shape(bytes_at(member_ - shape_.member_offset),
                                                      static_cast<int>(level), indices_.data());
    if (section.length < 0) throw misfit(slot, section, "has a negative length");
    return section;
  }

  std::optional<Target> target_of(Address slot, ferry_section_ section, const Shape::Level& level) {
    const Type& type = resolver_.usable(*level.element, slot);
    const size_t size = std::max<size_t>(type.size, 1);
    const Address pointer = read_slot(slot);
    Range extent{pointer + section.lower * level.count * size};
    size_t bytes = 0;
    if (__builtin_mul_overflow(section.length, level.count * size, &bytes) ||
        __builtin_add_overflow(extent.start, bytes, &extent.end)) {
      throw misfit(slot, section, "is larger than any memory");
    }
    // An empty array may have room for what a kernel will add, or no memory at all.
    if (bytes == 0 && heap::find(extent.start).empty()) return {};
    if (!block_.extent.contains(extent.start)) block_ = block_holding(slot, section, extent, type);
    if (!block_.extent.contains(extent)) {
      throw misfit(slot, section,
                   "needs " + std::to_string(bytes) + " bytes, but its block has only " +
                       std::to_string(block_.extent.end - extent.start) +
                       " from there on. Check the order of the levels, and that each has a length "
                       "and not an upper bound");
    }
    const bool is_inside = block_.extent.contains(pointer);
    const Target target{.block = block_,
                        .objects = {&type, extent.start, bytes / size, size, block_.extent},
                        .place = extent.start,
                        .bias = is_inside ? 0 : static_cast<ptrdiff_t>(extent.start - pointer),
                        .has_known_end = true};
    const bool may_be_derived = type.is_polymorphic && target.objects.count == 1;
    return may_be_derived ? resolver_.as_real_object(target, slot) : target;
  }

  Block block_holding(Address slot, ferry_section_ section, Range extent, const Type& type) {
    if (const auto block = resolver_.locator().whole_block(extent.start, type)) return *block;
    throw misfit(slot, section,
                 "starts in no live block. Check its lower bound, or set the pointer to null if it "
                 "is not in use");
  }

  Error misfit(Address slot, ferry_section_ section, const std::string& why) const {
    return {FERRY_ERROR_SHAPE,
            "the shape at " + shape_.rule->origin() + " gives it the section [" +
                std::to_string(section.lower) + ":" + std::to_string(section.length) + "], which " +
                why,
            {.slot = slot}};
  }

  Resolver& resolver_;
  Address member_;
  const Shape& shape_;
  const std::function<void(const ShapedPointer&)>& visit_;
  std::array<ptrdiff_t, FERRY_MOST_LEVELS_> indices_{};
  Block block_;  // the last one, since rows tend to share theirs
};

}  // namespace

void follow_sections(Resolver& resolver, Address member, const Link& link,
                     const std::function<void(const ShapedPointer&)>& visit) {
  if (!link.shape) return follow_deque(resolver, member, link, visit);
  ShapeFollower(resolver, member, *link.shape, visit).run();
}

}  // namespace ferry
