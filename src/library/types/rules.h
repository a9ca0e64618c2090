// The shapes and policies that the program has declared. They arrive from constructors, as the
// program and its libraries are loaded, so nothing here looks at debug information.
#pragma once

#include <ferry.h>

#include <array>
#include <atomic>
#include <string>
#include <string_view>
#include <vector>

#include "support/address.h"

namespace ferry {

enum class Policy : uint8_t {
  kNone = ferry_policy_none_,
  kSkip = ferry_policy_skip_,
  kCreate = ferry_policy_create_,
  kCopyin = ferry_policy_copyin_,
  kCopyout = ferry_policy_copyout_,
};

struct PolicyWord {
  std::string_view word;
  Policy policy;
};
inline constexpr std::array kPolicyWords{
    PolicyWord{"skip", Policy::kSkip}, PolicyWord{"create", Policy::kCreate},
    PolicyWord{"copyin", Policy::kCopyin}, PolicyWord{"copyout", Policy::kCopyout}};

// One FERRY_SHAPE or FERRY_POLICY. It outlives its library, since types go on pointing at it.
struct Rule {
  Rule(const ferry_rule_& declared, Address caller);

  std::atomic<bool> is_loaded = true;
  Address caller;
  Address type_tag;
  Address pointer_tag;
  std::string member;
  Policy policy;
  ferry_shape_ shape;
  size_t levels;
  std::string text;
  std::string file;
  int line;

  std::string origin() const { return file + ":" + std::to_string(line); }
};

namespace rules {

void add(const ferry_rule_& record, Address caller);
void remove(const ferry_rule_& record);

// Grows with each of the calls above.
unsigned changes();
std::vector<const Rule*> loaded();

}  // namespace rules
}  // namespace ferry
