// The rules that exist. Their pages in docs/rules are compiled in, and are the only source.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ferry::report {

struct Rule {
  std::string_view name;
  std::string_view page;  // Markdown

  std::string_view summary() const;
  std::string_view severity() const;  // "error" or "warning"
  bool is_on_by_default() const;
  bool applies_to_shared_memory() const;
  std::vector<std::string> codee_ids() const;  // of the checks in Codee's catalogue that match it
  bool answers_to(std::string_view name_or_id) const;
};

using RuleSet = std::set<std::string, std::less<>>;

inline constexpr const char* kUnusedSuppression = "unused-suppression";

std::span<const Rule> catalogue();

// The rule with this name or id, or else the one whose name is most like it.
const Rule& nearest_rule(std::string_view name);

// Throws if there is none, naming the nearest.
const Rule& find_rule(std::string_view name);

}  // namespace ferry::report
