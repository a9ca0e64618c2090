#include "checker/frontend/flang/recovery.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include "checker/frontend/flang/complaints.h"
#include "checker/frontend/flang/libraries.h"
#include "checker/frontend/flang/mends.h"

namespace ferry::frontend::fortran {
namespace {

using llvm::Regex;
using llvm::StringRef;

constexpr int kMostRounds = 24;
constexpr std::int64_t kHandleSize = 16;

// Flang's complaint about a whole assumed-size array is the checker's own `missing-range`.
bool is_about_range(StringRef message) {
  return message.contains_insensitive("assumed-size") ||
         message.contains_insensitive("assumed size");
}

// Flang has understood the statement, and other compilers take it.
bool is_dialect(StringRef message) {
  static const Regex pattern(
      "^LOGICAL operands must be compared|DEFAULT\\(NONE\\)|statement is not allowed in a .* "
      "construct"
      "|^Reference to an impure procedure|^Impure procedure|in format expression$");
  return pattern.match(message);
}

bool is_undeclared(const Complaint& error) {
  return error.message.starts_with("No explicit type");
}

bool names_library(const Tree& code) {
  if (code.is("Name")) return is_of_absent_library(code.text);
  return llvm::any_of(code.children, names_library);
}

bool names_something_missing(const Tree& code) {
  if (!code.is("Name")) return llvm::any_of(code.children, names_something_missing);
  const Symbol* symbol = code.symbol;
  return symbol && (symbol->is_implicit || (symbol->type.size == kHandleSize &&
                                            symbol->type.category == DataType::Category::kInteger));
}

class Recovery : Mending {
 public:
  Recovery(Workspace& workspace, SourceText& source, ir::Unit& unit)
      : Mending{workspace, source, unit, {workspace, source, unit}}, files_(source) {
    result.declarations = workspace.imports();
    // Had only some files been named, the others might be the ones that are missing.
    result.damage.lacks_only_libraries =
        workspace.source().may_try_options || workspace.source().has_command;
  }

  Recovered run() {
    parse();
    for (int round = 0; round < kMostRounds && !errors().empty() && mend(); ++round) parse();
    if (!result.parsed->is_resolved && !errors().empty()) return give_up();
    settle_errors();
    note_lost_directives();
    if (!errors().empty()) write_modules();
    return std::move(result);
  }

 private:
  const std::vector<Complaint>& errors() const { return result.parsed->errors; }

  void parse() {
    result.parsed = workspace.parse();
    mended.clear();
    files_.use_files(result.parsed->files);
    const std::optional<Tree>& program = result.parsed->program;
    units_ = program ? program_units(*program) : std::vector<ProgramUnit>();
  }

  // The errors that follow from one cause may vanish with it, so each kind has its own round.
  // Returns whether another parse may get further.
  bool mend() {
    if (define_spare_macros()) return true;
    for (const Complaint& error : errors()) mend_include(*this, error);
    if (!result.parsed->is_resolved) {
      remove_cuda_syntax(*this);
      mend_forms_of_directives(*this, errors());
    }
    if (patches.apply()) return true;
    note_cuda_procedures(*this, units_);
    for (const Complaint& error : errors()) {
      const Tree* statement = statement_of(error);
      if (statement && statement->child("UseStmt")) mend_use(*this, error, *statement);
    }
    if (patches.apply() || allow_undeclared_names() || spare_selectors()) return true;
    const std::size_t known_problems = unit.problems.size();
    for (const Complaint& error : errors()) {
      if (!can_stay(error)) remove_cause(error);
    }
    if (patches.apply()) return true;
    unit.problems.resize(known_problems);
    return false;
  }

  const Tree* statement_of(const Complaint& error) const {
    return result.parsed->program ? statement_at(*result.parsed->program, error.where) : nullptr;
  }

  const ProgramUnit* owner_of(const Complaint& error) const {
    const auto found =
        llvm::find_if(units_, [&](const ProgramUnit& scope) { return scope.owns(error.where); });
    return found == units_.end() ? nullptr : &*found;
  }

  // A directive that Flang has understood only breaks a restriction. Other compilers lift many.
  bool can_stay(const Complaint& error) const {
    if (!result.parsed->is_resolved) return false;
    if (directive_of(error)) return !error.message.starts_with("Invalid");
    const ProgramUnit* owner = owner_of(error);
    const bool is_in_body = owner && owner->body() && statement_at(*owner->body(), error.where);
    // A `block` has declarations of its own.
    return is_in_body && !StringRef(error.message).starts_with("Derived type") &&
           !StringRef(error.message).contains("forward-referenced");
  }

  // Takes the macros on the lines with errors from the project's build files.
  bool define_spare_macros() {
    auto& macros = workspace.settings.macros;
    const std::size_t known = macros.size();
    for (const Complaint& error : errors()) {
      if (!error.where) continue;
      const StringRef line = patches.text(patches.line_at(source.span(error.where)));
      for (const auto& [name, spare] : workspace.source().spare_macros) {
        if (!line.contains(name) || llvm::is_contained(llvm::make_first_range(macros), name))
          continue;
        macros.emplace_back(name, spare.value);
        unit.assumptions.push_back(
            fmt::format("took -D{}={} from {}", name, spare.value, spare.file));
      }
    }
    return macros.size() > known;
  }

  bool allow_undeclared_names() {
    if (llvm::none_of(errors(), is_undeclared) || workspace.settings.ignores_implicit_none)
      return false;
    const bool are_expected = lacks_names();
    for (const Complaint& error : llvm::make_filter_range(errors(), is_undeclared)) {
      if (are_expected ||
          is_of_absent_library(StringRef(error.message).split('\'').second.rtrim('\'')))
        continue;
      report(error);
      result.declarations.is_incomplete = true;
    }
    return workspace.settings.ignores_implicit_none = true;
  }

  // Flang's pass over OpenACC takes the selector of a `select type` within a construct for the
  // variable outside it.
  bool spare_selectors() {
    ParserSettings& settings = workspace.settings;
    if (!result.parsed->is_resolved || !settings.reads_openacc || !settings.checks_openacc)
      return false;
    for (const Tree* region : result.parsed->program->find_all("OpenACCBlockConstruct"))
      note_selectors(*region);
    return !settings.checks_openacc;
  }

  void note_selectors(const Tree& region) {
    for (const char* kind : {"SelectTypeConstruct", "SelectRankConstruct", "AssociateConstruct"}) {
      for (const Tree* construct : region.find_all(kind)) {
        workspace.settings.checks_openacc &= llvm::none_of(errors(), [&](const Complaint& error) {
          return construct->where.contains(error.where);
        });
      }
    }
  }

  void remove_cause(const Complaint& error) {
    const ProgramUnit* owner = owner_of(error);
    if (directive_of(error)) return remove_directive(error, owner);
    const Tree* statement = statement_of(error);
    if (owner && statement && result.parsed->is_resolved) {
      mend_declaration(*this, error, *statement, *owner);
      return;
    }
    // One statement that does not parse has many complaints.
    if (error.where &&
        result.damage.skipped.contains(patches.statement_at(source.span(error.where))))
      return;
    report(error);
    if (!error.where || (!statement && skip_statement(error, owner))) return;
    if (owner && owner->body()) lose(*owner);
  }

  void remove_directive(const Complaint& error, const ProgramUnit* owner) {
    report(error);
    const bool is_in_body =
        owner && owner->body() && directive_of(error)->span.begin >= owner->last_declaration().end;
    if (mend_directive(*this, error, is_in_body || units_.empty())) return;
    patches.blank(directive_of(error)->span);
    unplaced_.push_back(source.span(error.where));
    const bool is_in_procedure = owner && owner->body();
    unit.lost_declarations |= !is_in_procedure && !units_.empty();
    if (is_in_procedure) lose(*owner);
  }

  // One that Flang cannot parse is not in the tree. It must not be a part of a construct, or a jump.
  bool skip_statement(const Complaint& error, const ProgramUnit* owner) {
    static const Regex is_structural(
        "^([a-z0-9_]+ *:[^:]|(else|end|do|select|case|type is|class |associate|block|where|forall"
        "|contains|subroutine|function|module|program|interface)( |\\(|$|if|do))|then *$|;"
        "|(^|[ )])(go *to|return|exit|cycle|stop)( |$)",
        Regex::IgnoreCase);
    const ir::Span span = patches.statement_at(source.span(error.where));
    const StringRef text = patches.text(span).rtrim();
    if (!owner || is_structural.match(text)) return false;
    if (!owner->body() || error.where.begin < owner->last_declaration().end ||
        text.contains("::")) {
      forget_declaration(span);
      return true;
    }
    // Only the place of this statement counts, and one of them is short.
    if (!patches.overwrite(span, "continue") && !patches.overwrite(span, "pause")) return false;
    result.damage.skipped.insert(span);
    return true;
  }

  void lose(const ProgramUnit& procedure) {
    result.damage.lost.insert(source.span(procedure.last_statement()));
    blank_body(procedure);
  }

  Recovered give_up() {
    for (const Complaint& error : errors()) report(error, true);
    return {};
  }

  // Says what is to be said of the errors that stay.
  void settle_errors() {
    Damage& damage = result.damage;
    damage.has_errors = !errors().empty() || lacks_names() || !damage.skipped.empty();
    static const Regex implicit_none("implicit +none", Regex::IgnoreCase);
    damage.has_implicit_none = lacks_names() && !patches.find(implicit_none).empty();
    for (const Complaint& error : errors()) {
      const Tree* statement = statement_of(error);
      const bool is_expected =
          statement &&
          (names_library(*statement) || (lacks_names() && names_something_missing(*statement)));
      if (is_expected || (is_about_range(error.message) && directive_of(error))) continue;
      if (directive_of(error) || is_dialect(error.message)) {
        note_tolerated(error);
      } else {
        report(error);
      }
    }
  }

  void note_tolerated(const Complaint& error) {
    const DirectiveLine* directive = directive_of(error);
    if (directive && llvm::any_of(result.damage.skipped, [&](const ir::Span& clause) {
          return directive->span.contains(clause);
        }))
      return;
    const ir::Span span = source.span(error.where);
    if (!span) return;
    unit.assumptions.push_back(fmt::format(
        "{}:{} is taken as written, though Flang objects: {}",
        std::filesystem::path(unit.files[span.file]).filename().string(),
        StringRef(source.text(span.file)).take_front(span.begin).count('\n') + 1, error.message));
  }

  void note_lost_directives() {
    for (const ProgramUnit& procedure : units_) {
      const Stretch end = procedure.end_of_own_text();
      for (const ir::Span& place : unplaced_) {
        if (procedure.body() && source.span(end).file == place.file &&
            procedure.owns({end.file, place.begin}))
          result.damage.lost.insert(source.span(procedure.last_statement()));
      }
    }
  }

  // Flang writes no module for a file with an error, and bodies and directives play no part in one.
  // All bodies go only if they must, since a body shows which dummies are procedures.
  void write_modules() {
    const Tree& program = *result.parsed->program;
    if (!program.child("Module") && !program.child("Submodule")) return;
    for (const DirectiveLine& directive : source.directives()) patches.blank(directive.span);
    for (const Complaint& error : errors()) {
      const ProgramUnit* owner = directive_of(error) ? nullptr : owner_of(error);
      if (owner && owner->body()) blank_body(*owner);
    }
    patches.apply();
    if (workspace.parse()->errors.empty()) return;
    for (const ProgramUnit& procedure : units_) {
      if (procedure.body()) blank_body(procedure);
    }
    patches.apply();
    workspace.parse();
  }

  SourceText& files_;
  std::vector<ProgramUnit> units_;
  std::vector<ir::Span> unplaced_;  // rejected directives, which there may be no tree for
};

}  // namespace

const Tree* statement_at(const Tree& tree, const Stretch& place) {
  if (tree.is("Statement"))
    return tree.where.contains({place.file, place.begin, place.begin}) ? &tree : nullptr;
  for (const Tree& child : tree.children) {
    if (const Tree* found = statement_at(child, place)) return found;
  }
  return nullptr;
}

const DirectiveLine* Mending::directive_of(const Complaint& error) const {
  const ir::Span span = source.span(error.where);
  return source.directive_at(span.file, span.begin);
}

void Mending::report(const Complaint& error, bool costs_file) {
  const ir::Span whole = error.where ? source.span(error.where) : ir::Span{unit.id};
  unit.problems.push_back({{whole.file, whole.begin, whole.begin, whole.in_macro},
                           error.message,
                           costs_file,
                           remedy_for(error.message, whole, source)});
}

void Mending::forget_declaration(const ir::Span& span) {
  result.damage.lost_names.merge(names_in(patches.text(span)));
  result.declarations.is_incomplete = true;
  patches.blank(span);
}

void Mending::blank_body(const ProgramUnit& procedure) {
  ir::Span body = source.span(procedure.end_of_own_text());
  body.end = body.begin;
  body.begin = procedure.last_declaration().end;
  patches.blank(body);
}

Recovered parse_what_can_be(Workspace& workspace, SourceText& source, ir::Unit& unit) {
  Recovered recovered = Recovery(workspace, source, unit).run();
  explain(unit.problems, source);
  return recovered;
}

}  // namespace ferry::frontend::fortran
