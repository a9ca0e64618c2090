// The rules that exist. Their pages in docs/rules are compiled in, and are the only source.
#pragma once

#include <span>
#include <string_view>

namespace ferry::report {

struct Rule {
  std::string_view name;
  std::string_view page;  // Markdown

  std::string_view summary() const;
  std::string_view severity() const;  // "error" or "warning"
  bool is_on_by_default() const;
  bool applies_to_shared_memory() const;
};

std::span<const Rule> catalogue();

// Throws if there is none, naming the nearest.
const Rule& find_rule(std::string_view name);

}  // namespace ferry::report
