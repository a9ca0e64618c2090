#include "checker/frontend/flang/program_units.h"

#include <llvm/ADT/ArrayRef.h>

#include <algorithm>

namespace ferry::frontend::fortran {
namespace {

const Tree* contained_part(const Tree& unit) {
  const Tree* part = unit.child("InternalSubprogramPart");
  return part ? part : unit.child("ModuleSubprogramPart");
}

void collect(const Tree& list, const Tree* outer, std::vector<ProgramUnit>& units) {
  for (const Tree& tree : list.children) {
    if (!tree.child("SpecificationPart")) continue;
    units.push_back({&tree, outer});
    if (const Tree* inner = contained_part(tree)) collect(*inner, &tree, units);
  }
}

bool has_text_from(const Tree& tree, int file) {
  return tree.where.file == file || std::ranges::any_of(tree.children, [&](const Tree& child) {
           return has_text_from(child, file);
         });
}

void find_last(const Tree& tree, Stretch& last) {
  for (const Tree& child : tree.children) {
    if (child.is("ImplicitPart")) {
      find_last(child, last);
    } else if (child.where.file == last.file && child.where.end > last.end) {
      last = child.where;
    }
  }
}

}  // namespace

Stretch ProgramUnit::heading() const {
  return (*tree)[0].is("Statement") ? (*tree)[0].where : Stretch{};
}

Stretch ProgramUnit::last_declaration() const {
  Stretch last = heading() ? heading() : Stretch{last_statement().where.file};
  find_last(*specifications(), last);
  return last;
}

Stretch ProgramUnit::first_statement() const {
  const Stretch end = end_of_own_text();
  const Tree* block = body() ? body()->child("Block") : nullptr;
  for (const Tree& statement : block ? llvm::ArrayRef(block->children) : llvm::ArrayRef<Tree>()) {
    if (statement.where.file == end.file) return statement.where;
  }
  return end;
}

std::set<int> ProgramUnit::files_of_declarations() const {
  std::set<int> files;
  for (const Tree* statement : specifications()->find_all("Statement")) {
    if (statement->where) files.insert(statement->where.file);
  }
  return files;
}

Stretch ProgramUnit::end_of_own_text() const {
  const Tree* inner = contained_part(*tree);
  return inner ? (*inner)[0].where : last_statement().where;
}

bool ProgramUnit::owns(const Stretch& place) const {
  const Stretch end = end_of_own_text();
  if (place.file != end.file)
    return has_text_from(*specifications(), place.file) ||
           (body() && has_text_from(*body(), place.file));
  const std::uint32_t begin = tree->where.file == end.file ? tree->where.begin : 0;
  return begin <= place.begin && place.begin <= end.end;
}

std::vector<ProgramUnit> program_units(const Tree& program) {
  std::vector<ProgramUnit> units;
  collect(program, nullptr, units);
  return units;
}

}  // namespace ferry::frontend::fortran
