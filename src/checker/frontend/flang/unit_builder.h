// Lowers one Fortran source: its procedures, and the variables that last for the whole run.
#pragma once

#include <map>
#include <set>

#include "checker/frontend/flang/pragma.h"
#include "checker/frontend/flang/program_units.h"
#include "checker/frontend/flang/recovery.h"
#include "checker/frontend/flang/types.h"

namespace ferry::frontend::fortran {

// Thrown when a procedure holds something that cannot be lowered.
struct Unsupported {
  ir::Span span;
  std::string reason;
};

// Where a variable is.
struct Binding {
  ir::Node address;  // of the variable, or of its descriptor
  ir::Node data;     // if a directive has put the data elsewhere than the descriptor says
};
using Bindings = std::map<const Symbol*, Binding>;

// Whether it belongs to a runtime, to MPI or to the compiler, and not to the program.
bool is_library(const Symbol& procedure);

class UnitBuilder {
 public:
  UnitBuilder(ir::Unit& unit, const SourceText& source, DeviceDeclarations& declarations,
              const Damage& damage);

  void build(const Tree& program);

  // These also see to it that the thing itself ends up in the unit.
  ir::Id function_id(const Symbol& procedure);
  ir::Node host_routine(const std::string& name);  // one that no device has
  ir::Node global(const Symbol& variable);
  ir::Node runtime_variable(std::string_view name);  // an integer that a runtime keeps

  std::string spelling(const Symbol& symbol) const;
  bool is_on_device(const Symbol& symbol) const;
  bool is_allocated_on_device(const Symbol& variable) const;  // whenever it is on the host
  bool has_mapper(const DataType& type);
  const Tree* statement_function(const Symbol& symbol) const;

  // unread.cpp
  std::optional<ir::Reason> why_not_followed(const Symbol& variable) const;
  bool is_device_array(const Symbol& dummy) const { return device_arrays_.contains(&dummy); }
  bool is_untyped(const Tree& expression) const;
  std::vector<const Symbol*> variables_named_in(const ir::Span& text) const;

  ir::Unit& unit;
  const SourceText& source;
  DeviceDeclarations& declarations;
  const Damage& damage;
  Types types;
  bool offloads_concurrent_loops = false;
  project::Offloading offloading;

  // What became of each procedure, for telling what became of the directives in it.
  std::vector<ir::Coverage> stretches;

 private:
  void read_declarations(const Tree& owner, const Tree& part);
  void read_directive(const Tree& owner, const Pragma& pragma);
  void note_damage(const Tree& code);  // unread.cpp
  void link_twins();                   // unread.cpp
  const Symbol* procedure_named(const std::string& name) const;
  void add_globals(const ProgramUnit& scope);
  ir::Global describe(const Symbol& variable);
  ir::Function describe(const ProgramUnit& procedure);
  void build_procedure(const ProgramUnit& procedure);
  ir::Span last_declaration_of(const ProgramUnit& scope) const;
  ir::Span whole(const Tree& statement) const;

  std::map<ir::Id, ir::Function> declared_;  // what is called, unless this unit defines it
  std::vector<ProgramUnit> scopes_;
  std::map<std::string, const Symbol*> procedures_;  // by name, if there were errors
  std::set<const Symbol*> unfollowed_;
  std::set<const Symbol*> device_arrays_;  // dummies with CUDA Fortran's `device` attribute
  std::set<const Symbol*> counters_;
  std::set<ir::Id> globals_;
  std::set<const Symbol*> device_locals_;
  std::map<const Symbol*, const Tree*> statement_functions_;
  std::map<const Tree*, std::pair<ir::Id, std::optional<Bindings>>> hosts_;
};

}  // namespace ferry::frontend::fortran
