// Turns CUDA Fortran into Fortran. Its device data serves no directive's mapping, so there is
// nothing to check of that, but for a dummy array, which `host_data` may supply. Its kernels are not
// read: to their callers they are a library's.
#include <llvm/ADT/STLExtras.h>

#include "checker/frontend/flang/mends.h"

namespace ferry::frontend::fortran {
namespace {

using llvm::Regex;
using llvm::StringRef;

void note_data(Mending& file, const ir::Span& attribute, bool is_pinned) {
  if (is_pinned) return;
  file.result.damage.unfollowed.insert(attribute);
  file.unit.assumptions.emplace_back("CUDA Fortran's device and managed data was not followed");
}

}  // namespace

void remove_cuda_syntax(Mending& file) {
  static const Regex attribute(", *(device|managed|unified|pinned|constant|shared|texture) *(,|::)",
                               Regex::IgnoreCase);
  static const Regex attributes("attributes *\\([a-z, ]+\\)|launch_bounds *\\([^)]*\\)",
                                Regex::IgnoreCase);
  static const Regex procedure("(subroutine|function) ", Regex::IgnoreCase);
  static const Regex chevrons("<<<.*>>>");
  Patches& patches = file.patches;
  for (ir::Span span : patches.find(attribute)) {
    const StringRef line = patches.text(patches.line_at(span));
    const std::size_t colons = line.find("::");
    if (colons == StringRef::npos || line.data() + colons < patches.text(span).data()) continue;
    span.end = span.begin + patches.text(span).rtrim(",:").size();
    note_data(file, span, patches.text(span).contains_insensitive("pinned"));
    patches.blank(span);
  }
  for (const ir::Span& span : patches.find(attributes)) {
    if (procedure.match(patches.text(patches.statement_at(span)))) {
      patches.blank(span);
    } else {
      note_data(file, span, patches.text(span).contains_insensitive("pinned"));
      patches.overwrite(span, "asynchronous");  // which says nothing, and keeps the names
    }
  }
  for (const ir::Span& span : patches.find(chevrons)) patches.blank(span);
}

void note_cuda_procedures(Mending& file, const std::vector<ProgramUnit>& units) {
  static const Regex prefix("attributes *\\(([a-z, ]+)\\)", Regex::IgnoreCase);
  Damage& damage = file.result.damage;
  for (const ProgramUnit& procedure : units) {
    const Tree* name = procedure.heading() ? (*procedure.tree)[0][0].child("Name") : nullptr;
    if (!name || !procedure.body()) continue;
    const ir::Span specifications = file.source.span(*procedure.specifications());
    if (llvm::any_of(damage.unfollowed,
                     [&](const ir::Span& span) { return specifications.contains(span); }))
      file.result.declarations.take_device_data.insert(name->text);
    const ir::Span heading = file.patches.line_at(file.source.span(procedure.heading()));
    llvm::SmallVector<StringRef, 2> groups;
    const StringRef written =
        StringRef(file.source.text(heading.file)).slice(heading.begin, heading.end);
    if (!written.contains('(') || !prefix.match(written, &groups)) continue;
    if (groups[1].contains_insensitive("device")) damage.routines.insert(name->text);
    if (groups[1].contains_insensitive("host") ||
        !damage.cuda_kernels.insert(file.source.span(procedure.last_statement())).second)
      continue;
    file.blank_body(procedure);
    if (groups[1].contains_insensitive("global"))
      file.unit.problems.push_back(
          {file.source.span(*name), "CUDA Fortran's kernels are not read"});
  }
}

}  // namespace ferry::frontend::fortran
