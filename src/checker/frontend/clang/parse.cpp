// Runs Clang on one file, and works out what its errors have cost.
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "checker/frontend/clang/unit_builder.h"
#include "checker/frontend/frontend.h"

namespace ferry::frontend {
namespace {

using namespace clang;

struct Complaint {
  SourceLocation location;
  std::string message;
  bool is_fatal = false;
};

// Keeps errors, and the warnings with which Clang says that it has ignored part of a directive.
class ComplaintCollector : public DiagnosticConsumer {
 public:
  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) override {
    if (level < DiagnosticsEngine::Warning) return;
    llvm::SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    const bool drops_code = message.starts_with("extra tokens at the end of '#pragma omp");
    if (level == DiagnosticsEngine::Warning && !drops_code) return;
    complaints.push_back(
        {diagnostic.getLocation(), message.str().str(), level == DiagnosticsEngine::Fatal});
  }

  std::vector<Complaint> complaints;
};

class PragmaCollector : public PPCallbacks {
 public:
  PragmaCollector(const Preprocessor& preprocessor, ir::Model model,
                  std::vector<SourceLocation>& found, std::vector<SourceLocation>& left_out)
      : preprocessor_(preprocessor),
        sources_(preprocessor.getSourceManager()),
        sentinel_(model == ir::Model::kOpenAcc ? "acc " : "omp "),
        pattern_(fmt::format(
            R"re(^(#[[:blank:]]*pragma|_Pragma[[:blank:]]*\([[:blank:]]*")[[:blank:]]*{}[[:blank:]\])re",
            model == ir::Model::kOpenAcc ? "acc" : "omp")),
        found_(found),
        left_out_(left_out) {}

  void PragmaDirective(SourceLocation location, PragmaIntroducerKind introducer) override {
    constexpr std::size_t kLongestOpening = 48;
    if (sources_.isInSystemHeader(sources_.getExpansionLoc(location))) return;
    const auto [file, offset] = sources_.getDecomposedSpellingLoc(location);
    // A macro may build the text of a _Pragma, so that is read from where Clang has put it.
    const auto* lexer = static_cast<const Lexer*>(preprocessor_.getCurrentLexer());
    const bool is_ours =
        introducer == PIK__Pragma && lexer
            ? StringRef(lexer->getBufferLocation()).ltrim().starts_with(sentinel_)
            : pattern_.match(sources_.getBufferData(file).substr(offset, kLongestOpening));
    if (is_ours) found_.push_back(location);
  }

  void SourceRangeSkipped(SourceRange range, SourceLocation /*endif*/) override {
    if (sources_.isInSystemHeader(range.getBegin())) return;
    const StringRef text = Lexer::getSourceText(CharSourceRange::getCharRange(range), sources_,
                                                preprocessor_.getLangOpts());
    for (const StringRef line : llvm::split(text, '\n')) {
      const StringRef start = line.ltrim();
      if (start.starts_with("#") && pattern_.match(start))
        left_out_.push_back(range.getBegin().getLocWithOffset(start.data() - text.data()));
    }
  }

 private:
  const Preprocessor& preprocessor_;
  const SourceManager& sources_;
  StringRef sentinel_;
  llvm::Regex pattern_;
  std::vector<SourceLocation>& found_;
  std::vector<SourceLocation>& left_out_;
};

class LoweringAction : public ASTFrontendAction {
 public:
  LoweringAction(ir::Unit& unit, ComplaintCollector& collector)
      : unit_(unit), collector_(collector) {}

 protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler,
                                                 StringRef /*file*/) override {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<PragmaCollector>(
        compiler.getPreprocessor(), unit_.model, pragmas_, left_out_));
    return std::make_unique<ASTConsumer>();
  }

  void EndSourceFileAction() override {
    CompilerInstance& compiler = getCompilerInstance();
    SourceText source(compiler.getSourceManager(), compiler.getLangOpts(), unit_.files);
    for (const SourceLocation location : pragmas_)
      unit_.coverage.push_back({source.pragma_span(location)});
    std::vector<ir::Problem> errors;
    for (const Complaint& complaint : std::exchange(collector_.complaints, {})) {
      errors.push_back(
          {source.span(SourceRange(complaint.location)), complaint.message, complaint.is_fatal});
      errors.back().span.end = errors.back().span.begin;
    }
    for (const SourceLocation location : pragmas_) {
      const ir::Span span = source.pragma_span(location);
      const StringRef text(compiler.getSourceManager().getCharacterData(location),
                           span.in_macro ? 0 : span.end - span.begin);
      const bool is_open = text.contains("device") || text.contains("condition");
      if (text.contains("metadirective") && is_open && text.contains("map")) {
        errors.push_back({span, "the device or a condition decides what this metadirective maps"});
      }
    }
    if (!compiler.hasASTContext() || costs_file(compiler.getASTContext(), source, errors)) {
      for (ir::Coverage& directive : unit_.coverage)
        directive.skipped_because = "its file does not parse";
    } else {
      UnitBuilder builder(compiler.getASTContext(), source, unit_, errors);
      builder.build();
      for (ir::Coverage& directive : unit_.coverage)
        account_for(directive, builder.stretches, errors);
    }
    for (const SourceLocation location : left_out_)
      unit_.coverage.push_back(
          {source.pragma_span(location), "an #if leaves it out; see -D", true});
    unit_.problems.insert(unit_.problems.begin(), errors.begin(), errors.end());
  }

 private:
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
  ComplaintCollector& collector_;
  std::vector<SourceLocation> pragmas_;
  std::vector<SourceLocation> left_out_;
};

std::vector<std::string> command_line(const project::Source& source, const Options& options) {
  std::vector<std::string> words{FERRY_CLANG_PATH, "-fsyntax-only",
                                 "-I" + options.stand_in_dir.string()};
  if (source.model == ir::Model::kOpenAcc) {
    words.insert(words.end(), {"-fopenacc"});
  } else {
    words.insert(words.end(), {"-fopenmp", "-fopenmp-version=52"});
  }
  if (source.is_cxx) words.emplace_back("-std=gnu++20");
  words.insert(words.end(), source.flags.begin(), source.flags.end());
  // Accept what GCC accepts, and spend no time on warnings.
  words.insert(words.end(),
               {"-Wno-everything", "-Wextra-tokens", "-ferror-limit=0", "-fno-spell-checking",
                "-fno-caret-diagnostics", "-x", source.is_cxx ? "c++" : "c", source.path});
  return words;
}

}  // namespace

ir::Unit parse_with_clang(const project::Source& source, const Options& options) {
  ir::Unit unit{.id = ir::id_of(source.path), .model = source.model};
  unit.files.emplace(unit.id, source.path);
  if (!source.directory.empty() && llvm::sys::fs::set_current_path(source.directory)) {
    unit.problems.push_back(
        {{unit.id}, "its build folder '" + source.directory + "' is not there", true});
    return unit;
  }

  const std::vector<std::string> words = command_line(source, options);
  llvm::SmallVector<const char*> arguments;
  for (const std::string& word : words) arguments.push_back(word.c_str());
  ComplaintCollector collector;
  DiagnosticOptions diagnostic_options;
  const auto files = llvm::vfs::getRealFileSystem();
  CreateInvocationOptions how;
  how.Diags = CompilerInstance::createDiagnostics(*files, diagnostic_options, &collector, false);
  std::shared_ptr<CompilerInvocation> invocation = createInvocation(arguments, how);

  if (invocation && collector.complaints.empty()) {
    for (const auto& [path, text] : options.edited_files) {
      invocation->getPreprocessorOpts().addRemappedFile(
          path, llvm::MemoryBuffer::getMemBuffer(text, path).release());
    }
    CompilerInstance compiler(std::move(invocation));
    compiler.createVirtualFileSystem(files);
    compiler.createDiagnostics(&collector, false);
    LoweringAction action(unit, collector);
    compiler.ExecuteAction(action);
  }
  for (const Complaint& complaint : collector.complaints)
    unit.problems.push_back({{}, complaint.message, true});
  for (ir::Problem& problem : unit.problems) {
    if (!problem.span) problem.span.file = unit.id;
  }
  return unit;
}

}  // namespace ferry::frontend
