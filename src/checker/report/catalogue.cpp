#include "checker/report/catalogue.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <stdexcept>

namespace ferry::report {
namespace {

constexpr Rule kRules[] = {
#include "rule_pages.inc"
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

std::vector<std::string> Rule::codee_ids() const {
  llvm::SmallVector<llvm::StringRef> ids;
  llvm::SplitString(paragraph(page, 2).split("Codee: ").second.split('\n').first, ids, ", ");
  return {ids.begin(), ids.end()};
}

bool Rule::answers_to(std::string_view name_or_id) const {
  return name == name_or_id || llvm::is_contained(codee_ids(), llvm::StringRef(name_or_id).upper());
}

std::span<const Rule> catalogue() {
  return kRules;
}

const Rule& nearest_rule(std::string_view name) {
  const auto exact = std::ranges::find(kRules, name, &Rule::name);
  if (exact != std::end(kRules)) return *exact;
  return *std::ranges::min_element(kRules, {}, [&](const Rule& rule) {
    return rule.answers_to(name) ? 0 : llvm::StringRef(rule.name).edit_distance(name);
  });
}

const Rule& find_rule(std::string_view name) {
  const Rule& nearest = nearest_rule(name);
  if (nearest.answers_to(name)) return nearest;
  throw std::runtime_error(
      fmt::format("there is no rule '{}'; the nearest is '{}', and 'ferry explain' lists them all",
                  name, nearest.name));
}

}  // namespace ferry::report
