#include "checker/report/suppressions.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "checker/report/comments.h"

namespace ferry::report {
namespace {

using llvm::StringRef;

constexpr StringRef kMarker =
    "NO"
    "LINT";  // in two parts, or clang-tidy would obey it
constexpr unsigned kMostTypos = 2;

// The names in the brackets that `text` starts with. One empty name stands for every rule.
llvm::SmallVector<StringRef> listed_names(StringRef text) {
  llvm::SmallVector<StringRef> names;
  if (text.ltrim(" \t").starts_with("(")) text = text.ltrim(" \t");
  if (!text.consume_front("(")) return {text.take_front(0)};
  llvm::SplitString(text.split(')').first, names, ", \t");
  for (StringRef& name : names) {
    if (name == "*") name = name.take_front(0);
  }
  return names;
}

}  // namespace

void Suppressions::read_comment(const ir::Span& comment, std::vector<Suppression>& found) const {
  const StringRef file = sources_.text(comment.file);
  const auto span_of = [&](StringRef part) {
    const auto begin = static_cast<std::uint32_t>(part.data() - file.data());
    return ir::Span{comment.file, begin, begin + static_cast<std::uint32_t>(part.size())};
  };
  for (StringRef text = sources_.text(comment); text.contains(kMarker);) {
    // The comment's own mark may be a letter, in fixed form.
    const StringRef before = text.take_front(text.find(kMarker)).trim();
    const bool starts_remark = before.size() <= 1 || llvm::isPunct(before.back());
    text = text.substr(text.find(kMarker) + kMarker.size());
    const StringRef kind = text.take_while(llvm::isAlnum);
    const ir::Span line = whole_line(comment.file, span_of(kind).begin, sources_);
    for (const StringRef name : listed_names(text.substr(kind.size()))) {
      if (name.empty() && !starts_remark) continue;  // it is prose
      if (kind.empty()) found.push_back({name.str(), span_of(name), comment, line});
      if (kind == "NEXTLINE") {
        const std::uint32_t next = std::min(file.find('\n', comment.end), file.size() - 1) + 1;
        found.push_back(
            {name.str(), span_of(name), comment, whole_line(comment.file, next, sources_)});
      }
      if (kind == "BEGIN") found.push_back({name.str(), span_of(name), comment});
      if (kind != "END") continue;
      const auto open = std::find_if(found.rbegin(), found.rend(), [&](const Suppression& other) {
        return !other.reach && other.name == name;
      });
      if (open != found.rend()) open->reach = {comment.file, open->span.end, line.end};
    }
  }
}

std::vector<Suppressions::Suppression>& Suppressions::in_file(ir::Id file) {
  const auto [entry, is_new] = files_.try_emplace(file);
  if (is_new && StringRef(sources_.text(file)).contains(kMarker)) {
    for (const ir::Span& comment : find_comments(file, sources_))
      read_comment(comment, entry->second);
  }
  return entry->second;
}

bool Suppressions::hides(const Finding& finding) {
  const ir::Span first_byte{finding.span.file, finding.span.begin, finding.span.begin + 1};
  bool is_hidden = false;
  for (Suppression& suppression : in_file(finding.span.file)) {
    StringRef prefix = suppression.name;
    const bool is_pattern = prefix.empty() || prefix.consume_back("*");
    const bool is_named = is_pattern ? StringRef(finding.rule).starts_with(prefix)
                                     : find_rule(finding.rule).answers_to(suppression.name);
    if (is_named && suppression.reach.contains(first_byte)) is_hidden = suppression.is_used = true;
  }
  return is_hidden;
}

// Removes a comment that says nothing else.
std::optional<Fix> Suppressions::removal(const Suppression& suppression) const {
  const StringRef words = StringRef(sources_.text(suppression.comment)).trim("/*! \t");
  if (words != fmt::format("{}({})", kMarker.str(), suppression.name) &&
      words != fmt::format("{}NEXTLINE({})", kMarker.str(), suppression.name))
    return std::nullopt;
  const StringRef text = sources_.text(suppression.comment.file);
  ir::Span removed = suppression.comment;
  const StringRef before = text.take_front(removed.begin).rtrim(" \t");
  StringRef after = text.substr(removed.end).ltrim(" \t\r");
  if (after.consume_front("\n") || after.empty()) {
    removed.begin = before.size();
    if (before.empty() || before.ends_with("\n")) removed.end = text.size() - after.size();
  }
  return Fix{"remove the comment", {{removed, ""}}};
}

std::vector<Finding> Suppressions::unused(ir::Id file, const RuleSet& rules_that_ran) {
  std::vector<Finding> findings;
  for (const Suppression& suppression : in_file(file)) {
    const std::string& name = suppression.name;
    if (name.empty() || suppression.is_used) continue;
    const Rule& rule = nearest_rule(name);
    Finding finding{kUnusedSuppression, suppression.span};
    if (!rule.answers_to(name)) {
      if (StringRef(name).edit_distance(rule.name) > kMostTypos) continue;  // another tool's
      finding.message = fmt::format("there is no rule '{}'; the nearest is '{}'", name, rule.name);
    } else if (!suppression.reach) {
      finding.message = fmt::format("no {}END({}) closes this", kMarker.str(), name);
    } else if (rules_that_ran.contains(rule.name)) {
      finding.message = fmt::format("there is no '{}' finding here to suppress", name);
      finding.fix = removal(suppression);
    } else {
      continue;
    }
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace ferry::report
