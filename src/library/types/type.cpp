#include "types/type.h"

#include <algorithm>

namespace ferry {
namespace {

bool covers(const Member& member, size_t offset) {
  const bool is_open = member.type->size == 0 || member.type->tail.element;
  return offset >= member.offset && (is_open || offset - member.offset < member.type->size);
}

bool is_searched(const Member& member) {
  return member.name.empty() || member.is_parent;
}

// Names that begin with an underscore and a capital or a second one are the standard library's.
bool is_reserved(std::string_view name) {
  return name.starts_with("_M_") || name.starts_with("__");
}

// Of a union's members, one with links is the likelier to be meant.
const Member* member_at(const Type& type, size_t offset) {
  const Member* found = nullptr;
  for (const Member& member : type.members) {
    if (!covers(member, offset)) continue;
    const bool is_empty_base =
        member.type->kind == Type::Kind::kRecord && member.type->members.empty();
    if (member.type->has_links()) return &member;
    if (!found && !is_empty_base) found = &member;
  }
  return found;
}

}  // namespace

bool Type::is_numbers() const {
  if (has_links()) return false;
  if (kind == Kind::kArray) return element->is_numbers();
  if (kind != Kind::kRecord) return kind == Kind::kScalar || kind == Kind::kVoid;
  return members.size() == 1 && members[0].type->size == size && members[0].type->is_numbers();
}

Caveats caveats_of(Policy policy) {
  if (policy == Policy::kCreate) return kNotSent | kNotReturned;
  if (policy == Policy::kCopyin) return kNotReturned;
  return policy == Policy::kCopyout ? kNotSent : 0;
}

std::string title(const Type& type) {
  // A pointer's name is that of what it leads to, with stars. That may be nothing.
  const bool is_nameless = type.name.empty() || type.name.starts_with('*');
  if (!is_nameless) return type.name;
  return (type.alias.empty() ? "unnamed type" : type.alias) + type.name;
}

bool same_type(const Type& a, const Type& b) {
  if (&a == &b) return true;
  if (a.kind != b.kind || a.size != b.size || a.name != b.name) return false;
  if (a.kind == Type::Kind::kArray) return same_type(*a.element, *b.element);
  return !a.name.empty() ||
         std::ranges::equal(a.members, b.members, {}, &Member::name, &Member::name);
}

bool has_part(const Type& type, size_t offset, const Type& part) {
  if (offset == 0 && same_type(type, part)) return true;
  if (type.kind == Type::Kind::kArray && type.element->size != 0) {
    return has_part(*type.element, offset % type.element->size, part);
  }
  return std::ranges::any_of(type.members, [&](const Member& member) {
    return covers(member, offset) && has_part(*member.type, offset - member.offset, part);
  });
}

bool has_member_at(const Type& type, size_t offset, const Type& part) {
  if (offset == 0 && same_type(type, part)) return true;
  return std::ranges::any_of(type.members, [&](const Member& member) {
    return covers(member, offset) && has_member_at(*member.type, offset - member.offset, part);
  });
}

bool has_part_anywhere(const Type& type, const Type& part) {
  if (same_type(type, part)) return true;
  if (!type.has_links()) return false;
  if (type.kind == Type::Kind::kArray) return has_part_anywhere(*type.element, part);
  return std::ranges::any_of(
      type.members, [&](const Member& member) { return has_part_anywhere(*member.type, part); });
}

std::string name_slot(const Type& type, size_t offset) {
  if (type.kind == Type::Kind::kArray && type.element->size != 0) {
    const size_t size = type.element->size;
    return name_index(type, static_cast<ptrdiff_t>(offset / size)) +
           name_slot(*type.element, offset % size);
  }
  const Member* member = member_at(type, offset);
  if (!member) return "";
  const bool is_hidden = is_searched(*member) || is_reserved(member->name);
  std::string name = is_hidden ? "" : (type.is_fortran ? "%" : ".") + member->name;
  if (member->policy == Policy::kSkip) return name;
  return name + name_slot(*member->type, offset - member->offset);
}

size_t rest_of_member(const Type& type, size_t offset) {
  if (type.kind == Type::Kind::kArray && type.element->size != 0) {
    return rest_of_member(*type.element, offset % type.element->size);
  }
  if (type.kind != Type::Kind::kRecord) return offset < type.size ? type.size - offset : 0;
  const Member* member = member_at(type, offset);
  return member ? rest_of_member(*member->type, offset - member->offset) : 0;
}

std::string name_index(const Type& type, ptrdiff_t index) {
  return type.is_fortran ? "(" + std::to_string(index + 1) + ")"
                         : "[" + std::to_string(index) + "]";
}

Member find_member(const Type& type, std::string_view name) {
  const auto own = std::ranges::find(type.members, name, &Member::name);
  if (own != type.members.end()) return *own;
  for (const Member& member : type.members) {
    if (!is_searched(member)) continue;
    Member inherited = find_member(*member.type, name);
    inherited.offset += member.offset;
    if (inherited.type) return inherited;
  }
  return {"", 0, nullptr};
}

std::string list_members(const Type& type) {
  std::string list;
  for (const Member& member : type.members) {
    const std::string names = is_searched(member) ? list_members(*member.type) : member.name;
    if (names.empty() || is_reserved(names) || (type.is_fortran && names.starts_with('_')))
      continue;
    list += (list.empty() ? "" : ", ") + names;
  }
  return list;
}

}  // namespace ferry
