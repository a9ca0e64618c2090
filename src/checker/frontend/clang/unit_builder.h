// Lowers a translation unit: its functions, globals and types.
#pragma once

#include <deque>
#include <vector>

#include "checker/frontend/clang/source_text.h"

namespace ferry::frontend {

// The annotation of a variable that is on the device, where Clang is not to know that.
inline constexpr llvm::StringLiteral kOnDeviceMark = "ferry: on device";

// Thrown when a function holds something that cannot be lowered.
struct Unsupported {
  clang::SourceLocation location;
  std::string reason;
};

class UnitBuilder {
 public:
  // Functions that hold one of `errors` get no body, since Clang may have dropped code from them.
  UnitBuilder(clang::ASTContext& context, SourceText& source, ir::Unit& unit,
              const std::vector<ir::Problem>& errors)
      : context(context), source(source), unit(unit), errors_(errors), names_(context) {}

  void build();

  // These also see to it that the thing itself ends up in the unit.
  ir::Id function_id(const clang::FunctionDecl* function);
  ir::Id global_id(const clang::VarDecl* variable);
  ir::Node runtime_variable(std::string_view name);  // an integer that a runtime keeps
  ir::Id type_id(clang::QualType type);
  ir::Id class_id(const clang::CXXRecordDecl* record);
  ir::Id virtual_id(const clang::CXXMethodDecl* method);

  std::int64_t size_of(clang::QualType type) const;  // 0 if it is not a constant
  std::int64_t offset_of(const clang::FieldDecl* field) const;
  bool is_library(const clang::FunctionDecl* function) const;
  bool is_on_device(const clang::VarDecl* variable) const;
  bool relies_on_shape(clang::QualType type) const;
  const clang::OMPDeclareMapperDecl* default_mapper(clang::QualType type) const;
  void note_declaration(const clang::Decl* declaration);

  clang::ASTContext& context;
  SourceText& source;
  ir::Unit& unit;

  // What became of each stretch of code, for telling what became of the directives in it.
  std::vector<ir::Coverage> stretches;

  // The types that hold an abandoned shape or policy directive.
  llvm::DenseSet<const clang::Decl*> shaped_records;

  // Those that name a member, which Clang was shown as `no_create`.
  std::vector<ir::Span> use_device_clauses;
  std::vector<ir::Span> places_in_routines;  // whose `routine` directive Clang has dropped

  // Statements that Clang rejected, and was shown as empty ones: their text, by their first byte.
  std::map<ir::Span, std::string> skipped;

  bool extends_elements = false;  // see project::Offloading

 private:
  void visit(const clang::Decl* declaration);
  void note_device_variables(const clang::OpenACCDeclareDecl* declare);
  ir::Id linkage_id(const clang::NamedDecl* declaration);
  void build_function(const clang::FunctionDecl* declaration);
  void build_body(const clang::FunctionDecl* definition, ir::Function& function);
  void build_global(const clang::VarDecl* declaration);
  ir::Type describe(clang::QualType type);
  void describe_members(const clang::RecordDecl* record, std::int64_t offset, ir::Type& type);

  const std::vector<ir::Problem>& errors_;
  clang::ASTNameGenerator names_;
  llvm::DenseMap<const clang::Decl*, ir::Id> ids_;
  llvm::StringMap<std::vector<const clang::Decl*>> namesakes_;  // that have no linkage
  llvm::DenseMap<clang::QualType, ir::Id> type_ids_;
  llvm::DenseSet<const clang::Decl*> classes_;
  std::deque<const clang::ValueDecl*> waiting_;
  llvm::DenseSet<const clang::Decl*> device_declarations_;
  llvm::DenseSet<const clang::Decl*> linked_variables_;
  std::vector<const clang::OMPDeclareMapperDecl*> mappers_;
};

}  // namespace ferry::frontend
