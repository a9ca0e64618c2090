#include "checker/frontend/flang/unit_builder.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include "checker/frontend/flang/function_builder.h"
#include "checker/frontend/flang/libraries.h"

namespace ferry::frontend::fortran {
namespace {

using Kind = Symbol::Kind;
using llvm::StringRef;
using Origin = ir::Function::Origin;

}  // namespace

bool is_library(const Symbol& procedure) {
  const StringRef module = procedure.module;
  const bool may_be_foreign = !procedure.has_interface || procedure.link_name == procedure.name;
  const auto has_prefix = [&](StringRef prefix) {
    return StringRef(procedure.name).starts_with(prefix);
  };
  return llvm::is_contained(
             {"openacc", "omp_lib", "ferry", "mpi", "mpi_f08", "iso_c_binding", "iso_fortran_env"},
             module) ||
         module.starts_with("ieee_") || (may_be_foreign && is_of_absent_library(procedure.name)) ||
         module.starts_with("__fortran") ||
         (may_be_foreign && llvm::any_of(std::array{"omp_", "ferry_"}, has_prefix));
}

UnitBuilder::UnitBuilder(ir::Unit& unit, const SourceText& source, DeviceDeclarations& declarations,
                         const Damage& damage)
    : unit(unit), source(source), declarations(declarations), damage(damage), types(unit) {
  types.function_id = [this](const Symbol& procedure) { return function_id(procedure); };
  unit.startup.unit = unit.id;
}

void UnitBuilder::build(const Tree& program) {
  scopes_ = program_units(program);
  note_damage(program);
  link_twins();
  for (const std::string& name : damage.routines) {
    if (const Symbol* routine = procedure_named(name))
      declarations.on_device.insert(routine->link_name);
  }
  for (const Tree* routine : program.all("OpenACCRoutineConstruct"))
    read_directive(program, Pragma(*routine, source));
  for (const ProgramUnit& scope : scopes_) read_declarations(*scope.tree, *scope.specifications());
  for (const ProgramUnit& scope : scopes_) add_globals(scope);
  for (const ProgramUnit& scope : scopes_) {
    if (scope.body()) build_procedure(scope);
  }
  for (const ir::Function& function : unit.functions) declared_.erase(function.id);
  llvm::append_range(unit.functions, llvm::make_second_range(declared_));
}

void UnitBuilder::read_declarations(const Tree& owner, const Tree& part) {
  for (const Tree& child : part.children) {
    if (is_directive(child)) {
      read_directive(owner, Pragma(child, source));
    } else if (child.is("StmtFunctionStmt")) {
      statement_functions_[child[0].symbol] = &child;
    } else if (child.child("SpecificationPart") && child.symbol) {
      // An interface, which needs a `routine` directive of its own.
      read_declarations(child, *child.child("SpecificationPart"));
      if (child.symbol->kind != Kind::kProcedure) continue;
      ir::Function& declared = declared_[function_id(*child.symbol)];
      declared.last_declaration = source.span(ProgramUnit{&child}.last_declaration());
    } else {
      read_declarations(owner, child);
    }
  }
}

void UnitBuilder::read_directive(const Tree& owner, const Pragma& pragma) {
  const auto put_on_device = [&](const Symbol* symbol) {
    if (!symbol) return;
    if (symbol->link_name.empty()) device_locals_.insert(symbol);
    if (!symbol->link_name.empty()) declarations.on_device.insert(symbol->link_name);
  };
  const Symbol* subject = pragma.arguments.empty() ? owner.symbol : pragma.arguments.front().root;
  // After an error, Flang leaves the name in a `routine` directive unresolved.
  if (const Tree* name = pragma.name == "routine" ? pragma.tree.find("Name") : nullptr;
      name && !name->symbol && !pragma.find("bind"))
    subject = procedure_named(name->text);
  if (pragma.name == "requires")
    unit.shares_memory |= pragma.find("unifiedsharedmemory") || pragma.find("selfmaps");
  if (pragma.name == "routine") put_on_device(subject);
  if (subject &&
      (pragma.name == "declare variant" || (pragma.name == "routine" && pragma.find("bind"))))
    declarations.replaced.insert(subject->link_name);
  if (pragma.name == "declare mapper") {
    const Tree* type = pragma.tree.find("DerivedTypeSpec");
    if (type && type->type.derived) declarations.mappers.insert(type->type.derived->name);
  }
  if (pragma.name != "declare" && pragma.name != "declare target") return;
  bool names_something = !pragma.arguments.empty();
  for (const Entry& entry : pragma.arguments) put_on_device(entry.root);
  for (const Clause& clause : pragma.clauses) {
    const bool is_linked = llvm::is_contained({"link", "deviceptr", "present"}, clause.name);
    for (const Entry& entry : clause.entries) {
      names_something = true;
      if (!is_linked) put_on_device(entry.root);
      if (is_linked && !entry.root->link_name.empty())
        declarations.linked.insert(entry.root->link_name);
    }
  }
  if (!names_something) put_on_device(owner.symbol);
}

bool UnitBuilder::is_on_device(const Symbol& symbol) const {
  return declarations.on_device.contains(symbol.link_name);
}

bool UnitBuilder::is_allocated_on_device(const Symbol& variable) const {
  return unit.model == ir::Model::kOpenAcc &&
         (is_on_device(variable) || device_locals_.contains(&variable));
}

bool UnitBuilder::has_mapper(const DataType& type) {
  if (!type.derived || declarations.mappers.empty()) return false;
  return declarations.mappers.contains(type.derived->name) ||
         llvm::any_of(types.components(*type.derived), [&](const Component& component) {
           return !is_described(*component.symbol) && has_mapper(component.symbol->type);
         });
}

const Tree* UnitBuilder::statement_function(const Symbol& symbol) const {
  const auto found = statement_functions_.find(&symbol);
  return found == statement_functions_.end() ? nullptr : found->second;
}

const Symbol* UnitBuilder::procedure_named(const std::string& name) const {
  const auto found = procedures_.find(name);
  return found == procedures_.end() ? nullptr : found->second;
}

std::string UnitBuilder::spelling(const Symbol& symbol) const {
  const std::string written = source.text(source.span(symbol.declared_at), symbol.name);
  return StringRef(written).equals_insensitive(symbol.name) ? written : symbol.name;
}

ir::Id UnitBuilder::function_id(const Symbol& procedure) {
  const ir::Id id = ir::id_of(procedure.link_name);
  const Origin origin = !is_library(procedure)               ? Origin::kProgram
                        : procedure.name.starts_with("mpi_") ? Origin::kHostLibrary
                                                             : Origin::kLibrary;
  ir::Function& declared = declared_
                               .try_emplace(id, ir::Function{.id = id,
                                                             .unit = unit.id,
                                                             .name = spelling(procedure),
                                                             .origin = origin})
                               .first->second;
  declared.on_device = is_on_device(procedure);
  // OpenACC has a caller see that directive even for a procedure whose source is elsewhere.
  declared.needs_directive = unit.model == ir::Model::kOpenAcc && origin == Origin::kProgram &&
                             (procedure.has_interface || !declarations.is_incomplete);
  return id;
}

ir::Node UnitBuilder::host_routine(const std::string& name) {
  const ir::Id id = ir::id_of("intrinsic " + name);
  declared_.try_emplace(
      id, ir::Function{.id = id, .unit = unit.id, .name = name, .origin = Origin::kHostLibrary});
  return ir::make(ir::Op::kFunction).valued(id);
}

ir::Node UnitBuilder::runtime_variable(std::string_view name) {
  const ir::Id id = ir::id_of(name);
  if (globals_.insert(id).second)
    unit.globals.push_back(
        {.id = id, .unit = unit.id, .is_defined = true, .is_exported = true, .is_linked = true});
  return ir::make(ir::Op::kGlobal).valued(id);
}

ir::Global UnitBuilder::describe(const Symbol& variable) {
  const bool is_shared = variable.is_in_common || !variable.module.empty();
  ir::Global global{.id = ir::id_of(variable.link_name),
                    .unit = unit.id,
                    .variable = {spelling(variable),
                                 types.id_of(variable),
                                 false,
                                 false,
                                 source.span(variable.declared_at),
                                 {unit.id}},
                    .size = types.storage_size(variable),
                    .is_exported = is_shared && !variable.is_private,
                    .on_device = is_on_device(variable),
                    .is_linked = !is_shared || declarations.linked.contains(variable.link_name)};
  if (variable.is_in_common)
    global.common_block = variable.link_name.substr(0, variable.link_name.rfind('/') + 1);
  globals_.insert(global.id);
  return global;
}

ir::Node UnitBuilder::global(const Symbol& variable) {
  const ir::Id id = ir::id_of(variable.link_name);
  if (!globals_.contains(id)) {
    ir::Global& global = unit.globals.emplace_back(describe(variable));
    global.is_defined = variable.module.empty();
    if (variable.is_initialized)
      global.initializer = FunctionBuilder(*this, unit.startup).build_initializer(variable);
  }
  return ir::make(ir::Op::kGlobal).valued(id);
}

// A variable appears once for each scope that has a name for it.
void UnitBuilder::add_globals(const ProgramUnit& scope) {
  std::optional<ir::Span> last_declaration;
  for (const auto& [name, variable] : scope.tree->variables) {
    if (variable->link_name.empty()) continue;
    ir::Global global = describe(*variable);
    global.variable.scope = source.span(*scope.tree);
    if (name != variable->name) global.variable.name = name;
    global.is_defined = variable->declared_at && scope.owns(variable->declared_at);
    if (global.is_defined) {
      if (!last_declaration) last_declaration = last_declaration_of(scope);
      global.declaration = *last_declaration;
      global.initializer = FunctionBuilder(*this, unit.startup).build_initializer(*variable);
    }
    unit.globals.push_back(std::move(global));
  }
}

// With the lines after it that include more declarations, as `include 'grid.inc'` may.
ir::Span UnitBuilder::last_declaration_of(const ProgramUnit& scope) const {
  static const llvm::Regex include(
      R"(^[[:blank:]]*#?[[:blank:]]*include[[:blank:]]*['"<]([^'">]*))", llvm::Regex::IgnoreCase);
  ir::Span last = whole(Tree{.where = scope.last_declaration()});
  if (!last) return last;
  std::set<llvm::StringRef> included;
  for (const int file : scope.files_of_declarations())
    included.insert(llvm::sys::path::filename(unit.files.at(source.span(Stretch{file}).file)));
  const llvm::StringRef text = source.text(last.file);
  const llvm::StringRef rest = text.slice(last.end, scope.first_statement().begin);
  for (const llvm::StringRef line : llvm::split(rest, '\n')) {
    llvm::SmallVector<llvm::StringRef> found;
    if (include.match(line, &found) && included.contains(llvm::sys::path::filename(found[1])))
      last.end = line.rtrim().end() - text.data();
  }
  return last;
}

// A directive's own place in the tree can stop short of its text.
ir::Span UnitBuilder::whole(const Tree& statement) const {
  const ir::Span span = source.span(statement);
  const DirectiveLine* directive =
      span.end > 0 ? source.directive_at(span.file, span.end - 1) : nullptr;
  return directive ? directive->span : span;
}

ir::Function UnitBuilder::describe(const ProgramUnit& procedure) {
  const Symbol* symbol = procedure.tree->symbol;
  const Tree* name = procedure.heading() ? (*procedure.tree)[0][0].child("Name") : nullptr;
  const bool is_named = symbol && !procedure.is_main();
  return {
      .id = is_named ? ir::id_of(symbol->link_name) : ir::id_of("program " + unit.files[unit.id]),
      .unit = unit.id,
      .name = name ? source.text(source.span(*name), name->text) : "the main program",
      .span = source.span(name ? *name : procedure.last_statement()),
      .declaration = source.span(*procedure.tree),
      .is_entry = procedure.is_main(),
      .on_device = is_named && is_on_device(*symbol),
      .has_source = true,
      .takes_directive = true,
      .follows_callers = unit.model == ir::Model::kOpenMp,
      .heading = source.span(procedure.heading()),
      .last_declaration = last_declaration_of(procedure)};
}

void UnitBuilder::build_procedure(const ProgramUnit& procedure) {
  ir::Function function = describe(procedure);
  const ir::Span end = source.span(procedure.last_statement());
  const auto host = hosts_.find(procedure.outer);
  const bool is_internal = host != hosts_.end();
  if (is_internal) function.host = host->second.first;
  auto& [id, bindings] = hosts_[procedure.tree];
  id = function.id;
  std::string fate;
  try {
    if (damage.cuda_kernels.contains(end)) {
      function.origin = Origin::kLibrary;
    } else if (damage.lost.contains(end)) {
      fate = "a part of '" + function.name + "' was lost";
    } else if (is_internal && !host->second.second) {
      fate = "the host of '" + function.name + "' was lost";
    } else {
      FunctionBuilder builder(*this, function);
      bindings = builder.build(procedure, is_internal ? *host->second.second : Bindings());
    }
  } catch (const Unsupported& unsupported) {
    function.body = {};
    function.directives.clear();
    fate = "'" + function.name + "' " + unsupported.reason;
    unit.problems.push_back({unsupported.span ? unsupported.span : function.span, fate});
  }
  stretches.push_back({function.declaration, fate});
  unit.functions.push_back(std::move(function));
}

}  // namespace ferry::frontend::fortran
