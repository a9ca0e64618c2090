// Runs Flang on one source, lowers what it accepts, and accounts for each directive.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "checker/frontend/flang/unit_builder.h"
#include "checker/project/branches.h"
#include "checker/project/fortran_flags.h"

namespace ferry::frontend {
namespace {

using namespace fortran;

constexpr std::uint32_t kFreeFormColumns = 132;
constexpr std::size_t kCardColumns = 80;

// Past column 72 there may be a sequence number or a remark, but hardly a parenthesis.
bool needs_wide_lines(llvm::StringRef text, std::size_t columns) {
  return llvm::any_of(llvm::split(text, '\n'), [&](llvm::StringRef line) {
    if (line.size() <= columns || line.starts_with("#")) return false;
    const bool is_directive = line[1] == '$';
    if (!is_directive && llvm::StringRef("cC*!").contains(line[0])) return false;
    const llvm::StringRef code = line.take_front(line.find('!', 1)).rtrim();
    const llvm::StringRef within = code.take_front(columns);
    const llvm::StringRef beyond = code.substr(columns);
    const bool closes_parenthesis = beyond.count(')') > beyond.count('(');
    const bool cuts_word =
        code.size() > kCardColumns && !within.ends_with(" ") && !beyond.starts_with(" ");
    return closes_parenthesis || cuts_word || (is_directive && beyond.contains('('));
  });
}

// To Flang such a file is one line, and perhaps all of it a comment.
bool has_old_line_ends(llvm::StringRef text) {
  return text.rtrim().contains('\r') && !text.rtrim().contains('\n');
}

void choose_line_length(Workspace& workspace, ir::Unit& unit) {
  ParserSettings& settings = workspace.settings;
  const std::string& path = workspace.source().path;
  if (settings.is_fixed_form && !workspace.is_width_given &&
      needs_wide_lines(project::read_file(path), settings.fixed_columns)) {
    settings.fixed_columns = kFreeFormColumns;
    unit.assumptions.push_back("took 132 columns of " +
                               std::filesystem::path(path).filename().string() +
                               ", since its code runs past column 72");
  }
  unit.line_length = settings.is_fixed_form ? settings.fixed_columns : kFreeFormColumns;
}

// One that a macro wrote has no line of its own, and is marked `in_macro`.
void collect_directives(const Tree& tree, const SourceText& source, std::set<ir::Span>& seen) {
  if (tree.is("Expr")) return;
  if (tree.kind.starts_with("Acc") || tree.kind.starts_with("Open") ||
      tree.kind.starts_with("Omp")) {
    const ir::Span span = source.span(tree);
    if (const DirectiveLine* line = source.directive_at(span.file, span.begin))
      seen.insert(line->span);
    else if (is_directive(tree) && span)
      seen.insert({span.file, span.begin, span.begin + 1, true});
  }
  for (const Tree& child : tree.children) collect_directives(child, source, seen);
}

// The innermost stretch decides.
ir::Coverage account_for(const ir::Span& directive, const char* absence,
                         const std::vector<ir::Coverage>& stretches, const ir::Unit& unit) {
  for (const ir::Problem& problem : unit.problems) {
    if (directive.contains(problem.span)) return {directive, problem.message};
  }
  const ir::Coverage* best = nullptr;
  for (const ir::Coverage& stretch : stretches) {
    if (stretch.span.contains(directive) && (!best || stretch.span.end < best->span.end))
      best = &stretch;
  }
  if (best && !best->skipped_because.empty()) return {directive, best->skipped_because};
  return absence ? ir::Coverage{directive, absence, true, true} : ir::Coverage{directive};
}

const char* why_not_in_tree(const ir::Span& directive, const SourceText& source,
                            const ir::Unit& unit) {
  const llvm::StringRef before =
      llvm::StringRef(source.text(directive.file)).take_front(directive.begin);
  const bool is_indented = before.ends_with(" ") || before.ends_with("\t");
  return unit.language == ir::Language::kFixedFortran && is_indented
             ? "in fixed form it is a comment, unless it starts in column 1"
             : project::why_left_out({source.text(directive.file), directive.begin});
}

// Flang takes these directives for comments. See unread.cpp for their loops.
void report_cuda_kernels(const SourceText& source, ir::Unit& unit) {
  constexpr llvm::StringRef kSentinel = "!$cuf";
  const llvm::StringRef text = source.text(unit.id);
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    if (!line.ltrim().starts_with_insensitive(kSentinel)) continue;
    const auto begin = static_cast<std::uint32_t>(line.ltrim().data() - text.data());
    unit.problems.push_back({{unit.id, begin, begin}, "CUDA Fortran's kernels are not read"});
  }
}

// A folder may hold statements that are meant for an `include`, under the name of a source.
bool is_fragment(llvm::StringRef text, const ir::Unit& unit) {
  static const llvm::Regex heading(
      "^[^!'\"]*(program|module|subroutine|function|block *data)[[:blank:]]+[a-z(]",
      llvm::Regex::IgnoreCase | llvm::Regex::Newline);
  const auto wants_end = [](const ir::Problem& problem) {
    return problem.message == "end of file";
  };
  return llvm::all_of(unit.problems, wants_end) && !heading.match(text);
}

}  // namespace

ir::Unit parse_with_flang(const project::Source& source, const Options& options) {
  ir::Unit unit{.id = ir::id_of(source.path), .model = source.model, .language = source.language};
  unit.files.emplace(unit.id, source.path);
  if (has_old_line_ends(project::read_file(source.path))) {
    unit.problems.push_back({{unit.id}, "its lines end in a carriage return alone", true});
    return unit;
  }
  Workspace workspace(source, options);
  choose_line_length(workspace, unit);
  SourceText text(unit, options);
  Recovered recovered = parse_what_can_be(workspace, text, unit);

  if (!recovered.parsed && source.may_try_options && is_fragment(text.text(unit.id), unit)) {
    unit.problems.clear();
    for (const DirectiveLine& directive : text.directives()) {
      if (!directive.is_end())
        unit.coverage.push_back(
            {directive.span, "it is in a fragment that no file includes", true, true});
    }
    return unit;
  }
  std::set<ir::Span> seen;
  std::vector<ir::Coverage> stretches;
  if (recovered.parsed) {
    UnitBuilder builder(unit, text, recovered.declarations, recovered.damage);
    builder.types.visible = &recovered.parsed->types;
    builder.offloading = source.offloading;
    builder.offloads_concurrent_loops = project::concurrent_offload(source).has_value();
    builder.build(*recovered.parsed->program);
    workspace.publish(recovered.declarations);
    stretches = std::move(builder.stretches);
    collect_directives(*recovered.parsed->program, text, seen);
    seen.insert(recovered.damage.skipped.begin(), recovered.damage.skipped.end());
    report_cuda_kernels(text, unit);
  }
  for (const DirectiveLine& directive : text.directives()) {
    if (directive.is_end()) continue;
    const char* absence =
        seen.contains(directive.span) ? nullptr : why_not_in_tree(directive.span, text, unit);
    unit.coverage.push_back(recovered.parsed
                                ? account_for(directive.span, absence, stretches, unit)
                                : ir::Coverage{directive.span, "its file does not parse"});
  }
  for (const ir::Span& directive : seen) {
    if (directive.in_macro)
      unit.coverage.push_back(account_for(directive, nullptr, stretches, unit));
  }
  for (const std::string& path : source.needs) unit.files.emplace(ir::id_of(path), path);
  return unit;
}

}  // namespace ferry::frontend
