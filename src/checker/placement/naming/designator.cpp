#include "checker/placement/naming/designator.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/ir/build.h"
#include "checker/placement/limits.h"
#include "checker/placement/naming/shape.h"

namespace ferry::placement {
namespace {

using TypeKind = ir::Type::Kind;

// One block on the way, and the bytes in it that are accessed or that hold the next link.
struct Hop {
  SymbolId block = 0;
  Polynomial holder;  // of the pointer to it
  Region part;        // counted from that pointer
};

struct Axis {
  Polynomial lower;
  std::optional<Polynomial> extent;
  Polynomial stride;
  bool is_uniform = true;
};

class Reader {
 public:
  Reader(const Need& access, const Root& root, const Step& statement, const Usage& usage)
      : access_(access),
        root_(root),
        statement_(statement),
        usage_(usage),
        event_(*access.event),
        symbols_(usage.flow.symbols),
        program_(usage.flow.pointers.program) {}

  std::optional<Designator> read();

 private:
  bool is_root(SymbolId block) const;
  bool find_hops(const Region& region, ObjectSet passed);
  std::vector<Axis> axes_of_block(const Hop& hop, const ir::Type* pointer);
  std::vector<Axis> axes_of_array(const ir::Type& array) const;
  std::optional<Hull> hull_of_part(const Polynomial& start) const;
  std::optional<Polynomial> take_index(const Polynomial& stride);
  bool take_subscripts(const std::vector<Axis>& axes);
  bool take_member();
  bool descend(bool enters_structs);
  bool enter(const Hop& hop, const ir::Type* pointer);
  void follow_alike(ir::Id type, llvm::ArrayRef<Selector> members);

  const Need& access_;
  const Root& root_;
  const Step& statement_;
  const Usage& usage_;
  const Event& event_;
  Symbols& symbols_;
  const ir::Program& program_;

  std::vector<Hop> hops_;
  Designator designator_;

  // What the selectors so far lead to, and the part of it that is accessed.
  ir::Id type_ = 0;
  std::optional<Polynomial> bytes_;
  Region part_;
  ObjectSet alike_;  // the blocks that the same members lead to, with any subscripts
};

bool Reader::is_root(SymbolId block) const {
  const ObjectSet own = symbols_[block].targets.objects();
  return block == *access_.root || (own.count() == 1 && usage_.tracked.contains(own) &&
                                    usage_.sole_instance(own.find_first()) == access_.root);
}

// libferry knows where an array ends only if it has a block to itself, and it follows no link back.
bool Reader::find_hops(const Region& region, ObjectSet passed) {
  const std::optional<SymbolId> block = symbols_.base_of(region.start);
  if (!block || passed.count() > 2 * limits::kDeepestName) return false;
  const Targets targets = symbols_[*block].targets;
  const auto is_at_start = [](const Target& target) { return target.offsets == Offsets(); };
  if (passed.intersects(targets.objects()) || !llvm::all_of(targets, is_at_start)) return false;
  passed |= targets.objects();
  Hop hop{*block, {}, region};
  hop.part.start = region.start - Polynomial::symbol(*block);
  const auto leads_here = [&](const Polynomial& holder) {
    hop.holder = holder;
    return usage_.changes_link({.targets = symbols_.targets_of(holder), .size = 1}) &&
           usage_.flow.memory.load_pointer(event_.state, holder) == Polynomial::symbol(*block) &&
           is_unchanged(holder, ir::kPointerSize, true, event_, statement_, usage_.flow) &&
           find_hops({holder, ir::kPointerSize}, passed);
  };
  if (!is_root(*block) && llvm::none_of(std::vector(symbols_[*block].holders), leads_here))
    return false;
  hops_.push_back(std::move(hop));
  return true;
}

// `pointer` is null for the root.
std::vector<Axis> Reader::axes_of_block(const Hop& hop, const ir::Type* pointer) {
  const std::int64_t size = program_.type(type_).size;
  std::vector<Axis> axes;
  if (!pointer || pointer->kind == TypeKind::kPointer) {
    if (root_.is_fortran && (pointer || root_.rank == 0)) return axes;
    const std::optional<Polynomial> extent =
        bytes_ ? in_elements(symbols_.value_of(*bytes_), size, symbols_) : std::nullopt;
    const bool is_uniform = extent && symbols_[hop.block].targets.objects().contains(alike_);
    return {{root_.is_fortran ? 1 : 0, extent, size, is_uniform}};
  }
  // The front end leaves a descriptor's strides aside where the array is sure to have no gaps.
  Polynomial dense = size;
  for (auto [lower, extent, stride] :
       dimensions_at(hop.holder, *pointer, event_.state, usage_.flow.memory)) {
    if (symbols_.value_of(stride).is_constant()) stride = symbols_.value_of(stride);
    if (symbols_.is_opaque(stride) && !hop.part.start.mentions(*stride.as_symbol())) stride = dense;
    axes.push_back({lower, extent, stride, false});
    dense = symbols_.multiply(dense, extent);
  }
  bytes_ = dense;
  return axes;
}

// The axis that varies fastest comes first.
std::vector<Axis> Reader::axes_of_array(const ir::Type& array) const {
  std::int64_t stride = program_.type(array.element).size;
  if (array.bounds.empty()) return {{0, array.size / stride, stride}};
  std::vector<Axis> axes;
  for (const auto& [lower, upper] : array.bounds) {
    axes.push_back({lower, upper - lower + 1, stride});
    stride *= upper - lower + 1;
  }
  return axes;
}

// All that the part may cover, in any round of any loop, if it began at `start`.
std::optional<Hull> Reader::hull_of_part(const Polynomial& start) const {
  Region region{start, part_.bytes, part_.repeats};
  const Offsets bounds = symbols_.offsets_of(start);
  if (bounds.low > -kFar && bounds.high < kFar) {
    region.start = bounds.low;
    region.bytes = region.bytes + (bounds.high - bounds.low);
    return hull_of(region, symbols_);
  }
  const std::optional<Region> all = swept_to(region, event_, usage_.flow.steps.front(), symbols_);
  return all ? std::optional(hull_of(*all, symbols_)) : std::nullopt;
}

// Division alone can be out by one: with rows of 32 bytes, `32 * k + 8 * j - 8` lies in row `k` if
// `j` counts from 1. A stride that is only known as a word of a descriptor shows in no other term.
std::optional<Polynomial> Reader::take_index(const Polynomial& stride) {
  auto [index, rest] = part_.start.divide(stride);
  if (symbols_.is_opaque(stride) && part_.repeats.empty() && part_.bytes.is_constant() &&
      part_.bytes.constant_term() <= program_.type(type_).size) {
    part_.start = rest;
    return index;
  }
  for (const std::int64_t carry : {0, 1, -1}) {
    const std::optional<Hull> hull = hull_of_part(rest - stride * carry);
    if (!hull || !contains({0, stride}, *hull, symbols_)) continue;
    part_.start = rest - stride * carry;
    return index + carry;
  }
  return std::nullopt;
}

// Returns whether the part lies within one element.
bool Reader::take_subscripts(const std::vector<Axis>& axes) {
  std::vector<Subscript> subscripts(axes.size());
  bool is_within = true;
  for (const auto& [axis, subscript] : llvm::reverse(llvm::zip(axes, subscripts))) {
    const std::optional<Polynomial> index = is_within ? take_index(axis.stride) : std::nullopt;
    is_within = index.has_value();
    if (!is_within) continue;
    subscript = {symbols_.without_brackets(*index) + axis.lower, axis.extent, axis.is_uniform};
    bytes_ = axis.stride;
  }
  llvm::append_range(designator_.selectors.back().subscripts, subscripts);
  if (is_within) bytes_ = program_.type(type_).size;
  return is_within;
}

bool Reader::take_member() {
  const std::optional<Hull> hull = hull_of_part(part_.start);
  for (const ir::Type::Member& member : program_.type(type_).members) {
    const std::int64_t size = program_.type(member.type).size;
    if (!hull || !contains({member.offset, size}, *hull, symbols_)) continue;
    if (is_shadowed(member, program_.type(type_))) return false;
    if (!member.is_accessor && !member.name.empty()) designator_.selectors.push_back({member.name});
    part_.start = part_.start - member.offset;
    type_ = member.type;
    bytes_ = size;
    return true;
  }
  return false;
}

// Returns whether it came to a number or a pointer.
bool Reader::descend(bool enters_structs) {
  for (;;) {
    const ir::Type& type = program_.type(type_);
    if (type.kind == TypeKind::kRecord && !type.members.empty()) {
      if (!enters_structs || !take_member()) return false;
    } else if (type.kind == TypeKind::kArray) {
      if (type.size == 0 || program_.type(type.element).size == 0) return false;
      type_ = type.element;
      if (!take_subscripts(axes_of_array(type))) return false;
    } else {
      return true;
    }
  }
}

void Reader::follow_alike(ir::Id type, llvm::ArrayRef<Selector> members) {
  ObjectSet next;
  for (const ObjectId object : alike_) {
    for (const Slot& slot : slots_of(object, type, usage_)) {
      if (std::ranges::equal(slot.path, members, {}, {}, &Selector::member))
        next |= slot.value.objects();
    }
  }
  alike_ = next;
}

// `pointer` is the type of the link to the block, or null for the root. Returns whether it came to a
// number or a pointer.
bool Reader::enter(const Hop& hop, const ir::Type* pointer) {
  const ir::Id element = pointer ? pointer->element : root_.type;
  if (program_.type(element).size == 0) return false;
  const std::optional<Hull> block = usage_.block_of(hop.block);
  type_ = element;
  bytes_ = block ? std::optional(block->bytes) : std::nullopt;
  part_ = hop.part;
  const std::size_t earlier_selectors = designator_.selectors.size();
  const bool has_links = usage_.has_links(usage_.tracked_of(symbols_[hop.block].targets));
  const bool is_at_leaf = take_subscripts(axes_of_block(hop, pointer)) && descend(has_links);
  follow_alike(element, llvm::ArrayRef(designator_.selectors).drop_front(earlier_selectors));
  return is_at_leaf;
}

std::optional<Designator> Reader::read() {
  if (!event_.region || root_.rank > 1 || !find_hops(*event_.region, {})) return std::nullopt;
  designator_.selectors.emplace_back();
  alike_ = symbols_[*access_.root].targets.objects();
  const ir::Type* pointer = nullptr;
  for (const Hop& hop : llvm::drop_end(hops_)) {
    if (!enter(hop, pointer) || part_.start != 0) return std::nullopt;
    pointer = &program_.type(type_);
    if (pointer->kind != TypeKind::kPointer && pointer->kind != TypeKind::kDescriptor)
      return std::nullopt;
  }
  enter(hops_.back(), pointer);
  // To name a struct or a pointer would also move what it points at.
  if (type_ == 0 || has_pointers(type_, program_)) return std::nullopt;
  const Hull rest = hull_of(part_, symbols_);
  designator_.fills_element = bytes_ && rest.is_exact && contains(rest, {0, *bytes_}, symbols_);
  return std::move(designator_);
}

}  // namespace

std::optional<Designator> designator_of(const Need& access, const Root& root, const Step& statement,
                                        const Usage& usage) {
  return Reader(access, root, statement, usage).read();
}

}  // namespace ferry::placement
