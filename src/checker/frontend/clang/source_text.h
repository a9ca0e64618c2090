// Finds things in the source as the user wrote it, for findings and fixes.
#pragma once

#include <map>
#include <string>

#include "checker/frontend/clang/clang_headers.h"
#include "checker/ir/unit.h"

namespace ferry::frontend {

class SourceText {
 public:
  SourceText(const clang::SourceManager& sources, const clang::LangOptions& language,
             std::map<ir::Id, std::string>& files)
      : sources_(sources), language_(language), files_(files) {}

  // From the start of the first token to the end of the last.
  ir::Span span(clang::SourceRange range);
  ir::Span span(const clang::Stmt* code) { return span(code->getSourceRange()); }

  // With its body and its closing semicolon.
  ir::Span statement_span(const clang::Stmt* statement);

  // To the last token of the line, so without a trailing comment.
  ir::Span pragma_span(clang::SourceLocation start);

  // The first of `words` in the range.
  ir::Span find_word(clang::SourceRange range, llvm::ArrayRef<llvm::StringRef> words);

  std::string text(const clang::Expr* expression) const;

  // The name of the macro, if the expression is exactly one that takes no arguments.
  std::string macro_name(const clang::Expr* expression) const;

  // Whether it comes from the body of such a macro.
  bool is_part_of_constant(const clang::Expr* expression) const;

  // Where the token is spelled, which for a macro is in its definition. 0 if that is elsewhere.
  std::uint32_t offset_in_main_file(clang::SourceLocation location) const;

  bool is_in_library(clang::SourceLocation location) const {
    return sources_.isInSystemHeader(sources_.getExpansionLoc(location));
  }

 private:
  ir::Id file_id(clang::FileID file);
  clang::CharSourceRange written_range(clang::SourceRange range) const;
  void for_each_token(clang::SourceLocation start,
                      llvm::function_ref<bool(const clang::Token&)> visit) const;

  const clang::SourceManager& sources_;
  const clang::LangOptions& language_;
  std::map<ir::Id, std::string>& files_;
  llvm::DenseMap<clang::FileID, ir::Id> ids_;
};

}  // namespace ferry::frontend
