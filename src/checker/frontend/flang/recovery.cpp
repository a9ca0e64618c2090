#include "checker/frontend/flang/recovery.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include "checker/frontend/flang/complaints.h"
#include "checker/frontend/flang/libraries.h"
#include "checker/frontend/flang/program_units.h"

namespace ferry::frontend::fortran {
namespace {

using llvm::StringRef;

constexpr int kMostRounds = 12;

// Flang's complaint about a whole assumed-size array is the checker's own `missing-range`.
bool is_about_range(StringRef message) {
  return message.contains_insensitive("assumed-size") ||
         message.contains_insensitive("assumed size");
}

const Tree* statement_at(const Tree& tree, const Stretch& place) {
  if (tree.is("Statement"))
    return tree.where.contains({place.file, place.begin, place.begin}) ? &tree : nullptr;
  for (const Tree& child : tree.children) {
    if (const Tree* found = statement_at(child, place)) return found;
  }
  return nullptr;
}

class Recovery {
 public:
  Recovery(Workspace& workspace, SourceText& source, ir::Unit& unit)
      : workspace_(workspace), source_(source), unit_(unit) {}

  Recovered run() {
    parse();
    for (int round = 0; round < kMostRounds && define_spare_macros(); ++round) parse();
    while (drop_ends_of_loops()) parse();
    for (int round = 0; !errors_.empty(); ++round) {
      if (round == kMostRounds || (!stand_in_for_libraries() && !remove_causes())) return give_up();
      parse();
    }
    note_tolerated();
    if (!result_.parsed->errors.empty()) write_modules();
    for (const ProgramUnit& procedure : program_units(*result_.parsed->program)) {
      for (const ir::Span& place : unplaced_) {
        if (procedure.body() && owns(procedure, place))
          result_.lost.insert(source_.span(procedure.last_statement()));
      }
    }
    return std::move(result_);
  }

 private:
  void parse() {
    result_.parsed = workspace_.parse();
    source_.use_files(result_.parsed->files);
    errors_ = result_.parsed->errors;
    std::erase_if(errors_, [&](const Complaint& error) { return is_tolerable(error); });
  }

  // Flang has understood the directive, and only says that it breaks a restriction. Other compilers
  // lift many of those.
  bool is_tolerable(const Complaint& error) const {
    const StringRef message = error.message;
    return result_.parsed->is_resolved && !message.starts_with("No explicit type") &&
           !message.starts_with("Invalid") &&
           (directive_of(error) || message.contains("DEFAULT(NONE)"));
  }

  void note_tolerated() {
    for (const Complaint& error : result_.parsed->errors) {
      if (is_about_range(error.message) || !error.where) continue;
      const ir::Span span = source_.span(error.where);
      unit_.assumptions.push_back(
          fmt::format("{}:{} is taken as written, though Flang objects: {}",
                      std::filesystem::path(unit_.files[span.file]).filename().string(),
                      StringRef(source_.text(span.file)).take_front(span.begin).count('\n') + 1,
                      error.message));
    }
  }

  const DirectiveLine* directive_of(const Complaint& error) const {
    const ir::Span span = source_.span(error.where);
    return source_.directive_at(span.file, span.begin);
  }

  ir::Span line_at(const ir::Span& place) const {
    const StringRef text = source_.text(place.file);
    return {place.file, static_cast<std::uint32_t>(text.rfind('\n', place.begin) + 1),
            static_cast<std::uint32_t>(std::min(text.find('\n', place.begin), text.size()))};
  }

  bool owns(const ProgramUnit& procedure, const ir::Span& place) const {
    const ir::Span end = source_.span(procedure.end_of_own_text());
    return end.file == place.file &&
           procedure.owns({procedure.end_of_own_text().file, place.begin});
  }

  // Takes the macros on the lines with errors from the project's build files.
  bool define_spare_macros() {
    auto& macros = workspace_.settings.macros;
    const std::size_t known = macros.size();
    for (const Complaint& error : errors_) {
      if (!error.where) continue;
      const ir::Span span = line_at(source_.span(error.where));
      const StringRef line = StringRef(source_.text(span.file)).slice(span.begin, span.end);
      for (const auto& [name, spare] : workspace_.source().spare_macros) {
        if (!line.contains(name) || llvm::is_contained(llvm::make_first_range(macros), name))
          continue;
        macros.emplace_back(name, spare.value);
        unit_.assumptions.push_back(
            fmt::format("took -D{}={} from {}", name, spare.value, spare.file));
      }
    }
    return macros.size() > known;
  }

  // Lets pass the names that an absent library would have declared.
  bool stand_in_for_libraries() {
    ParserSettings& settings = workspace_.settings;
    const std::size_t known = settings.macros.size();
    const bool was_lax = settings.ignores_implicit_none;
    for (const Complaint& error : errors_) {
      if (!missing_module(error.message).empty()) return false;
    }
    for (const Complaint& error : errors_) {
      const std::string word = source_.text(source_.first_word(source_.span(error.where)), "");
      const std::string name = StringRef(word).lower();
      const bool is_type = StringRef(error.message).contains_insensitive("derived type");
      if (error.message.starts_with("No explicit type") && is_of_absent_library(name))
        settings.ignores_implicit_none = true;
      const std::optional<StringRef> meaning = stand_in_for(name, is_type);
      if (meaning && !llvm::is_contained(llvm::make_first_range(settings.macros), word))
        settings.macros.emplace_back(word, meaning->str());
    }
    return settings.macros.size() > known || settings.ignores_implicit_none != was_lax;
  }

  // Flang rejects these optional lines after a loop that ends at a label.
  bool drop_ends_of_loops() {
    has_changed_ = false;
    for (const Complaint& error : errors_) {
      const DirectiveLine* line = directive_of(error);
      if (line && line->is_end() && StringRef(line->words).rtrim().ends_with("loop"))
        blank(line->span);
    }
    for (const auto& [file, text] : blanked_) workspace_.replace(unit_.files[file], text);
    return has_changed_;
  }

  Recovered give_up() {
    for (const Complaint& error : errors_) report(error, true);
    return {};
  }

  void report(const Complaint& error, bool costs_file = false) {
    ir::Span span = error.where ? source_.span(error.where) : ir::Span{unit_.id};
    span.end = span.begin;
    const std::string module = missing_module(error.message);
    if (can_do_without(module) && !costs_file) {
      unit_.assumptions.push_back(fmt::format("did without module {}", module));
    } else {
      unit_.problems.push_back({span, error.message, costs_file});
    }
  }

  // Returns whether that changed anything.
  bool remove_causes() {
    const std::optional<Tree>& program = result_.parsed->program;
    // The errors that follow from a missing module may vanish with its `use`.
    std::vector<Complaint> in_use_statements;
    for (const Complaint& error : errors_) {
      const Tree* statement = program ? statement_at(*program, error.where) : nullptr;
      if (statement && statement->child("UseStmt")) in_use_statements.push_back(error);
    }
    has_changed_ = false;
    const std::vector<ProgramUnit> units =
        program ? program_units(*program) : std::vector<ProgramUnit>();
    const std::size_t known_problems = unit_.problems.size();
    for (const Complaint& error : in_use_statements.empty() ? errors_ : in_use_statements)
      remove_cause(error, units);
    if (!has_changed_) unit_.problems.resize(known_problems);
    for (const auto& [file, text] : blanked_) workspace_.replace(unit_.files[file], text);
    return has_changed_;
  }

  void remove_cause(const Complaint& error, const std::vector<ProgramUnit>& units) {
    const auto owner =
        llvm::find_if(units, [&](const ProgramUnit& unit) { return unit.owns(error.where); });
    const bool is_in_procedure = owner != units.end() && owner->body();
    report(error);
    if (const DirectiveLine* directive = directive_of(error)) {
      blank(directive->span);
      unplaced_.push_back(source_.span(error.where));
      unit_.lost_declarations |= !is_in_procedure && !units.empty();
    }
    if (owner == units.end()) return;
    const Tree* declaration = statement_at(*owner->specifications(), error.where);
    if (declaration && declaration->child("UseStmt")) {
      blank(source_.span(*declaration));
      workspace_.settings.ignores_implicit_none = true;
      result_.lost_a_declaration |= !can_do_without(missing_module(error.message));
      return;
    }
    if (declaration || is_unparsed_declaration(error, *owner)) {
      blank(declaration ? source_.span(*declaration) : line_at(source_.span(error.where)));
      result_.lost_a_declaration = true;
    }
    if (is_in_procedure) lose(*owner);
  }

  // Such a statement is not in the tree.
  bool is_unparsed_declaration(const Complaint& error, const ProgramUnit& owner) const {
    const bool is_before_body = !owner.body() || error.where.begin < owner.last_declaration().end;
    return is_before_body && !directive_of(error) && !statement_at(*owner.tree, error.where);
  }

  void lose(const ProgramUnit& procedure) {
    result_.lost.insert(source_.span(procedure.last_statement()));
    ir::Span body = source_.span(procedure.end_of_own_text());
    body.end = body.begin;
    body.begin = procedure.last_declaration().end;
    blank(body);
  }

  // Keeps the preprocessor's lines.
  void blank(const ir::Span& span) {
    if (!span) return;
    std::string& text = blanked_.try_emplace(span.file, source_.text(span.file)).first->second;
    bool is_kept = false;
    for (std::size_t at = span.begin; at < span.end; ++at) {
      if (text[at] == '\n') {
        const bool is_continued =
            is_kept && StringRef(text).take_front(at).rtrim('\r').ends_with("\\");
        const StringRef next = StringRef(text).substr(at + 1).ltrim(" \t");
        is_kept =
            is_continued || (next.starts_with("#") && !next.ltrim("# ").starts_with("include"));
      } else if (!is_kept && text[at] != '\r') {
        has_changed_ |= std::exchange(text[at], ' ') != ' ';
      }
    }
  }

  // The directives that Flang objects to play no part in the modules.
  void write_modules() {
    const Tree& program = *result_.parsed->program;
    if (!program.child("Module") && !program.child("Submodule")) return;
    for (const DirectiveLine& directive : source_.directives()) blank(directive.span);
    for (const auto& [file, text] : blanked_) workspace_.replace(unit_.files[file], text);
    workspace_.parse();
  }

  Workspace& workspace_;
  SourceText& source_;
  ir::Unit& unit_;
  Recovered result_;
  std::vector<Complaint> errors_;
  std::vector<ir::Span> unplaced_;  // rejected directives, which there may be no tree for
  std::map<ir::Id, std::string> blanked_;
  bool has_changed_ = false;
};

}  // namespace

Recovered parse_what_can_be(Workspace& workspace, SourceText& source, ir::Unit& unit) {
  Recovered recovered = Recovery(workspace, source, unit).run();
  explain(unit.problems, source);
  return recovered;
}

}  // namespace ferry::frontend::fortran
