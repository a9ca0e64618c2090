#include "types/layout.h"

#include <algorithm>
#include <array>

#include "support/address.h"
#include "types/alternatives.h"

namespace ferry {
namespace {

// An array with no more links than this has them listed with its owner's.
constexpr size_t kMostListedLinks = 32;

struct VectorNames {
  std::string_view begin;
  std::string_view end;
};

// As libstdc++ and libc++ name them.
constexpr std::array kVectorNames{VectorNames{"_M_start", "_M_finish"},
                                  VectorNames{"__begin_", "__end_"}};

void add_part(Type& whole, const Type& part, size_t offset, bool in_union, Caveats caveats) {
  for (Link link : part.links) {
    link.offset += offset;
    link.caveats |= caveats;
    link.in_union |= in_union;
    whole.links.push_back(link);
  }
  for (InnerArray inner : part.inner_arrays) {
    inner.offset += offset;
    inner.caveats |= caveats;
    whole.inner_arrays.push_back(inner);
  }
  if (whole.why_unusable.empty()) whole.why_unusable = part.why_unusable;
}

void add_member(Type& record, const Member& member, bool in_union) {
  const Type& type = *member.type;
  if (member.policy == Policy::kSkip) {
    // The other members of a union must still come back.
    if (in_union) return;
    record.links.push_back({.offset = member.offset,
                            .target = &type,
                            .kind = Link::Kind::kSkipped,
                            .extra = type.size});
    return;
  }
  const Caveats caveats = caveats_of(member.policy);
  if ((caveats & kNotSent) && !type.has_links()) {
    record.why_unusable = "the member '" + member.name +
                          "' holds no pointer, so it is sent with its struct whatever its policy "
                          "says. Give it a block of its own, or remove the policy";
  }
  add_part(record, type, member.offset, in_union, caveats);
  const bool is_pointer = type.kind == Type::Kind::kPointer && !type.links.empty();
  if (!is_pointer && (caveats & kNotReturned)) {
    record.links.push_back(
        {.offset = member.offset, .kind = Link::Kind::kKept, .extra = type.size});
  }
}

Link* pointer_member(Type& record, std::string_view name) {
  const auto member = std::ranges::find(record.members, name, &Member::name);
  if (member == record.members.end() || member->type->kind != Type::Kind::kPointer) return nullptr;
  const auto link = std::ranges::find(record.links, member->offset, &Link::offset);
  return link != record.links.end() ? &*link : nullptr;
}

// A vector's spare capacity holds dead objects, whose pointers must not be followed.
void recognise_vector(Type& record) {
  for (const VectorNames& names : kVectorNames) {
    Link* begin = pointer_member(record, names.begin);
    Link* end = pointer_member(record, names.end);
    if (!begin || !end || begin->kind != Link::Kind::kPointer) continue;
    begin->kind = Link::Kind::kVectorBegin;
    begin->extra = end->offset - begin->offset;
    // The end of the capacity comes next. libc++ wraps it up with the allocator.
    for (Link& cursor : record.links) {
      const bool is_cursor =
          cursor.offset == end->offset || cursor.offset == end->offset + kPointerSize;
      if (!is_cursor || cursor.target != begin->target) continue;
      cursor.kind = Link::Kind::kVectorCursor;
      cursor.extra = cursor.offset - begin->offset;
    }
  }
}

// So do the spare slots of a deque's first and last blocks, and of its table.
bool lay_out_deque(Type& record) {
  const bool is_gnu = record.name == "_Deque_impl_data" && record.size == kGnuDequeSize;
  const bool is_llvm = record.name.starts_with("deque<") && record.size == kLlvmDequeSize &&
                       find_member(record, "__map_").type;
  if (!is_gnu && !is_llvm) return false;
  const Member table = find_member(record, is_gnu ? "_M_map" : "__map_");
  if (!table.type || table.type->links.empty()) return false;
  record.links.push_back(
      {.target = table.type->links[0].target, .kind = Link::Kind::kDeque, .extra = record.size});
  return true;
}

// Older code declares a flexible member with one element.
void recognise_tail(Type& record) {
  const Member& last = record.members.back();
  const Type& type = *last.type;
  if (type.kind == Type::Kind::kArray && type.count <= 1 && type.element->size != 0) {
    record.is_flexible = type.count == 0;
    if (type.element->has_links()) record.tail = {last.offset, 0, type.element};
  } else if (type.kind == Type::Kind::kRecord) {
    record.is_flexible = type.is_flexible;
    if (type.tail.element) record.tail = {last.offset + type.tail.offset, 0, type.tail.element};
  }
  record.tail.caveats = type.tail.caveats | caveats_of(last.policy);
  if (last.policy == Policy::kSkip || !type.has_links()) record.tail = {};
}

}  // namespace

void lay_out_array(Type& array) {
  const Type& element = *array.element;
  if (!element.has_links()) return;
  const size_t links_each = element.links.size() + element.inner_arrays.size();
  if (array.count == 0 || array.count > kMostListedLinks / std::max<size_t>(links_each, 1)) {
    array.inner_arrays.push_back({0, array.count, &element});
    return;
  }
  for (size_t i = 0; i < array.count; ++i) add_part(array, element, i * element.size, false, 0);
}

void lay_out_record(Type& record) {
  if (lay_out_alternatives(record) || lay_out_deque(record)) return;
  for (const Member& member : record.members) add_member(record, member, record.is_union);
  if (record.is_union || record.members.empty() || record.is_fortran) return;
  recognise_vector(record);
  recognise_tail(record);
}

Link link_to_record(std::string_view record_name) {
  const bool is_handle = record_name == "_IO_FILE" || record_name == "__dirstream" ||
                         record_name.starts_with("ompi_") || is_host_state(record_name);
  return {.kind = is_handle ? Link::Kind::kHandle : Link::Kind::kPointer};
}

bool is_bookkeeping(std::string_view record_name) {
  return record_name.starts_with("_Sp_counted_base<") || record_name == "__shared_weak_count" ||
         record_name == "memory_resource";
}

bool is_host_state(std::string_view record_name) {
  constexpr std::array<std::string_view, 4> kResources{
      "memory_resource", "monotonic_buffer_resource", "synchronized_pool_resource",
      "unsynchronized_pool_resource"};
  const std::string_view template_name = record_name.substr(0, record_name.find('<'));
  return (template_name.starts_with("basic_") && template_name.ends_with("stream")) ||
         std::ranges::count(kResources, record_name) > 0;
}

}  // namespace ferry
