// Drives Flang, and traces its normalised text back to the bytes of the user's files.
#include "checker/frontend/flang/parser/parser.h"
#include "checker/frontend/llvm_files.h"

#include <flang/Parser/parsing.h>
#include <flang/Semantics/semantics.h>
#include <flang/Support/LangOptions.h>
#include <flang/Support/OpenMP-features.h>
#include <flang/Support/default-kinds.h>
#include <llvm/ADT/StringExtras.h>

#include "checker/frontend/flang/parser/translator.h"
#include "checker/ir/identifiers.h"

namespace ferry::frontend::fortran {
namespace {

using Fortran::common::LanguageFeature;

constexpr llvm::StringLiteral kByteOrderMark = "\xEF\xBB\xBF";

parser::Options options_for(const ParserSettings& settings) {
  parser::Options options;
  options.isFixedForm = settings.is_fixed_form;
  options.fixedFormColumns = settings.fixed_columns;
  options.features.Enable(LanguageFeature::OpenACC, settings.reads_openacc);
  options.features.Enable(LanguageFeature::OpenMP, settings.openmp_version > 0);
  options.features.Enable(LanguageFeature::ImplicitNoneTypeNever, settings.ignores_implicit_none);
  options.features.Enable(LanguageFeature::XOROperator);
  options.features.DisableAllWarnings();
  options.searchDirectories = settings.include_dirs;
  options.intrinsicModuleDirectories = {llvm_file("include/flang", FERRY_FLANG_MODULE_DIR)};
  options.predefinitions.emplace_back("__flang__", "1");
  if (settings.reads_openacc) options.predefinitions.emplace_back("_OPENACC", "202211");
  if (settings.openmp_version > 0)
    Fortran::common::setOpenMPMacro(settings.openmp_version, options.predefinitions);
  llvm::append_range(options.predefinitions, settings.macros);
  return options;
}

void take_errors(parser::Messages& messages, Translator& translator, ParsedFile& result) {
  for (const parser::Message& message : messages.messages()) {
    if (message.IsFatal())
      result.errors.push_back({translator.locate(message), message.ToString()});
  }
}

// The length of a macro's name with its arguments.
std::size_t call_length(llvm::StringRef text) {
  const std::size_t name = text.take_while(ir::is_in_name).size();
  int depth = 0;
  for (std::size_t at = name; at < text.size() && (depth > 0 || text[at] == '('); ++at) {
    depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
    if (depth == 0) return at + 1;
  }
  return name;
}

}  // namespace

const Translator::File& Translator::file(const parser::SourceFile& source) {
  const File*& known = files_[&source];
  if (known) return *known;
  const auto [entry, is_new] = files_by_path_.try_emplace(source.path());
  File& file = entry->second;
  known = &file;
  if (!is_new) return file;
  file.index = result_.files.size();
  result_.files.push_back(source.path());
  if (const auto buffer = llvm::MemoryBuffer::getFile(source.path()))
    file.text = (*buffer)->getBuffer();
  file.line_starts.push_back(
      llvm::StringRef(file.text).starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  for (std::size_t at = 0; at < file.text.size(); ++at) {
    if (file.text[at] == '\n') file.line_starts.push_back(at + 1);
  }
  return file;
}

Stretch Translator::locate(const parser::Provenance& character) {
  const parser::AllSources& all = sources_.allSources();
  std::size_t offset = 0;
  const parser::SourceFile* source =
      all.IsValid(character) ? all.GetSourceFile(character, &offset) : nullptr;
  if (!source || offset >= source->bytes() || llvm::StringRef(source->path()).ends_with(".mod"))
    return {};
  const parser::SourcePosition position = source->GetSourcePosition(offset);
  const File& original = file(*source);
  const std::size_t line =
      std::min<std::size_t>(position.trueLineNumber, original.line_starts.size());
  const std::uint32_t begin = original.line_starts[line - 1] + position.column - 1;
  const bool in_macro = all.GetReplacedProvenance(character) != character;
  const std::uint32_t length =
      in_macro ? call_length(llvm::StringRef(original.text).substr(begin)) : 1;
  return {original.index, begin, begin + length, in_macro};
}

Stretch Translator::locate(std::string_view cooked) {
  const llvm::StringRef text = llvm::StringRef(cooked).trim();
  if (text.empty()) return {};
  const auto character = [&](const char* at) {
    const auto range = sources_.GetProvenanceRange(parser::CharBlock(at, 1));
    return range ? locate(range->start()) : Stretch{};
  };
  Stretch first = character(text.begin());
  const Stretch last = character(text.end() - 1);
  if (last.file == first.file) first.end = std::max(first.end, last.end);
  return first;
}

Stretch Translator::locate(const parser::Message& message) {
  const auto range = message.GetProvenanceRange(sources_);
  return range ? locate(range->start()) : Stretch{};
}

// A header that only defines macros leaves nothing in the tree, and has still been read.
void Translator::note_files(std::string_view cooked) {
  if (cooked.empty()) return;
  const parser::AllSources& all = sources_.allSources();
  for (std::size_t at = 1; all.IsValid(parser::Provenance(at));) {
    std::size_t offset = 0;
    const bool is_macro = all.GetReplacedProvenance(at) != parser::Provenance(at);
    const parser::SourceFile* source = is_macro ? nullptr : all.GetSourceFile(at, &offset);
    if (source) file(*source);
    at += source && offset < source->bytes() ? source->bytes() - offset : 1;
  }
}

std::unique_ptr<ParsedFile> run_flang(const std::string& path, const ParserSettings& settings) {
  auto result = std::make_unique<ParsedFile>();
  parser::AllSources sources;
  parser::AllCookedSources cooked(sources);
  Translator translator(cooked, *result);
  const parser::Options options = options_for(settings);
  parser::Parsing parsing(cooked);
  if (parsing.Prescan(path, options)) {
    const parser::CharBlock text = parsing.cooked().AsCharBlock();
    translator.note_files({text.begin(), text.size()});
  }
  if (!parsing.messages().AnyFatalError()) parsing.Parse(llvm::nulls());
  take_errors(parsing.messages(), translator, *result);
  if (result->errors.empty() && (!parsing.parseTree() || !parsing.consumedWholeFile())) {
    const char* stop = parsing.finalRestingPlace();
    result->errors.push_back(
        {stop ? translator.locate({stop, 1}) : Stretch{}, "Flang cannot parse this"});
  }
  if (!result->errors.empty()) {
    if (parsing.parseTree() && parsing.consumedWholeFile())
      result->program = translator.copy(*parsing.parseTree(), nullptr);
    return result;
  }

  Fortran::common::IntrinsicTypeDefaultKinds kinds;
  kinds.set_defaultIntegerKind(settings.default_integer_size)
      .set_defaultLogicalKind(settings.default_integer_size)
      .set_defaultRealKind(settings.default_real_size);
  Fortran::common::LangOptions language;
  if (settings.openmp_version > 0) language.OpenMPVersion = settings.openmp_version;
  Fortran::common::LanguageFeatureControl features = options.features;
  features.Enable(LanguageFeature::OpenACC, settings.reads_openacc && settings.checks_openacc);
  semantics::SemanticsContext context(kinds, features, language, cooked);
  context.set_searchDirectories(settings.module_dirs)
      .set_intrinsicModuleDirectories(options.intrinsicModuleDirectories)
      .set_moduleDirectory(settings.output_dir);
  semantics::Semantics(context, *parsing.parseTree()).Perform();
  take_errors(context.messages(), translator, *result);
  result->program = translator.copy(*parsing.parseTree(), &context.globalScope());
  return result;
}

}  // namespace ferry::frontend::fortran
