#include "types/rules.h"

#include <deque>
#include <mutex>
#include <unordered_map>

namespace ferry {

Rule::Rule(const ferry_rule_& declared, Address caller)
    : caller(caller),
      type_tag(address_of(declared.type_tag)),
      pointer_tag(address_of(declared.pointer_tag)),
      member(declared.member),
      policy(static_cast<Policy>(declared.policy)),
      shape(declared.shape),
      levels(static_cast<size_t>(declared.levels)),
      text(declared.text),
      file(declared.file),
      line(declared.line) {}

namespace rules {
namespace {

// It has a lock of its own: the loader holds its lock around constructors, and our calls take that.
struct Registry {
  std::mutex mutex;
  std::deque<Rule> rules;
  std::unordered_map<const ferry_rule_*, Rule*> by_record;
};

// Never destroyed: destructors call it until the very end.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

constinit std::atomic<unsigned> change_count = 0;

}  // namespace

void add(const ferry_rule_& record, Address caller) {
  const std::scoped_lock lock(registry().mutex);
  registry().by_record[&record] = &registry().rules.emplace_back(record, caller);
  ++change_count;
}

void remove(const ferry_rule_& record) {
  const std::scoped_lock lock(registry().mutex);
  if (const auto entry = registry().by_record.extract(&record)) entry.mapped()->is_loaded = false;
  ++change_count;
}

unsigned changes() {
  return change_count;
}

std::vector<const Rule*> loaded() {
  const std::scoped_lock lock(registry().mutex);
  std::vector<const Rule*> found;
  for (const Rule& rule : registry().rules) {
    if (rule.is_loaded) found.push_back(&rule);
  }
  return found;
}

}  // namespace rules
}  // namespace ferry
