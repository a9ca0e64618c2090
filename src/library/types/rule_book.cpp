#include "types/rule_book.h"

#include <filesystem>
#include <set>
#include <tuple>

#include "support/error.h"
#include "types/die.h"

namespace ferry {
namespace {

Error misfit(const Rule& rule, const std::string& why) {
  const std::string kind = rule.shape ? "shape" : "policy";
  return {FERRY_ERROR_SHAPE,
          "the " + kind + " of '" + rule.member + "' at " + rule.origin() + " " + why};
}

Dwarf_Die find_member_entry(const Rule& rule, Dwarf_Die record) {
  std::string known;
  for (const Dwarf_Die child : dwarf::children(record)) {
    if (dwarf::tag(child) != DW_TAG_member || dwarf::name(child).empty()) continue;
    if (dwarf::name(child) == rule.member) return child;
    known += (known.empty() ? "" : ", ") + std::string(dwarf::name(child));
  }
  throw misfit(
      rule,
      "names no member. Name the type that declares it; this one's own members are: " + known);
}

MemberRules::Level elements_of(std::optional<Dwarf_Die> type) {
  MemberRules::Level level{type};
  for (int depth = 0; depth < dwarf::kDeepestNesting; ++depth) {
    if (!level.element || dwarf::tag(*level.element) != DW_TAG_array_type) break;
    level.count *= dwarf::element_count(*level.element);
    level.element = dwarf::bare_type(*level.element);
  }
  return level;
}

void add_shape(MemberRules& rules, const Rule& rule, std::optional<Dwarf_Die> type) {
  rules.shape = &rule;
  rules.is_array = type && dwarf::tag(*type) == DW_TAG_array_type;
  if (rules.is_array) {
    rules.levels.push_back(elements_of(type));
    type = rules.levels.back().element;
  }
  while (rules.levels.size() < rule.levels && type && dwarf::is_pointer(*type)) {
    rules.levels.push_back(elements_of(dwarf::bare_type(*type)));
    rules.levels.back().alias = dwarf::typedef_name(*type);
    type = rules.levels.back().element;
    // The inner dimensions of a pointer to arrays need no level, and take none.
    if (rules.levels.back().count != 1) break;
  }
  if (rules.levels.size() < rule.levels) {
    throw misfit(rule, "has " + std::to_string(rule.levels) +
                           (rule.levels == 1 ? " level" : " levels") + ", but the member has " +
                           std::to_string(rules.levels.size()) +
                           ". Give one lower:length for each level of pointers");
  }
  if (rules.is_array && rule.levels == 1) {
    throw misfit(rule, "covers only the member's own array. Add a level for what that points at");
  }
}

// A rule in a header comes once from each file that includes it.
auto place_in_source(const Rule& rule) {
  return std::tuple(std::filesystem::path(rule.file).filename(), rule.line, rule.member, rule.text);
}

}  // namespace

void RuleBook::load(const FindTaggedType& find_tagged_type) {
  std::erase_if(members_,
                [](const auto& entry) { return entry.second.shape || entry.second.policy_rule; });
  const std::vector<const Rule*> all = rules::loaded();
  std::set<decltype(place_in_source(*all[0]))> understood;
  for (const Rule* rule : all) {
    const std::optional<Dwarf_Die> pointer = find_tagged_type(rule->type_tag, rule->caller);
    const std::optional<Dwarf_Die> record = pointer ? dwarf::bare_type(*pointer) : std::nullopt;
    if (!record || dwarf::has(*record, DW_AT_declaration)) continue;
    add(*rule, *record,
        rule->pointer_tag ? find_tagged_type(rule->pointer_tag, rule->caller) : std::nullopt);
    understood.insert(place_in_source(*rule));
  }
  for (const Rule* rule : all) {
    if (understood.contains(place_in_source(*rule))) continue;
    throw Error(FERRY_ERROR_DEBUG_INFO,
                misfit(*rule,
                       "has no debug information. Compile that file with -g, and add "
                       "-fstandalone-debug for Clang or -femit-class-debug-always for g++")
                    .what());
  }
}

void RuleBook::set_policy(uint64_t record, const std::string& member, Policy policy) {
  members_[{record, member}].policy = policy;
}

const MemberRules* RuleBook::find(uint64_t record, std::string_view member) const {
  if (members_.empty()) return nullptr;
  const auto entry = members_.find({record, std::string(member)});
  return entry != members_.end() ? &entry->second : nullptr;
}

void RuleBook::add(const Rule& rule, Dwarf_Die record, std::optional<Dwarf_Die> pointer) {
  const std::optional<Dwarf_Die> declared = dwarf::bare_type(find_member_entry(rule, record));
  if (pointer && !(declared && dwarf::is_pointer(*declared))) {
    throw misfit(rule, "gives a pointer type to a member that is no pointer");
  }
  if (pointer && !dwarf::is_pointer(*pointer)) {
    throw misfit(rule, "needs a pointer type as its third argument. Add a star to it");
  }
  MemberRules& rules = members_[{dwarf::identity(record), rule.member}];
  if (const Rule* earlier = rule.shape ? rules.shape : rules.policy_rule) {
    if (earlier->text == rule.text) return;
    throw misfit(rule, "differs from the one at " + earlier->origin() + ". Remove one of them");
  }
  if (rule.shape) return add_shape(rules, rule, pointer ? pointer : declared);
  rules.policy = rule.policy;
  rules.policy_rule = &rule;
}

}  // namespace ferry
