// Copies what Flang knows of places, symbols and types into the plain forms of tree.h.
#pragma once

#include <map>
#include <unordered_map>

#include "checker/frontend/flang/tree.h"

namespace Fortran::parser {
class AllCookedSources;
class Message;
class Provenance;
class SourceFile;
struct Program;
}  // namespace Fortran::parser

namespace Fortran::semantics {
class DerivedTypeSpec;
class Scope;
class Symbol;
}  // namespace Fortran::semantics

namespace Fortran::evaluate {
class DynamicType;
class ProcedureRef;
struct GenericAssignmentWrapper;
struct GenericExprWrapper;
}  // namespace Fortran::evaluate

namespace ferry::frontend::fortran {

namespace parser = Fortran::parser;
namespace semantics = Fortran::semantics;
namespace evaluate = Fortran::evaluate;

class Translator {
 public:
  Translator(const parser::AllCookedSources& sources, ParsedFile& result)
      : sources_(sources), result_(result) {}

  // parser.cpp. `cooked` is a part of Flang's normalised text.
  Stretch locate(std::string_view cooked);
  Stretch locate(const parser::Message& message);
  void note_files(std::string_view cooked);

  // symbols.cpp
  const Symbol* symbol(const semantics::Symbol* original);
  void describe_value(Tree& tree, const evaluate::GenericExprWrapper* expression);
  void describe_assignment(Tree& tree, const evaluate::GenericAssignmentWrapper* assignment);
  void describe_type(Tree& tree, const semantics::DerivedTypeSpec* type);
  void describe_call(Tree& tree, const evaluate::ProcedureRef* call);
  void describe_scope(Tree& tree, const semantics::Scope& global, std::string_view last_statement);

  // parse_tree.cpp. With no scope, the names have no symbols.
  Tree copy(const parser::Program& program, const semantics::Scope* global);

 private:
  struct File {
    int index = 0;
    std::string text;  // as on disk: Flang's own copy has lost its carriage returns
    std::vector<std::uint32_t> line_starts;
  };

  const File& file(const parser::SourceFile& source);
  Stretch locate(const parser::Provenance& character);
  DataType type(const evaluate::DynamicType& original);
  const DerivedType* derived_type(const semantics::DerivedTypeSpec& original);
  void describe_data(Symbol& copy, const semantics::Symbol& original);
  void describe_procedure(Symbol& copy, const semantics::Symbol& original);

  const parser::AllCookedSources& sources_;
  ParsedFile& result_;
  std::map<const parser::SourceFile*, const File*> files_;
  std::map<std::string, File> files_by_path_;
  std::unordered_map<const semantics::Symbol*, const Symbol*> symbols_;
  std::unordered_map<const semantics::Scope*, const DerivedType*> types_;
};

}  // namespace ferry::frontend::fortran
