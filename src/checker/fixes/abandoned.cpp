#include "checker/fixes/abandoned.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace ferry::fixes {
namespace {

using ir::Abandoned;

// A named shape is often of a part only, so it serves where it is the member's only one.
std::string shape_of(const std::string& member, const Directives& directives) {
  std::vector<const Abandoned::Entry*> named;
  for (const Abandoned* directive : directives) {
    for (const Abandoned::Entry& entry : directive->entries) {
      if (entry.member != member || entry.extents.empty()) continue;
      if (directive->name.empty()) return fmt::format("{}", fmt::join(entry.extents, ", "));
      named.push_back(&entry);
    }
  }
  return named.size() == 1 ? fmt::format("{}", fmt::join(named.front()->extents, ", ")) : "";
}

// libferry has one policy for a member, which must allow all that the directives ask for.
const char* policy_of(const std::string& member, const Directives& directives,
                      bool names_are_always_given) {
  report::Direction needed;
  bool is_included = false;
  bool is_excluded = false;
  for (const Abandoned* directive : directives) {
    if (!directive->name.empty() && !(directive->is_policy && names_are_always_given)) continue;
    for (const Abandoned::Entry& entry : directive->entries) {
      if (entry.member != member) continue;
      is_excluded |= entry.clause == "exclude";
      if (!directive->is_policy || entry.clause == "exclude") continue;
      is_included = true;
      needed.to_device |= direction_of(entry).to_device;
      needed.to_host |= direction_of(entry).to_host;
    }
  }
  if (!is_included) return is_excluded ? "skip" : nullptr;
  if (needed.to_device) return needed.to_host ? nullptr : "copyin";
  return needed.to_host ? "copyout" : "create";
}

std::vector<std::string> declarations(const Directives& directives, bool names_are_always_given) {
  std::vector<std::string> members;
  for (const Abandoned* directive : directives) {
    for (const Abandoned::Entry& entry : directive->entries) {
      if (entry.is_pointer && !llvm::is_contained(members, entry.member))
        members.push_back(entry.member);
    }
  }
  const std::string& type = directives.front()->type_name;
  std::vector<std::string> lines;
  for (const std::string& member : members) {
    if (const std::string shape = shape_of(member, directives); !shape.empty())
      lines.push_back(fmt::format("FERRY_SHAPE({}, {}, {});", type, member, shape));
    if (const char* policy = policy_of(member, directives, names_are_always_given))
      lines.push_back(fmt::format("FERRY_POLICY({}, {}, {});", type, member, policy));
  }
  return lines;
}

}  // namespace

// All the directives of one type go together, along with the clauses that rely on any type's.
std::optional<report::Fix> replace_abandoned(const Directives& directives,
                                             const DeepClauses& clauses,
                                             const report::Sources& sources) {
  const Abandoned& first = *directives.front();
  if (!first.type) return std::nullopt;
  report::Rewriter rewriter(sources);
  for (const Abandoned* directive : directives) rewriter.remove_statement(directive->span);
  std::vector<std::string> lines;
  if (first.definition) lines = declarations(directives, clauses.always_name_policy(first.type));
  for (const std::string& line : lines) rewriter.insert_after(first.definition, line);
  const std::vector<report::Edit> removals = clauses.rewrite(rewriter);
  std::optional<report::Fix> fix = rewriter.finish(false);
  if (!fix) return std::nullopt;
  llvm::append_range(fix->edits, removals);
  fix->summary = lines.empty() ? fmt::format("remove the directives of '{}': libferry needs none",
                                             first.type_name)
                               : fmt::format("write '{}' after the struct", fmt::join(lines, " "));
  if (!clauses.empty()) fix->summary += "; call libferry where a clause relied on a shape";
  return fix;
}

}  // namespace ferry::fixes
