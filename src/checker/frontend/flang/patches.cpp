#include "checker/frontend/flang/patches.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "checker/ir/identifiers.h"

namespace ferry::frontend::fortran {
namespace {

using llvm::StringRef;

constexpr std::size_t kLabelColumns = 5;

StringRef code_of(StringRef line) {
  return line.split('!').first.rtrim();
}

bool is_fixed_continuation(StringRef line) {
  return line.starts_with("     ") && !StringRef(" 0\r").contains(line.substr(kLabelColumns, 1));
}

}  // namespace

StringRef Patches::text(ir::Id file) const {
  const auto patched = texts_.find(file);
  return patched == texts_.end() ? source_.text(file) : patched->second;
}

StringRef Patches::text(const ir::Span& span) const {
  return span ? text(span.file).slice(span.begin, span.end) : StringRef();
}

std::string& Patches::edit(ir::Id file) {
  return texts_.try_emplace(file, source_.text(file)).first->second;
}

ir::Span Patches::line_at(const ir::Span& place) const {
  const StringRef all = text(place.file);
  return {place.file, static_cast<std::uint32_t>(all.rfind('\n', place.begin) + 1),
          static_cast<std::uint32_t>(std::min(all.find('\n', place.begin), all.size()))};
}

ir::Span Patches::statement_at(const ir::Span& place) const {
  const auto continues = [&](const ir::Span& line, const ir::Span& next) {
    return unit_.language == ir::Language::kFixedFortran ? is_fixed_continuation(text(next))
                                                         : code_of(text(line)).ends_with("&");
  };
  ir::Span first = line_at(place);
  ir::Span last = first;
  while (first.begin > 0 && continues(line_at({place.file, first.begin - 1}), first))
    first = line_at({place.file, first.begin - 1});
  while (last.end < text(place.file).size() && continues(last, line_at({place.file, last.end + 1})))
    last = line_at({place.file, last.end + 1});
  const std::size_t margin = text(first).size() - text(first).ltrim(" \t0123456789").size();
  return {place.file, static_cast<std::uint32_t>(first.begin + margin), last.end};
}

std::vector<ir::Span> Patches::find(const llvm::Regex& pattern, ir::Id file) const {
  std::vector<ir::Span> found;
  for (const auto& [id, path] : unit_.files) {
    if (file != 0 && id != file) continue;
    const StringRef all = text(id);
    for (const StringRef line : llvm::split(all, '\n')) {
      llvm::SmallVector<StringRef> groups;
      for (StringRef rest = code_of(line); !rest.empty() && pattern.match(rest, &groups);
           rest = rest.substr(groups[0].end() - rest.begin())) {
        const auto begin = static_cast<std::uint32_t>(groups[0].begin() - all.begin());
        found.push_back({id, begin, static_cast<std::uint32_t>(begin + groups[0].size())});
      }
    }
  }
  return found;
}

void Patches::blank(const ir::Span& span) {
  if (!span) return;
  std::string& all = edit(span.file);
  bool is_kept = false;
  for (std::size_t at = span.begin; at < span.end; ++at) {
    if (all[at] == '\n') {
      const bool is_continued =
          is_kept && StringRef(all).take_front(at).rtrim('\r').ends_with("\\");
      const StringRef next = StringRef(all).substr(at + 1).ltrim(" \t");
      is_kept = is_continued || (next.starts_with("#") && !next.ltrim("# ").starts_with("include"));
    } else if (!is_kept && all[at] != '\r') {
      has_changed_ |= std::exchange(all[at], ' ') != ' ';
    }
  }
}

bool Patches::overwrite(const ir::Span& span, StringRef words) {
  const StringRef old = text(span);
  if (old.substr(0, old.find_first_of("\r\n")).size() < words.size() || old.rtrim() == words)
    return false;
  blank(span);
  edit(span.file).replace(span.begin, words.size(), words);
  return has_changed_ = true;
}

void Patches::join_lines(const ir::Span& statement) {
  if (unit_.language != ir::Language::kFreeFortran ||
      text(statement).find_first_of("#'\"") != StringRef::npos)
    return;
  std::string& all = edit(statement.file);
  bool is_comment = false;
  for (std::size_t at = statement.begin; at < statement.end; ++at) {
    is_comment = all[at] == '!' || (is_comment && all[at] != '\n');
    if (is_comment || StringRef("&\r\n").contains(all[at])) all[at] = ' ';
  }
}

void Patches::blank_item(const ir::Span& item, const ir::Span& statement) {
  join_lines(statement);
  blank(item);
  const StringRef all = text(item.file);
  const std::size_t after = all.find_first_not_of(" \t", item.end);
  const std::size_t before = all.find_last_not_of(" \t", item.begin);
  for (const std::size_t at : {after, before}) {
    if (at >= statement.end || at < statement.begin || all[at] != ',') continue;
    edit(item.file)[at] = ' ';
    return;
  }
}

bool Patches::apply() {
  if (!has_changed_) return false;
  for (const auto& [file, patched] : texts_) workspace_.replace(unit_.files.at(file), patched);
  return std::exchange(has_changed_, false);
}

std::set<std::string> names_in(StringRef text) {
  std::set<std::string> names;
  ir::for_each_name(text, [&](StringRef name) { names.insert(name.lower()); });
  return names;
}

}  // namespace ferry::frontend::fortran
