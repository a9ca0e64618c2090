#include "checker/frontend/clang/source_text.h"

#include "checker/project/project.h"

namespace ferry::frontend {
namespace {

using namespace clang;

// The statement with which this one ends, if that is another.
const Stmt* trailing_statement(const Stmt* statement) {
  if (const auto* directive = dyn_cast<OMPExecutableDirective>(statement)) {
    const bool has_body = directive->hasAssociatedStmt() && !directive->isStandaloneDirective();
    return has_body ? directive->getRawStmt() : nullptr;
  }
  if (const auto* branch = dyn_cast<IfStmt>(statement)) {
    return branch->getElse() ? branch->getElse() : branch->getThen();
  }
  if (!isa<ForStmt, WhileStmt, CXXForRangeStmt, OpenACCComputeConstruct, OpenACCCombinedConstruct,
           OpenACCLoopConstruct, OpenACCDataConstruct, OpenACCHostDataConstruct,
           OpenACCAtomicConstruct>(statement))
    return nullptr;
  const Stmt* last = nullptr;
  for (const Stmt* child : statement->children()) last = child;
  return last;
}

}  // namespace

ir::Id SourceText::file_id(FileID file) {
  auto [entry, is_new] = ids_.try_emplace(file, 0);
  if (const OptionalFileEntryRef found =
          is_new ? sources_.getFileEntryRefForID(file) : std::nullopt) {
    const std::string path = project::canonical_path(found->getName().str());
    entry->second = ir::id_of(path);
    files_.emplace(entry->second, path);
  }
  return entry->second;
}

CharSourceRange SourceText::written_range(SourceRange range) const {
  return Lexer::makeFileCharRange(CharSourceRange::getTokenRange(range), sources_, language_);
}

ir::Span SourceText::span(SourceRange range) {
  if (range.isInvalid()) return {};
  CharSourceRange written = written_range(range);
  const bool in_macro = written.isInvalid() || range.getBegin().isMacroID();
  if (written.isInvalid()) {
    written = Lexer::getAsCharRange(sources_.getExpansionRange(range), sources_, language_);
  }
  const auto [file, begin] = sources_.getDecomposedLoc(written.getBegin());
  const auto [last_file, end] = sources_.getDecomposedLoc(written.getEnd());
  return {file_id(file), begin, last_file == file ? std::max(begin, end) : begin, in_macro};
}

ir::Span SourceText::statement_span(const Stmt* statement) {
  const Stmt* last = statement;
  while (const Stmt* inner = trailing_statement(last)) last = inner;
  ir::Span whole = span(SourceRange(statement->getBeginLoc()));
  ir::Span tail = span(SourceRange(last->getEndLoc()));
  if (isa<OMPExecutableDirective, OpenACCConstructStmt>(last)) {
    tail = pragma_span(last->getBeginLoc());
  } else if (!isa<CompoundStmt, DeclStmt, NullStmt>(last)) {
    const SourceLocation end = sources_.getExpansionRange(last->getEndLoc()).getEnd();
    const std::optional<Token> next = Lexer::findNextToken(end, sources_, language_);
    if (next && next->is(tok::semi)) tail = span(SourceRange(next->getLocation()));
  }
  // A statement may begin with a macro, as long as it is not a part of one.
  const SourceLocation begin = statement->getBeginLoc();
  whole.in_macro = tail.in_macro || (begin.isMacroID() &&
                                     !Lexer::isAtStartOfMacroExpansion(begin, sources_, language_));
  if (tail.file == whole.file) whole.end = std::max(whole.end, tail.end);
  return whole;
}

void SourceText::for_each_token(SourceLocation start,
                                llvm::function_ref<bool(const Token&)> visit) const {
  const auto [file, offset] = sources_.getDecomposedLoc(start);
  const StringRef buffer = sources_.getBufferData(file);
  Lexer lexer(sources_.getLocForStartOfFile(file), language_, buffer.begin(),
              buffer.begin() + offset, buffer.end());
  Token token;
  for (bool is_last = false; !is_last;) {
    is_last = lexer.LexFromRawLexer(token);
    if (!visit(token)) return;
  }
}

ir::Span SourceText::pragma_span(SourceLocation start) {
  ir::Span whole = span(SourceRange(start));
  if (start.isMacroID() || !whole) return whole;
  whole.in_macro = *sources_.getCharacterData(start) != '#';
  for_each_token(start, [&](const Token& token) {
    if (token.is(tok::eof) || (token.isAtStartOfLine() && token.getLocation() != start))
      return false;
    whole.end = sources_.getFileOffset(token.getEndLoc());
    return true;
  });
  return whole;
}

ir::Span SourceText::find_word(SourceRange range, llvm::ArrayRef<StringRef> words) {
  ir::Span found;
  if (range.getBegin().isMacroID() || range.getEnd().isMacroID()) return found;
  for_each_token(range.getBegin(), [&](const Token& token) {
    if (!(token.getLocation() < range.getEnd())) return false;
    if (token.is(tok::raw_identifier) && llvm::is_contained(words, token.getRawIdentifier())) {
      found = span(SourceRange(token.getLocation()));
    }
    return !found;
  });
  return found;
}

std::string SourceText::text(const Expr* expression) const {
  const CharSourceRange written = written_range(expression->getSourceRange());
  const StringRef source =
      written.isValid() ? Lexer::getSourceText(written, sources_, language_) : "";
  if (!source.empty() && !source.contains('\n') && !expression->getBeginLoc().isMacroID())
    return source.str();
  std::string printed;
  llvm::raw_string_ostream stream(printed);
  expression->printPretty(stream, nullptr, PrintingPolicy(language_));
  return printed;
}

std::string SourceText::macro_name(const Expr* expression) const {
  if (!expression->getBeginLoc().isMacroID()) return {};
  const CharSourceRange written = written_range(expression->getSourceRange());
  const StringRef source =
      written.isValid() ? Lexer::getSourceText(written, sources_, language_) : "";
  return isValidAsciiIdentifier(source) ? source.str() : "";
}

bool SourceText::is_part_of_constant(const Expr* expression) const {
  SourceLocation location = expression->getBeginLoc();
  while (sources_.isMacroArgExpansion(location))
    location = sources_.getImmediateSpellingLoc(location);
  if (!location.isMacroID() || sources_.isInSystemMacro(location)) return false;
  const SrcMgr::SLocEntry& entry = sources_.getSLocEntry(sources_.getFileID(location));
  return !entry.getExpansion().isFunctionMacroExpansion();
}

std::uint32_t SourceText::offset_in_main_file(SourceLocation location) const {
  const auto [file, offset] = sources_.getDecomposedSpellingLoc(location);
  return file == sources_.getMainFileID() ? offset : 0;
}

}  // namespace ferry::frontend
