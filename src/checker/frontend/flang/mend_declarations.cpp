// Patches declarations so that their names stay declared, and their modules can be written.
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "checker/frontend/flang/complaints.h"
#include "checker/frontend/flang/libraries.h"
#include "checker/frontend/flang/mends.h"

namespace ferry::frontend::fortran {
namespace {

using llvm::Regex;
using llvm::StringRef;

// What the message has between its quotation marks, counted from 0.
std::string name_in(StringRef message, int number = 0) {
  for (; number > 0; --number) message = message.split('\'').second.split('\'').second;
  return message.split('\'').second.split('\'').first.lower();
}

void do_without(Mending& file, const Complaint& error, const std::string& name, const char* what) {
  file.workspace.settings.ignores_implicit_none = true;
  if (can_do_without(name)) {
    file.unit.assumptions.push_back(fmt::format("did without {}{}", what, name));
    file.result.declarations.lacks_library = true;
  } else {
    file.report(error);
    file.result.declarations.is_incomplete = true;
  }
}

// An error that follows from a missing name is no news.
void report_unless_expected(Mending& file, const Complaint& error, StringRef text) {
  if (file.lacks_names() || llvm::any_of(names_in(text), is_of_absent_library)) return;
  file.report(error);
  file.result.declarations.is_incomplete = true;
}

const Tree* part_at(const Tree& list, const Stretch& place) {
  const auto found = llvm::find_if(list.children, [&](const Tree& part) {
    return part.where.contains({place.file, place.begin, place.begin});
  });
  return found == list.children.end() ? nullptr : &*found;
}

// A variable of an unknown type becomes a handle, of a kind that no program uses.
bool make_handles(Mending& file, const Complaint& error) {
  const StringRef message = error.message;
  if (!message.contains_insensitive("derived type") ||
      (!message.ends_with("not found") && !message.contains("forward-referenced")))
    return false;
  const std::string type = name_in(message);
  const std::string name = "\\( *" + Regex::escape(type) + " *\\)";
  Patches& patches = file.patches;
  for (const ir::Span& span : patches.find(Regex("(type|class) *" + name, Regex::IgnoreCase))) {
    if (!patches.overwrite(span, "integer*16")) patches.overwrite(span, "integer");
  }
  for (const ir::Span& span : patches.find(Regex(", *extends *" + name, Regex::IgnoreCase)))
    patches.blank(span);
  report_unless_expected(file, error, type);
  return true;
}

bool guess_kind(Mending& file, const Complaint& error) {
  static const Regex kind("(real|integer|complex|logical) *\\( *(kind *= *)?$", Regex::IgnoreCase);
  const ir::Span word = file.source.first_word(file.source.span(error.where));
  const StringRef before =
      file.patches.text({word.file, file.patches.line_at(word).begin, word.begin});
  if (!kind.match(before) ||
      !file.patches.text(word.file).substr(word.end).ltrim().starts_with(")"))
    return false;
  report_unless_expected(file, error, file.patches.text(word));
  return file.patches.overwrite(word, "8");
}

// Such as NF90_MAX_NAME, which is the length of a buffer.
bool guess_limits(Mending& file, const Tree& statement) {
  static const Regex limit("(nf90|nf|mpi|h5[a-z]*)_max_[a-z_]+", Regex::IgnoreCase);
  const ir::Span whole = file.source.span(statement);
  bool has_any = false;
  for (const ir::Span& span : file.patches.find(limit, whole.file))
    has_any |= whole.contains(span) && file.patches.overwrite(span, "1024");
  return has_any;
}

// A constant whose value is unknown becomes a variable that is not followed.
bool drop_initial_value(Mending& file, const Complaint& error, const Tree& statement) {
  static const Regex parameter(", *parameter", Regex::IgnoreCase);
  const Tree* entity = part_at(statement[0], error.where);
  if (!entity || !entity->kind.ends_with("Decl")) return false;
  const ir::Span whole = file.source.span(statement);
  ir::Span value = file.source.span(entity->children.back());
  const StringRef before =
      file.patches.text({value.file, whole.begin, value.begin}).rtrim(" \t\r\n&>");
  if (!entity->children.back().is("Expr") || !before.ends_with("=")) return false;
  value.begin = whole.begin + before.size() - 1;
  report_unless_expected(file, error, file.patches.text(value));
  file.result.damage.unfollowed.insert(file.source.span(entity->children.front()));
  file.patches.join_lines(whole);
  file.patches.blank(value);
  for (const ir::Span& span : file.patches.find(parameter, whole.file)) {
    if (whole.contains(span)) file.patches.blank(span);
  }
  return true;
}

void drop_specific(Mending& file, const Tree& block, const std::string& name) {
  for (const Tree& part : block.children) {
    const Tree* list = part.is("Statement") ? part.child("ProcedureStmt") : nullptr;
    if (!list) {
      if (part.child("SpecificationPart") && part[0][0].child("Name")->text == name)
        file.patches.blank(file.source.span(part));
      continue;
    }
    for (const Tree* specific : list->all("Name")) {
      if (specific->text != name) continue;
      if (list->all("Name").size() == 1) file.patches.blank(file.source.span(part));
      file.patches.blank_item(file.source.span(*specific), file.source.span(part));
    }
  }
}

// Two procedures may have differed only in CUDA Fortran's `device`, or in unknown types.
bool tell_specifics_apart(Mending& file, const Complaint& error, const ProgramUnit& owner) {
  if (!StringRef(error.message).ends_with("not distinguishable")) return false;
  DeviceDeclarations& declarations = file.result.declarations;
  const auto specific = [&](int number) {
    const std::string name = name_in(error.message, number);
    return name.substr(name.find_last_of(":$") + 1);
  };
  std::string kept = specific(1);
  std::string dropped = specific(2);
  if (declarations.take_device_data.contains(kept)) std::swap(kept, dropped);
  // The one that stays may not be the one that a call means.
  declarations.device_twins[kept] = dropped;
  if (!declarations.take_device_data.contains(dropped) && file.result.damage.unfollowed.empty()) {
    report_unless_expected(file, error, {});
    declarations.replaced.insert("%" + kept);
  }
  for (const Tree* block : owner.specifications()->find_all("InterfaceBlock"))
    drop_specific(file, *block, dropped);
  return true;
}

bool opens_block(const Tree& statement) {
  return statement.child("DerivedTypeStmt") || statement.child("InterfaceStmt") ||
         statement.child("SubroutineStmt") || statement.child("FunctionStmt") ||
         statement[0].kind.starts_with("End");
}

}  // namespace

// A header for the preprocessor may say which code is built, so only a library's is done without.
bool mend_include(Mending& file, const Complaint& error) {
  const StringRef message = error.message;
  if (!error.where || !message.contains_insensitive("include") || !message.contains("not found"))
    return false;
  const ir::Span line = file.patches.line_at(file.source.span(error.where));
  if (!can_do_without(name_in(message))) return false;
  do_without(file, error, name_in(message), "");
  file.patches.blank(line);
  return true;
}

bool mend_use(Mending& file, const Complaint& error, const Tree& statement) {
  const ir::Span whole = file.source.span(statement);
  const Tree* item = part_at(statement[0], error.where);
  if (const std::string module = missing_module(error.message); !module.empty()) {
    do_without(file, error, module, "module ");
    file.result.damage.foreign.merge(names_in(file.patches.text(whole)));
    file.patches.blank(whole);
    return true;
  }
  file.workspace.settings.ignores_implicit_none = true;
  report_unless_expected(file, error, name_in(error.message));
  if (item && StringRef(error.message).contains("not found in module")) {
    file.patches.blank_item(file.source.span(*item), whole);
  } else {
    file.forget_declaration(whole);
  }
  return true;
}

bool mend_declaration(Mending& file, const Complaint& error, const Tree& statement,
                      const ProgramUnit& owner) {
  if (tell_specifics_apart(file, error, owner)) return true;
  // An earlier error of this round may have had the same cause.
  const ir::Span whole = file.source.span(statement);
  if (!file.mended.insert(whole).second) return true;
  if (make_handles(file, error) ||
      (file.result.declarations.lacks_library && guess_limits(file, statement)) ||
      guess_kind(file, error) || drop_initial_value(file, error, statement))
    return true;
  if (statement.children.empty() || opens_block(statement)) return false;
  // The first assignment to an element of a missing array looks like one of these.
  if (!statement.child("StmtFunctionStmt") && !statement.child("ImportStmt")) file.report(error);
  file.forget_declaration(whole);
  return true;
}

}  // namespace ferry::frontend::fortran
