// One run of Clang over a file, which lowers what parses and works out what the errors have cost.
#pragma once

#include <clang/Frontend/CompilerInstance.h>

#include "checker/frontend/clang/allowances.h"

namespace ferry::frontend {

// Keeps errors, and the warnings with which Clang says that it has ignored part of a directive.
class ErrorCollector : public clang::DiagnosticConsumer {
 public:
  struct Error {
    clang::SourceLocation location;
    std::string message;
    bool is_fatal = false;
    clang::SourceLocation constant;  // what it assigns to is declared `const` here
  };

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override;

  std::vector<Error> errors;

  // Clang takes the `routine` directive off a function that has a static variable. GCC does not.
  std::vector<clang::SourceLocation> statics_in_routines;
};

// Takes the errors from the collector. They become the unit's problems, and are returned too.
std::vector<Complaint> lower_file(clang::CompilerInstance& compiler, ErrorCollector& collector,
                                  const Allowances& allowances, ir::Unit& unit);

}  // namespace ferry::frontend
