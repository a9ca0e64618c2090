#include "types/hulls.h"

namespace ferry {
namespace {

// A type as common as a small vector is a member of everything.
constexpr size_t kMostHulls = 4096;

}  // namespace

std::vector<Hull> find_hulls(const Type& part, const FindHolders& find_holders) {
  std::vector<Hull> hulls{{&part, 0, true}};
  for (size_t i = 0; i < hulls.size() && hulls.size() < kMostHulls; ++i) {
    const Hull inner = hulls[i];
    for (const Type* outer : find_holders(*inner.type)) {
      for (const Member& member : outer->members) {
        if (outer->is_union || !same_type(*member.type, *inner.type)) continue;
        hulls.push_back(
            {outer, member.offset + inner.offset, inner.is_inherited && member.name.empty()});
      }
    }
  }
  std::erase_if(hulls, [&](const Hull& hull) {
    return hull.type->size <= part.size && !hull.type->is_flexible;
  });
  return hulls;
}

}  // namespace ferry
