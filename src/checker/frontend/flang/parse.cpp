// Runs Flang on one source, lowers what it accepts, and accounts for each directive.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "checker/frontend/flang/unit_builder.h"
#include "checker/project/fortran_sources.h"

namespace ferry::frontend {
namespace {

using namespace fortran;

constexpr std::uint32_t kFreeFormColumns = 132;

void collect_directives(const Tree& tree, const SourceText& source, std::set<ir::Span>& seen) {
  if (tree.is("Expr")) return;
  if (tree.kind.starts_with("Acc") || tree.kind.starts_with("Open") ||
      tree.kind.starts_with("Omp")) {
    const ir::Span span = source.span(tree);
    if (const DirectiveLine* line = source.directive_at(span.file, span.begin))
      seen.insert(line->span);
  }
  for (const Tree& child : tree.children) collect_directives(child, source, seen);
}

// The innermost stretch decides.
ir::Coverage account_for(const ir::Span& directive, bool is_in_tree,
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
  return is_in_tree ? ir::Coverage{directive}
                    : ir::Coverage{directive, "an #if leaves it out; see -D", true};
}

// Flang takes these directives for comments, so their loops would pass for the host's.
void report_cuda_kernels(const SourceText& source, ir::Unit& unit) {
  constexpr llvm::StringRef kSentinel = "!$cuf";
  const llvm::StringRef text = source.text(unit.id);
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    if (!line.ltrim().starts_with_insensitive(kSentinel)) continue;
    const auto begin = static_cast<std::uint32_t>(line.ltrim().data() - text.data());
    unit.problems.push_back({{unit.id, begin, begin}, "CUDA Fortran's kernels are not read"});
  }
}

}  // namespace

ir::Unit parse_with_flang(const project::Source& source, const Options& options) {
  ir::Unit unit{.id = ir::id_of(source.path), .model = source.model, .language = source.language};
  unit.files.emplace(unit.id, source.path);
  Workspace workspace(source, options);
  unit.line_length =
      workspace.settings.is_fixed_form ? workspace.settings.fixed_columns : kFreeFormColumns;
  SourceText text(unit, options);
  const Recovered recovered = parse_what_can_be(workspace, text, unit);

  std::set<ir::Span> seen;
  std::vector<ir::Coverage> stretches;
  if (recovered.parsed) {
    DeviceDeclarations declarations = workspace.imports();
    declarations.is_incomplete |= recovered.lost_a_declaration;
    UnitBuilder builder(unit, text, declarations);
    builder.offloads_concurrent_loops = project::concurrent_offload(source).has_value();
    builder.build(*recovered.parsed->program, recovered.lost);
    workspace.publish(declarations);
    stretches = std::move(builder.stretches);
    collect_directives(*recovered.parsed->program, text, seen);
    report_cuda_kernels(text, unit);
  }
  for (const DirectiveLine& directive : text.directives()) {
    if (directive.is_end()) continue;
    unit.coverage.push_back(
        recovered.parsed
            ? account_for(directive.span, seen.contains(directive.span), stretches, unit)
            : ir::Coverage{directive.span, "its file does not parse"});
  }
  for (const std::string& path : source.needs) unit.files.emplace(ir::id_of(path), path);
  return unit;
}

}  // namespace ferry::frontend
