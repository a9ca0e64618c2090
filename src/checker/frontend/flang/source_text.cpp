#include "checker/frontend/flang/source_text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "checker/ir/identifiers.h"

namespace ferry::frontend::fortran {
namespace {

using llvm::StringRef;

constexpr std::size_t kSentinelLength = 5;

std::vector<DirectiveLine> find_directives(ir::Id file, StringRef text, const ir::Unit& unit) {
  const bool is_fixed = unit.language == ir::Language::kFixedFortran;
  const StringRef name = unit.model == ir::Model::kOpenAcc ? "$acc" : "$omp";
  std::vector<DirectiveLine> found;
  bool is_continued = false;
  for (StringRef line : llvm::split(text, '\n')) {
    line.consume_front("\xEF\xBB\xBF");
    line = is_fixed ? line.take_front(unit.line_length) : line;
    const bool is_in_first_column =
        is_fixed && !line.empty() && StringRef("cC*!").contains(line[0]);
    if (!is_in_first_column) line = line.ltrim();
    if ((!is_in_first_column && !line.starts_with("!")) ||
        !line.substr(1).starts_with_insensitive(name))
      continue;
    StringRef words = line.drop_front(kSentinelLength);
    if (is_fixed) is_continued = !words.empty() && !StringRef(" \t0\r").contains(words[0]);
    if (!is_continued && !is_fixed && !words.empty() && llvm::isAlnum(words[0])) continue;
    if (is_fixed) words = words.substr(1);
    words = words.split('!').first.trim();
    const auto begin = static_cast<std::uint32_t>(line.data() - text.data());
    if (!is_continued || found.empty()) found.push_back({{file, begin, begin}});
    if (!words.empty()) found.back().span.end = words.end() - text.data();
    is_continued = words.ends_with("&");
    found.back().words += words.trim("& \t").lower() + " ";
  }
  return found;
}

}  // namespace

void SourceText::use_files(const std::vector<std::string>& paths) {
  ids_.clear();
  for (const std::string& path : paths) {
    const ir::Id id = ids_.emplace_back(ir::id_of(path));
    if (files_.contains(id)) continue;
    unit_.files[id] = path;
    const auto edited = options_.edited_files.find(path);
    File& file = files_[id];
    file.text = edited == options_.edited_files.end() ? project::read_file(path) : edited->second;
    file.directives = find_directives(id, file.text, unit_);
  }
}

ir::Span SourceText::span(const Stretch& stretch) const {
  return stretch ? ir::Span{ids_[stretch.file], stretch.begin, stretch.end, stretch.in_macro}
                 : ir::Span{};
}

std::string SourceText::text(const ir::Span& span, const std::string& fallback) const {
  if (!span || span.in_macro) return fallback;
  const StringRef written = StringRef(text(span.file)).slice(span.begin, span.end);
  return written.contains('\n') ? fallback : written.str();
}

ir::Span SourceText::first_word(ir::Span span) const {
  if (!span) return span;
  span.end =
      span.begin + StringRef(text(span.file)).substr(span.begin).take_while(ir::is_in_name).size();
  return span;
}

std::vector<DirectiveLine> SourceText::directives() const {
  std::vector<DirectiveLine> all;
  for (const auto& [id, file] : files_) llvm::append_range(all, file.directives);
  return all;
}

const DirectiveLine* SourceText::directive_after(ir::Id file, std::uint32_t offset) const {
  if (!files_.contains(file)) return nullptr;
  const std::vector<DirectiveLine>& lines = files_.at(file).directives;
  const auto found = std::ranges::lower_bound(
      lines, offset, {}, [](const DirectiveLine& line) { return line.span.end; });
  return found == lines.end() ? nullptr : &*found;
}

const DirectiveLine* SourceText::directive_at(ir::Id file, std::uint32_t offset) const {
  const DirectiveLine* next = directive_after(file, offset);
  return next && next->span.begin <= offset ? next : nullptr;
}

}  // namespace ferry::frontend::fortran
