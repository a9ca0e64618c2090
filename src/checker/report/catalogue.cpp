#include "checker/report/catalogue.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <stdexcept>

namespace ferry::report {
namespace {

constexpr Rule kRules[] = {
#define FERRY_RULE(identifier, name, page) {name, page},
#include "rule_list.inc"
#undef FERRY_RULE
};

// A page has a title, a summary, and a list of properties, each a paragraph.
llvm::StringRef paragraph(llvm::StringRef page, int index) {
  for (; index > 0; --index) page = page.split("\n\n").second;
  return page.split("\n\n").first;
}

bool has_property(const Rule& rule, llvm::StringRef property) {
  return paragraph(rule.page, 2).contains(property);
}

}  // namespace

std::string_view Rule::summary() const {
  return paragraph(page, 1);
}

std::string_view Rule::severity() const {
  return has_property(*this, "Severity: error") ? "error" : "warning";
}

bool Rule::is_on_by_default() const {
  return !has_property(*this, "Off by default");
}

bool Rule::applies_to_shared_memory() const {
  return has_property(*this, "Applies with shared memory too");
}

std::span<const Rule> catalogue() {
  return kRules;
}

const Rule& find_rule(std::string_view name) {
  const auto distance = [&](const Rule& rule) {
    return llvm::StringRef(rule.name).edit_distance(name);
  };
  const Rule& nearest = *std::ranges::min_element(kRules, {}, distance);
  if (nearest.name == name) return nearest;
  throw std::runtime_error(
      fmt::format("there is no rule '{}'; the nearest is '{}', and 'ferry explain' lists them all",
                  name, nearest.name));
}

}  // namespace ferry::report
