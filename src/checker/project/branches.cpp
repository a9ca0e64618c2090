#include "checker/project/branches.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <map>

namespace ferry::project {
namespace {

using llvm::StringRef;

constexpr std::size_t kMostOptions = 3;

using Macros = std::map<std::string, bool>;  // whether each is to be defined

// Knows `X`, `defined(X)` and their negations. Of alternatives it takes the first.
Macros needed_by(StringRef keyword, StringRef condition) {
  static const llvm::Regex test(
      R"(^[[:space:](]*(!?)[[:space:]]*(defined[[:space:](]+)?([[:alpha:]_][[:alnum:]_]*)[[:space:])]*(/[*/].*)?$)");
  Macros macros;
  for (const StringRef part : llvm::split(condition.split("||").first, "&&")) {
    llvm::SmallVector<StringRef, 5> groups;
    if (test.match(part, &groups))
      macros[groups[3].str()] = groups[1].empty() != keyword.ends_with("ndef");
  }
  return macros;
}

// An #if that is open, and its current branch.
struct Group {
  Macros passed;  // that keep the earlier branches out
  Macros own;
  bool is_never_built = false;
};

bool is_zero(StringRef condition) {
  return condition.split('/').first.trim(" \t\r()") == "0";
}

std::vector<Group> groups_at(const LeftOut& place) {
  std::vector<Group> open;
  for (StringRef line : llvm::split(StringRef(place.text).take_front(place.offset), '\n')) {
    line = line.ltrim();
    if (!line.consume_front("#")) continue;
    const StringRef keyword = line.ltrim().take_while(llvm::isAlpha);
    const StringRef condition = line.ltrim().substr(keyword.size());
    if (keyword.starts_with("if")) open.push_back({{}, needed_by(keyword, condition)});
    if (open.empty()) continue;
    if (keyword.starts_with("el")) {
      Group& group = open.back();
      if (!group.own.empty()) group.passed[group.own.begin()->first] = !group.own.begin()->second;
      group.own = keyword == "else" ? Macros() : needed_by(keyword, condition);
    }
    if (keyword.starts_with("if") || keyword.starts_with("el"))
      open.back().is_never_built = is_zero(condition);
    if (keyword == "endif") open.pop_back();
  }
  return open;
}

bool is_never_built(const LeftOut& place) {
  return llvm::any_of(groups_at(place), std::mem_fn(&Group::is_never_built));
}

Macros needed_at(const LeftOut& place) {
  Macros all;
  for (Group& group : groups_at(place)) {
    all.merge(group.passed);
    all.merge(group.own);
  }
  return all;
}

bool agree(const Macros& left, const Macros& right) {
  return llvm::all_of(left, [&](const auto& macro) {
    return !right.contains(macro.first) || right.at(macro.first) == macro.second;
  });
}

bool is_settled(StringRef macro, const Flags& flags) {
  return macro.starts_with("__") || macro.starts_with("_OPEN") ||
         llvm::any_of(flags, [&](StringRef flag) {
           return (flag.consume_front("-D") || flag.consume_front("-U")) &&
                  flag.split('=').first == macro;
         });
}

}  // namespace

std::vector<Flags> options_for(const std::vector<LeftOut>& places, const Flags& flags) {
  std::vector<Macros> sets;
  for (const LeftOut& place : places) {
    if (is_never_built(place)) continue;
    Macros needed = needed_at(place);
    std::erase_if(needed, [&](const auto& macro) { return is_settled(macro.first, flags); });
    if (llvm::none_of(needed, [](const auto& macro) { return macro.second; })) continue;
    const auto set = llvm::find_if(sets, [&](const Macros& other) { return agree(needed, other); });
    if (set != sets.end()) {
      set->merge(needed);
    } else if (sets.size() < kMostOptions) {
      sets.push_back(std::move(needed));
    }
  }
  std::vector<Flags> options;
  for (const Macros& set : sets) {
    Flags& option = options.emplace_back();
    for (const auto& [name, is_defined] : set) {
      if (is_defined) option.push_back("-D" + name);
    }
  }
  return options;
}

const char* why_left_out(const LeftOut& place) {
  return is_never_built(place) ? "an #if 0 leaves it out of every build"
                               : "an #if leaves it out; see -D";
}

}  // namespace ferry::project
