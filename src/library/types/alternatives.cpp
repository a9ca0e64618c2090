#include "types/alternatives.h"

#include <algorithm>
#include <initializer_list>

namespace ferry {
namespace {

const Member* member_named(const Type& record, std::initializer_list<std::string_view> names) {
  const auto found = std::ranges::find_first_of(record.members, names, {}, &Member::name);
  return found != record.members.end() ? &*found : nullptr;
}

void add_alternative(Type& record, const Member& storage, const Type& type, const Member& tag,
                     size_t value) {
  if (!type.has_links()) return;
  const Condition condition{static_cast<ptrdiff_t>(tag.offset - storage.offset), tag.type->size,
                            value};
  record.inner_arrays.push_back({storage.offset, 1, &type, 0, condition});
}

}  // namespace

bool lay_out_alternatives(Type& record) {
  const auto is_union = [](const Member& member) { return member.type->is_union; };
  const auto storage = std::ranges::find_if(record.members, is_union);
  if (storage == record.members.end()) return false;

  const Member* is_engaged = member_named(record, {"_M_engaged", "__engaged_"});
  const Member* value = member_named(*storage->type, {"_M_value", "__val_"});
  if (is_engaged && value) {
    add_alternative(record, *storage, *value->type, *is_engaged, 1);
    return true;
  }

  // A variant's union holds the first alternative, and a union of the others.
  const Member* index = member_named(record, {"_M_index", "__index"});
  if (!index || !member_named(*storage->type, {"_M_first", "__head"})) return false;
  size_t number = 0;
  for (const Member* rest = &*storage; rest;
       rest = member_named(*rest->type, {"_M_rest", "__tail"})) {
    const Member* first = member_named(*rest->type, {"_M_first", "__head"});
    if (first) add_alternative(record, *storage, *first->type, *index, number++);
  }
  return true;
}

}  // namespace ferry
