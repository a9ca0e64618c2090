#include "report/hidden_pointers.h"

#include "heap/heap.h"

namespace ferry {
namespace {

// Any number may lie within some block, but few at the very start of one.
bool starts_a_block(Address value) {
  return looks_like_address(value) &&
         heap::size_at(value / heap::kAlignment * heap::kAlignment) != 0;
}

}  // namespace

void HiddenPointers::list_words(const Type& type, size_t offset, std::vector<Words>& words) {
  const Type* element = &type;
  while (element->kind == Type::Kind::kArray) element = element->element;
  const bool is_integer = element->kind == Type::Kind::kScalar && element->size == kPointerSize &&
                          element->name.find("long") != std::string::npos;
  if (is_integer || element->is_function_pointer) {
    words.push_back({{offset, offset + type.size}, element->is_function_pointer});
  }
  for (const Member& member : type.members) {
    // The standard library's own members are its own business.
    if (member.policy == Policy::kSkip || member.name.starts_with('_')) continue;
    list_words(*member.type, offset + member.offset, words);
  }
}

void HiddenPointers::find(const Objects& objects, const Visit& visit) {
  const auto [entry, is_new] = words_.try_emplace(objects.type);
  if (is_new) list_words(*objects.type, 0, entry->second);
  for (const auto& [offsets, are_functions] : entry->second) {
    for (size_t i = 0; i < objects.count; ++i) {
      for (size_t offset = offsets.start; offset < offsets.end; offset += kPointerSize) {
        const Address place = objects.at(i) + offset;
        if (are_functions && read_slot(place) != 0) {
          visit(place, "points at a function of the host's, which a kernel cannot call");
        } else if (!are_functions && starts_a_block(read_slot(place))) {
          visit(place, "holds a block's address, but is an integer, and is sent as one");
        }
      }
    }
  }
}

}  // namespace ferry
