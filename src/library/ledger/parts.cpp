#include "ledger/parts.h"

#include "ledger/array_part.h"
#include "ledger/saved_copy.h"
#include "ledger/table_part.h"

namespace ferry {
namespace {

// Up to this size, an array of structs is worth a copy, which tells every member apart.
constexpr size_t kLongestSavedStructs = size_t{4} << 20;

// Is given long stretches in order. What lies between them is saved.
class PartList {
 public:
  explicit PartList(Range block) : block_(block), done_(block.start) {}

  void add_numbers(const Unit& unit) {
    if (unit.extent.size() > kTileSize) add(std::make_unique<ArrayPart>(block_, unit));
  }

  void add_objects(Range extent, const Type& type) {
    if (type.is_numbers()) return add_numbers({extent, Unit::Kind::kArray, &type, extent.start});
    const bool has_long_members = type.size > TablePart::kLargestElement || type.is_flexible;
    if (type.size == 0 || (extent.size() <= kLongestSavedStructs && !has_long_members)) return;
    if (type.is_flexible) return add_members(extent, type);
    extent.end -= extent.size() % type.size;
    if (type.size <= TablePart::kLargestElement && extent.size() > type.size) {
      return add(std::make_unique<TablePart>(block_, extent, type));
    }
    for (Address object = extent.start; object < extent.end; object += type.size) {
      add_members({object, object + type.size}, type);
    }
  }

  std::vector<std::unique_ptr<Part>> finish() && {
    save_up_to(block_.end);
    return std::move(parts_);
  }

 private:
  void add_members(Range object, const Type& type) {
    if (type.kind == Type::Kind::kArray) return add_objects(object, *type.element);
    if (type.is_union) return;
    for (const Member& member : type.members) {
      const Address start = object.start + member.offset;
      const bool is_open = type.is_flexible && &member == &type.members.back();
      const Range extent{start, is_open ? object.end : start + member.type->size};
      if (start >= done_ && extent.size() > kTileSize) add_members(extent, *member.type);
    }
  }

  void add(std::unique_ptr<Part> part) {
    save_up_to(part->extent().start);
    done_ = part->extent().end;
    parts_.push_back(std::move(part));
  }

  void save_up_to(Address end) {
    if (done_ < end) parts_.push_back(std::make_unique<SavedPart>(block_, Range{done_, end}));
  }

  Range block_;
  Address done_;
  std::vector<std::unique_ptr<Part>> parts_;
};

}  // namespace

std::vector<std::unique_ptr<Part>> parts_of(Range block, const Views& views, bool has_links) {
  PartList parts(block);
  if (!views.structured.contains(block.start)) {
    parts.add_numbers({block, Unit::Kind::kArray, nullptr, block.start});
    return std::move(parts).finish();
  }
  const std::vector<Unit> units = views.units_of(block);
  // Structs with numbers pointed at among them may really be an arena.
  const bool is_doubtful = views.shared.contains(block.start);
  const bool is_one = units.size() == 1 && !is_doubtful && !has_links;
  for (const Unit& unit : units) {
    if (unit.kind == Unit::Kind::kStructs) {
      const bool is_single = unit.extent.size() < 2 * unit.type->size || unit.type->is_flexible;
      if (is_single || !is_doubtful) parts.add_objects(unit.extent, *unit.type);
    } else if (is_one || (unit.kind == Unit::Kind::kArray && !has_links)) {
      parts.add_numbers(unit);
    }
  }
  // A vector's spare capacity.
  if (is_one && units[0].kind == Unit::Kind::kArray) {
    const Range spare{units[0].extent.end, block.end};
    parts.add_numbers({spare, Unit::Kind::kArray, nullptr, spare.start});
  }
  return std::move(parts).finish();
}

}  // namespace ferry
