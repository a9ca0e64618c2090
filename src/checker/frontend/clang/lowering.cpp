#include "checker/frontend/clang/lowering.h"

#include <clang/AST/ASTMutationListener.h>

#include <clang/Frontend/FrontendAction.h>
#include <llvm/ADT/StringExtras.h>

#include "checker/frontend/clang/abandoned.h"
#include "checker/frontend/clang/file_view.h"
#include "checker/ir/identifiers.h"
#include "checker/project/branches.h"

namespace ferry::frontend {
namespace {

using namespace clang;

struct Pragmas {
  std::vector<SourceLocation> live;
  std::vector<SourceLocation> left_out;
  std::vector<AbandonedPragma> abandoned;
};

class PreprocessorWatcher : public PPCallbacks {
 public:
  PreprocessorWatcher(const Preprocessor& preprocessor, ir::Model model,
                      const Allowances& allowances, Pragmas& pragmas)
      : preprocessor_(preprocessor),
        sources_(preprocessor.getSourceManager()),
        sentinel_(model == ir::Model::kOpenAcc ? "acc" : "omp"),
        allowances_(allowances),
        pragmas_(pragmas) {}

  // The lexer stands after the word `pragma`, or at the start of the text of a _Pragma.
  void PragmaDirective(SourceLocation location, PragmaIntroducerKind /*introducer*/) override {
    if (sources_.isInSystemHeader(sources_.getExpansionLoc(location))) return;
    const auto* lexer = static_cast<const Lexer*>(preprocessor_.getCurrentLexer());
    if (!lexer) return;
    const StringRef buffer = lexer->getBuffer();
    if (is_ours(buffer.substr(lexer->getBufferLocation() - buffer.data())))
      pragmas_.live.push_back(location);
  }

  void SourceRangeSkipped(SourceRange range, SourceLocation /*endif*/) override {
    if (sources_.isInSystemHeader(range.getBegin())) return;
    const StringRef text = Lexer::getSourceText(CharSourceRange::getCharRange(range), sources_,
                                                preprocessor_.getLangOpts());
    for (std::size_t offset = 0; offset < text.size();) {
      const StringRef whole = continued_line(text, offset);
      const StringRef line = whole.ltrim();
      if (is_directive(line))
        pragmas_.left_out.push_back(range.getBegin().getLocWithOffset(line.data() - text.data()));
      note_unused_definition(line);
      offset += whole.size() + 1;
    }
  }

  // A macro that would make a directive in another build is empty in this one.
  void MacroExpands(const Token& name, const MacroDefinition& definition, SourceRange range,
                    const MacroArgs* /*arguments*/) override {
    const auto unused = unused_definitions_.find(name.getIdentifierInfo()->getName());
    const SourceLocation location = range.getBegin();
    if (unused == unused_definitions_.end() || !location.isFileID() ||
        !definition.getMacroInfo()->tokens_empty())
      return;
    if (is_ours(unused->second) || is_directive(sources_.getCharacterData(location)))
      pragmas_.left_out.push_back(location);
  }

  bool FileNotFound(StringRef name) override { return allowances_.skips_header(name.str()); }

 private:
  bool is_ours(StringRef pragma) const {
    return pragma.ltrim(" \t\r\n\\").take_while(llvm::isAlnum) == sentinel_;
  }

  // Knows `#pragma acc loop`, `_Pragma("acc loop")` and `MACRO(acc loop)`.
  bool is_directive(StringRef code) const {
    if (code.consume_front("#")) {
      code = code.ltrim();
      return code.consume_front("pragma") && is_ours(code);
    }
    const StringRef name = code.take_while(ir::is_in_name);
    StringRef argument = code.substr(name.size()).ltrim();
    if (name.empty() || !argument.consume_front("(")) return false;
    argument = argument.ltrim(name == "_Pragma" ? " \t\"" : " \t");
    const StringRef after = argument.substr(sentinel_.size());
    return is_ours(argument) && after.starts_with(" ") &&
           !after.ltrim().take_while(llvm::isLower).empty();
  }

  void note_unused_definition(StringRef line) {
    line = line.ltrim("# \t");
    if (!line.consume_front("define") || !line.contains("_Pragma")) return;
    unused_definitions_[line.ltrim().take_while(ir::is_in_name)] =
        line.split("_Pragma").second.ltrim(" \t(\"");
  }

  const Preprocessor& preprocessor_;
  const SourceManager& sources_;
  StringRef sentinel_;
  const Allowances& allowances_;
  Pragmas& pragmas_;
  llvm::StringMap<StringRef> unused_definitions_;  // what each macro would give to _Pragma
};

// Clang lets no `target update` name a `static` variable that is on the device, and GCC does. So such
// a variable gets a mark of ours in the place of Clang's.
class StaticTargets : public ASTConsumer, public ASTMutationListener {
 public:
  ASTMutationListener* GetASTMutationListener() override { return this; }

  void DeclarationMarkedOpenMPDeclareTarget(const Decl* declaration, const Attr* mark) override {
    auto* variable = const_cast<VarDecl*>(dyn_cast<VarDecl>(declaration));
    if (!variable || !variable->isFileVarDecl() || variable->isExternallyVisible() ||
        cast<OMPDeclareTargetDeclAttr>(mark)->getMapType() == OMPDeclareTargetDeclAttr::MT_Link)
      return;
    variable->dropAttr<OMPDeclareTargetDeclAttr>();
    variable->addAttr(
        AnnotateAttr::CreateImplicit(variable->getASTContext(), kOnDeviceMark, nullptr, 0));
  }
};

class LoweringAction : public ASTFrontendAction {
 public:
  LoweringAction(ir::Unit& unit, ErrorCollector& collector, const Allowances& allowances)
      : unit_(unit), collector_(collector), allowances_(allowances) {}

  std::vector<Complaint> complaints;

 protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler,
                                                 StringRef /*file*/) override {
    Preprocessor& preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(
        std::make_unique<PreprocessorWatcher>(preprocessor, unit_.model, allowances_, pragmas_));
    if (unit_.model == ir::Model::kOpenAcc) collect_abandoned(preprocessor, pragmas_.abandoned);
    return std::make_unique<StaticTargets>();
  }

  void EndSourceFileAction() override {
    CompilerInstance& compiler = getCompilerInstance();
    SourceText source(compiler.getSourceManager(), compiler.getLangOpts(), unit_.files);
    for (const SourceLocation location : pragmas_.live)
      unit_.coverage.push_back({source.pragma_span(location)});
    std::vector<ir::Problem> errors = take_errors(source);
    if (!compiler.hasASTContext() || costs_file(compiler.getASTContext(), source, errors)) {
      for (ir::Coverage& directive : unit_.coverage)
        directive.skipped_because = "its file does not parse";
    } else {
      UnitBuilder builder(compiler.getASTContext(), source, unit_, errors);
      for (const AbandonedPragma& pragma : pragmas_.abandoned) read_abandoned(pragma, builder);
      for (const Patch& patch : allowances_.patches()) {
        if (patch.is_use_device) builder.use_device_clauses.push_back(patch.span);
        if (!patch.skipped.empty())
          builder.skipped[{patch.span.file, patch.span.begin, patch.span.begin}] = patch.skipped;
      }
      for (const SourceLocation location : collector_.statics_in_routines)
        builder.places_in_routines.push_back(source.span(SourceRange(location)));
      builder.extends_elements = allowances_.source().offloading.extends_elements;
      builder.build();
      for (ir::Coverage& directive : unit_.coverage)
        account_for(directive, builder.stretches, errors);
    }
    for (const ir::Abandoned& directive : unit_.abandoned)
      unit_.coverage.push_back({directive.span});
    for (const SourceLocation location : pragmas_.left_out) {
      const auto [file, offset] = compiler.getSourceManager().getDecomposedExpansionLoc(location);
      const llvm::StringRef text = compiler.getSourceManager().getBufferData(file);
      unit_.coverage.push_back(
          {source.pragma_span(location), project::why_left_out({text, offset}), true, true});
    }
    unit_.problems.insert(unit_.problems.begin(), errors.begin(), errors.end());
  }

 private:
  std::vector<ir::Problem> take_errors(SourceText& source) {
    const SourceManager& sources = getCompilerInstance().getSourceManager();
    std::vector<ir::Problem> errors;
    for (const ErrorCollector::Error& error : std::exchange(collector_.errors, {})) {
      errors.push_back({source.span(SourceRange(error.location)), error.message, error.is_fatal});
      errors.back().span.end = errors.back().span.begin;
      if (error.location.isInvalid()) continue;
      const bool is_mended_elsewhere = error.constant.isValid() && !allowances_.source().is_cxx;
      const auto [file, offset] =
          sources.getDecomposedSpellingLoc(is_mended_elsewhere ? error.constant : error.location);
      const StringRef text = sources.getBufferData(file);
      const StringRef line = continued_line(text, offset);
      const std::size_t begin = line.data() - text.data();
      const ir::Span start = source.span(SourceRange(sources.getComposedLoc(file, offset)));
      complaints.push_back({errors.back(),
                            line.str(),
                            {start.file, static_cast<std::uint32_t>(begin)},
                            offset - begin});
    }
    for (const SourceLocation location : pragmas_.live) {
      const ir::Span span = source.pragma_span(location);
      const StringRef text(sources.getCharacterData(location),
                           span.in_macro ? 0 : span.end - span.begin);
      const bool is_open = text.contains("device") || text.contains("condition");
      if (text.contains("metadirective") && is_open && text.contains("map"))
        errors.push_back({span, "the device or a condition decides what this metadirective maps"});
    }
    note_misplaced_caches(source);
    return errors;
  }

  // Clang takes a `cache` for the whole body of the directive before it, and says nothing.
  void note_misplaced_caches(SourceText& source) {
    const SourceManager& sources = getCompilerInstance().getSourceManager();
    ir::Span previous;
    for (const SourceLocation location : pragmas_.live) {
      const ir::Span span = source.pragma_span(location);
      const ir::Span before = std::exchange(previous, span);
      if (span.in_macro || span.file != before.file || span.begin < before.end) continue;
      const char* start = sources.getCharacterData(location);
      const StringRef between(start - (span.begin - before.end), span.begin - before.end);
      const StringRef text(start, span.end - span.begin);
      if (between.find_first_of("{};") == StringRef::npos && is_cache(text))
        complaints.push_back({{span}, text.str(), span});
    }
  }

  static void collect_bodies(const DeclContext* scope, SourceText& source,
                             std::vector<ir::Span>& bodies) {
    for (const Decl* declaration : scope->decls()) {
      if (source.is_in_library(declaration->getLocation())) continue;
      if (const auto* pattern = dyn_cast<TemplateDecl>(declaration);
          pattern && pattern->getTemplatedDecl()) {
        declaration = pattern->getTemplatedDecl();
      }
      if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
        if (function->doesThisDeclarationHaveABody() && function->getBody())
          bodies.push_back(source.span(function->getBody()));
      } else if (const auto* inner = dyn_cast<DeclContext>(declaration)) {
        collect_bodies(inner, source, bodies);
      }
    }
  }

  // After a broken declaration, statements that use it vanish without a word, anywhere in the file.
  bool costs_file(const ASTContext& context, SourceText& source, std::vector<ir::Problem>& errors) {
    if (errors.empty()) return false;
    std::vector<ir::Span> bodies;
    collect_bodies(context.getTranslationUnitDecl(), source, bodies);
    for (Complaint& complaint : complaints) {
      complaint.is_in_function = llvm::any_of(
          bodies, [&](const ir::Span& body) { return body.contains(complaint.problem.span); });
    }
    for (ir::Problem& error : errors) {
      if (llvm::any_of(bodies, [&](const ir::Span& body) { return body.contains(error.span); }))
        continue;
      const bool in_directive = llvm::any_of(unit_.coverage, [&](const ir::Coverage& directive) {
        return is_on_line(error, directive);
      });
      (in_directive ? unit_.lost_declarations : error.costs_file) = true;
    }
    return llvm::any_of(errors, std::mem_fn(&ir::Problem::costs_file));
  }

  static bool is_on_line(const ir::Problem& error, const ir::Coverage& directive) {
    return directive.span.contains(error.span);
  }

  // The innermost stretch decides. Of a template's instances, one that was lowered is enough.
  static void account_for(ir::Coverage& directive, const std::vector<ir::Coverage>& stretches,
                          const std::vector<ir::Problem>& errors) {
    const auto rank = [](const ir::Coverage& stretch) {
      return std::tuple(stretch.span.end, stretch.is_dead, !stretch.skipped_because.empty());
    };
    const ir::Coverage* best = nullptr;
    for (const ir::Coverage& stretch : stretches) {
      if (stretch.span.contains(directive.span) && (!best || rank(stretch) < rank(*best)))
        best = &stretch;
    }
    if (best) directive = {directive.span, best->skipped_because, best->is_dead};
    const auto error = llvm::find_if(
        errors, [&](const ir::Problem& problem) { return is_on_line(problem, directive); });
    if (error != errors.end()) {
      directive = {directive.span, error->message};
    }
  }

  ir::Unit& unit_;
  ErrorCollector& collector_;
  const Allowances& allowances_;
  Pragmas pragmas_;
};

}  // namespace

void ErrorCollector::HandleDiagnostic(DiagnosticsEngine::Level level,
                                      const Diagnostic& diagnostic) {
  llvm::SmallString<128> message;
  diagnostic.FormatDiagnostic(message);
  if (message.ends_with("declared const here") && !errors.empty())
    errors.back().constant = diagnostic.getLocation();
  if (level < DiagnosticsEngine::Warning) return;
  if (message.starts_with("function static variables are not permitted"))
    statics_in_routines.push_back(diagnostic.getLocation());
  const bool drops_code = message.starts_with("extra tokens at the end of '#pragma omp");
  if (level == DiagnosticsEngine::Warning ? !drops_code : is_harmless(message)) return;
  errors.push_back(
      {diagnostic.getLocation(), message.str().str(), level == DiagnosticsEngine::Fatal});
}

std::vector<Complaint> lower_file(CompilerInstance& compiler, ErrorCollector& collector,
                                  const Allowances& allowances, ir::Unit& unit) {
  LoweringAction action(unit, collector, allowances);
  compiler.ExecuteAction(action);
  return std::move(action.complaints);
}

}  // namespace ferry::frontend
