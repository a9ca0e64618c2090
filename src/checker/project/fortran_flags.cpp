#include "checker/project/fortran_flags.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include "checker/project/fortran_sources.h"

namespace ferry::project {
namespace {

using llvm::Regex;
using llvm::StringRef;

// Gives each option its value, where that is the next word.
std::vector<std::string> joined(const std::vector<std::string>& words) {
  static const Regex takes_next(
      "^-([IDU] .*|isystem .*|(N|extend[-_]source|real[-_]size|integer[-_]size) [0-9]+"
      "|f (free|fixed)|s (real|integer|default)64)$");
  std::vector<std::string> options;
  for (std::size_t index = 0; index < words.size(); ++index) {
    options.push_back(words[index]);
    if (index + 1 < words.size() && takes_next.match(words[index] + " " + words[index + 1]))
      options.back() += words[++index];
  }
  return options;
}

struct Spelling {
  Regex pattern;
  StringRef meaning;
};

}  // namespace

std::vector<std::string> fortran_flags(const std::vector<std::string>& words) {
  static const Spelling spellings[] = {
      {Regex("^-([IDU]|isystem|ffixed-line-length|stdpar|fopenmp-version=).*"), "\\0"},
      {Regex("^-f(do-concurrent-to-openmp.*|openmp-target-do-concurrent)$"), "\\0"},
      {Regex("^-(ffree(-form)?|Mfree(form)?|free|FR|qfree(=f90)?)$"), "-ffree-form"},
      {Regex("^-(ffixed(-form)?|Mfixed|fixed|FI|qfixed(=[0-9]+)?)$"), "-ffixed-form"},
      {Regex("^-(N|extend[-_]source=?|qfixed=)([0-9]+)$"), "-ffixed-line-length-\\2"},
      {Regex("^-(Mextend|extend[-_]source|132)$"), "-ffixed-line-length-132"},
      {Regex("^-(fdefault-real-8|M?r8|autodouble|real[-_]size=?64|s(real|default)64|qrealsize=8)$"),
       "-fdefault-real-8"},
      {Regex("^-(fdefault-integer-8|i8|integer[-_]size=?64|s(integer|default)64|qintsize=8)$"),
       "-fdefault-integer-8"}};
  std::vector<std::string> flags;
  for (const std::string& option : joined(words)) {
    for (const auto& [pattern, meaning] : spellings) {
      if (pattern.match(option)) flags.push_back(pattern.sub(meaning, option));
    }
  }
  return flags;
}

ir::Language fortran_form(const Source& source) {
  bool is_fixed = has_fixed_extension(source.path);
  for (const std::string& flag : source.flags) {
    if (flag == "-ffixed-form" || flag == "-ffree-form") is_fixed = flag == "-ffixed-form";
  }
  return is_fixed ? ir::Language::kFixedFortran : ir::Language::kFreeFortran;
}

std::optional<ir::Model> concurrent_offload(const Source& source) {
  for (const std::string& flag : source.flags) {
    if (flag == "-stdpar" || flag.starts_with("-stdpar=gpu")) return ir::Model::kOpenAcc;
    if (flag == "-fdo-concurrent-to-openmp=device" || flag == "-fopenmp-target-do-concurrent")
      return ir::Model::kOpenMp;
  }
  return std::nullopt;
}

}  // namespace ferry::project
