#include "graph/hull_choice.h"

#include "graph/suspicion.h"

namespace ferry {
namespace {

// As the hook of an intrusive list or tree has.
bool has_link_to_itself(const Type& type) {
  return std::ranges::any_of(type.links, [&](const Link& link) {
    const Type* target = link.target;
    if (target && target->kind == Type::Kind::kPointer && !target->links.empty()) {
      target = target->links[0].target;
    }
    return target && target->name == type.name && !type.name.empty();
  });
}

// What a hull's links hold, beyond those that an array of the part would follow in the same way.
struct Evidence {
  bool has_link = false;
  bool has_nonsense = false;
  bool has_room_for_links = false;
};

class HullChoice {
 public:
  HullChoice(Resolver& resolver, Target& target)
      : resolver_(resolver),
        target_(target),
        part_(*target.objects.type),
        room_(target.block.room),
        is_array_(!target.block.is_vague && (target.place - room_.start) % part_.size == 0 &&
                  room_.size() % part_.size == 0),
        is_hook_(has_link_to_itself(part_)) {}

  void choose(std::span<const Hull> hulls) {
    const auto fills_block = [&](const Hull& hull) { return extent_of(hull) == room_; };
    const bool is_any_exact = std::ranges::any_of(hulls, fills_block);
    for (const Hull& hull : hulls) {
      if (!room_.contains(extent_of(hull)) || (is_any_exact && !fills_block(hull))) continue;
      if (is_any_exact) target_.owner = hull.type;
      if (hull.offset == 0 || hull.is_inherited || is_hook_) consider(hull, is_any_exact);
    }
    const bool is_member = !target_.others.empty() || target_.owner;
    if (is_member && !could_be_array()) {
      target_.objects.first = target_.place;
      target_.objects.count = 1;
      target_.is_suspect = false;
    }
  }

 private:
  Range extent_of(const Hull& hull) const {
    const Address start = target_.place - hull.offset;
    return {start, hull.type->is_flexible ? std::max(room_.end, start + least_size(*hull.type))
                                          : start + hull.type->size};
  }

  bool could_be_array() const {
    const Address next =
        target_.place + part_.size < room_.end ? target_.place + part_.size : room_.start;
    return is_array_ && target_.others.empty() && !holds_nonsense(next, part_);
  }

  void consider(const Hull& hull, bool is_exact) {
    const Type& type = *hull.type;
    const Range extent = extent_of(hull);
    const auto has_shape = [](const Link& link) { return link.shape != nullptr; };
    if (!type.why_unusable.empty() || (!is_exact && std::ranges::any_of(type.links, has_shape)))
      return;
    Evidence evidence;
    gather({&type, extent.start, 1, type.size, target_.block.extent}, evidence);
    if (evidence.has_room_for_links) {
      target_.watched = target_.watched.empty()
                            ? extent
                            : Range{std::min(extent.start, target_.watched.start),
                                    std::max(extent.end, target_.watched.end)};
    }
    if (!evidence.has_link || (evidence.has_nonsense && !is_exact)) return;
    Target& whole =
        target_.others.emplace_back(resolver_.objects_at(target_.block, extent.start, type));
    if (!is_exact && ((extent.start - room_.start) % type.size != 0 ||
                      room_.size() % type.size != 0 || !is_hook_)) {
      whole.objects.first = extent.start;
      whole.objects.count = 1;
    }
    whole.is_guess = !hull.is_inherited && !is_hook_;
  }

  void gather(const Objects& objects, Evidence& evidence) {
    constexpr size_t kMostExamined = 64;
    for (size_t i = 0; i < std::min(objects.count, kMostExamined); ++i) {
      for (const Link& link : objects.type->links)
        weigh(objects.at(i) + link.offset, link, evidence);
      for (const InnerArray& array : objects.type->inner_arrays) {
        evidence.has_room_for_links = true;
        gather(objects.inner(i, array), evidence);
      }
    }
    if (const std::optional<Objects> tail = objects.tail()) gather(*tail, evidence);
  }

  void weigh(Address slot, const Link& link, Evidence& evidence) {
    const bool is_raw = link.kind == Link::Kind::kUntyped;
    if ((!link.is_followed() && !is_raw) || is_followed_anyway(slot, link)) return;
    evidence.has_room_for_links = true;
    for (size_t offset = 0; offset < (is_raw ? link.extra : 1); offset += kPointerSize) {
      const Address value = read_slot(slot + offset);
      const bool is_live = value != 0 && find_landing(resolver_.locator(), value, *link.target, {});
      evidence.has_link |= is_live;
      evidence.has_nonsense |=
          value != 0 && !looks_like_address(value) && !is_live && !is_raw && !link.in_union;
    }
  }

  bool is_followed_anyway(Address slot, const Link& link) const {
    const bool is_own = Range{target_.place, target_.place + part_.size}.contains(slot);
    if (is_own || !is_array_) return is_own;
    return std::ranges::any_of(part_.links, [&](const Link& own) {
      return own.offset == (slot - room_.start) % part_.size && own.target &&
             (!own.is_followed() || own.target->name == link.target->name);
    });
  }

  Resolver& resolver_;
  Target& target_;
  const Type& part_;
  Range room_;
  bool is_array_;
  bool is_hook_;
};

}  // namespace

void choose_hulls(Resolver& resolver, std::span<const Hull> hulls, Target& target) {
  HullChoice(resolver, target).choose(hulls);
}

}  // namespace ferry
