#include "checker/placement/naming/guard.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ferry::placement {

void Guard::add(const std::string& test, bool may_fail) {
  const auto known = std::ranges::find(tests_, test, &Test::text);
  if (known == tests_.end()) return tests_.push_back({test, may_fail});
  known->may_fail |= may_fail;
}

void Guard::add(const Guard& other) {
  for (const Test& test : other.tests_) add(test.text, test.may_fail);
}

void Guard::doubt_all() {
  for (Test& test : tests_) test.may_fail = true;
}

bool Guard::may_fail() const {
  return llvm::any_of(tests_, std::mem_fn(&Test::may_fail));
}

std::string Guard::all_tests() const {
  std::string all;
  for (const Test& test : tests_) all += test.text + ";";
  return all;
}

std::string Guard::text(bool is_fortran) const {
  std::vector<std::string> needed;
  for (const Test& test : tests_) {
    if (test.may_fail) needed.push_back(test.text);
  }
  return llvm::join(needed, is_fortran ? " .and. " : " && ");
}

// A sum is written with its added terms first.
std::string test_of_rounds(std::string count) {
  int depth = 0;
  bool has_sides = false;
  for (std::size_t index = 0; index < count.size(); ++index) {
    if (count[index] == '(' || count[index] == '[') ++depth;
    if (count[index] == ')' || count[index] == ']') --depth;
    if (depth > 0 || count.compare(index, 3, " - ") != 0) continue;
    count[index + 1] = std::exchange(has_sides, true) ? '+' : '>';
  }
  return has_sides ? count : count + " > 0";
}

}  // namespace ferry::placement
