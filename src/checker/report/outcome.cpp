#include "checker/report/outcome.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/JSON.h>

#include "checker/report/catalogue.h"

namespace ferry::report {
namespace {

bool is_lost(const ir::Coverage& directive) {
  return !directive.skipped_because.empty() && !directive.is_dead;
}

}  // namespace

bool Outcome::is_complete() const {
  const bool has_seen_none = analysed_directives() == 0 &&
                             llvm::any_of(directives, std::mem_fn(&ir::Coverage::is_switched_off));
  return problems.empty() && !has_seen_none && llvm::none_of(directives, is_lost) &&
         llvm::none_of(losses, std::mem_fn(&Loss::is_gap));
}

std::size_t Outcome::analysed_directives() const {
  return llvm::count_if(
      directives, [](const ir::Coverage& directive) { return directive.skipped_because.empty(); });
}

std::size_t Outcome::count(std::string_view severity) const {
  return llvm::count_if(findings, [&](const Finding& finding) {
    return find_rule(finding.rule).severity() == severity;
  });
}

std::string Outcome::tally() const {
  std::vector<std::string> parts;
  for (const char* severity : {"error", "warning"}) {
    if (count(severity) > 0) parts.push_back(counted(count(severity), severity));
  }
  if (parts.empty())
    parts.emplace_back(is_complete() ? "no findings" : "no findings in what could be checked");
  std::vector<std::string> hidden;
  if (suppressed > 0) hidden.push_back(fmt::format("{} suppressed", suppressed));
  if (in_baseline > 0) hidden.push_back(fmt::format("{} in the baseline", in_baseline));
  const std::string shown = fmt::format("{}", fmt::join(parts, " and "));
  return hidden.empty() ? shown : fmt::format("{} ({})", shown, fmt::join(hidden, ", "));
}

std::string Outcome::coverage() const {
  std::string text = fmt::format("analysed {} of {} in {}", analysed_directives(),
                                 counted(directives.size(), "directive"), counted(files, "file"));
  if (accesses == 0) return text;
  return fmt::format("{}; judged {} of {} ({}%)", text, accesses_judged,
                     counted(accesses, "kernel access", "kernel accesses"),
                     100 * accesses_judged / accesses);
}

std::vector<Note> Outcome::unchecked() const {
  std::vector<Note> notes;
  notes.reserve(problems.size());
  for (const ir::Problem& problem : problems) notes.push_back({problem.span, problem.message});
  for (const ir::Coverage& directive : llvm::make_filter_range(directives, is_lost))
    notes.push_back({directive.span, "skipped this directive: " + directive.skipped_because});
  for (const Loss& loss : losses) {
    if (loss.is_gap) notes.push_back({loss.span, loss.message()});
  }
  return notes;
}

std::vector<Note> Outcome::approximations() const {
  std::vector<Note> notes;
  for (const Loss& loss : losses) {
    if (!loss.is_gap) notes.push_back({loss.span, loss.message()});
  }
  return notes;
}

std::vector<Note> Outcome::left_out() const {
  std::vector<Note> notes;
  for (const ir::Coverage& directive : directives) {
    if (directive.is_dead)
      notes.push_back({directive.span, "skipped this directive: " + directive.skipped_because});
  }
  return notes;
}

void sort_by_place(std::vector<Finding>& findings, const Sources& sources) {
  std::ranges::stable_sort(findings, {}, [&](const Finding& finding) {
    return std::pair(sources.display_path(finding.span.file), finding.span.begin);
  });
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  if (count == 1) return fmt::format("1 {}", one);
  return many.empty() ? fmt::format("{} {}s", count, one) : fmt::format("{} {}", count, many);
}

std::string as_utf8(std::string_view text) {
  return llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
}

std::string printable(std::string_view text) {
  std::string result = as_utf8(text);
  std::ranges::replace_if(
      result, [](unsigned char byte) { return byte != '\t' && std::iscntrl(byte); }, ' ');
  return result;
}

std::string place(const ir::Span& span, const Sources& sources) {
  if (is_whole_file(span)) return sources.display_path(span.file);
  const Position position = sources.position(span.file, span.begin);
  return fmt::format("{}:{}:{}", sources.display_path(span.file), position.line, position.column);
}

}  // namespace ferry::report
