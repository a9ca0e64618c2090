// Ties shapes and policies to the members that they name, and checks that they fit.
#pragma once

#include <elfutils/libdw.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "types/rules.h"

namespace ferry {

// All that has been said about one member.
struct MemberRules {
  // What a pointer of one level points at: `count` elements, if that is an array.
  struct Level {
    std::optional<Dwarf_Die> element;
    size_t count = 1;
    std::string_view alias;
  };

  Policy policy = Policy::kNone;
  const Rule* policy_rule = nullptr;  // null for a policy that a call has set
  const Rule* shape = nullptr;
  bool is_array = false;  // of pointers, so that the shape's first level counts the member's own
  std::vector<Level> levels;
};

class RuleBook {
 public:
  // Gives the pointer type that a rule's tag stands for, or nothing without debug information.
  using FindTaggedType = std::function<std::optional<Dwarf_Die>(Address tag, Address caller)>;

  // Replaces the declared rules with those that are loaded now. Throws if one does not fit.
  void load(const FindTaggedType& find_tagged_type);

  // `record` is a type's identity.
  void set_policy(uint64_t record, const std::string& member, Policy policy);

  bool empty() const { return members_.empty(); }
  // Null if nothing has been said.
  const MemberRules* find(uint64_t record, std::string_view member) const;

 private:
  void add(const Rule& rule, Dwarf_Die record, std::optional<Dwarf_Die> pointer);

  std::map<std::pair<uint64_t, std::string>, MemberRules> members_;
};

}  // namespace ferry
