#include "checker/project/recipes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <set>

#include "checker/project/project.h"

namespace ferry::project {
namespace {

namespace fs = std::filesystem;
using llvm::Regex;
using llvm::StringRef;

struct Line {
  std::string variable;  // that it sets; empty for a command
  bool appends = false;
  bool is_conditional = false;
  Flags words;  // `$X` stands for a variable
};

// Without comments, and with continued lines joined.
std::vector<std::string> logical_lines(const fs::path& file, bool is_cmake) {
  const std::string whole = read_source(file);
  std::vector<std::string> lines;
  bool is_continued = false;
  std::ptrdiff_t open_brackets = 0;
  for (StringRef text : llvm::split(whole, '\n')) {
    text = text.split('#').first.trim();
    if (!is_continued) lines.emplace_back();
    open_brackets += std::ranges::count(text, '(') - std::ranges::count(text, ')');
    is_continued = text.consume_back("\\") || (is_cmake && open_brackets > 0);
    lines.back() += text.str() + ' ';
  }
  return lines;
}

Flags words_of(StringRef text) {
  llvm::SmallVector<StringRef> parts;
  llvm::SplitString(text, parts, " \t\"'(){};");
  Flags words;
  for (StringRef part : parts) {
    if (!part.starts_with("-") && part.contains("=-")) part = part.split('=').second;
    if (!words.empty() && words.back().ends_with('$')) {
      words.back() += part;
    } else {
      words.emplace_back(part);
    }
  }
  return words;
}

class Reader {
 public:
  explicit Reader(const fs::path& file) : is_cmake_(file.filename() == "CMakeLists.txt") {
    read(file, file.parent_path());
  }

  Recipes recipes() {
    for (const Line& line : lines_) {
      llvm::append_range(recipes_.words, line.words);
      // In CMake, whether memory is shared commonly hangs on an option.
      const bool is_optional =
          is_cmake_ && line.is_conditional && !sharing_flag(line.words).empty();
      if (line.variable.empty() && !is_optional) add_builds(line.words);
    }
    if (recipes_.builds.empty())  // as make's own rules do
      add_builds(
          {"$CC", "$CXX", "$FC", "$CPPFLAGS", "$CFLAGS", "$CXXFLAGS", "$FFLAGS", "$FCFLAGS"});
    return std::move(recipes_);
  }

 private:
  void read(const fs::path& file, const fs::path& folder) {
    static const Regex assignment(
        "^(export +|override +)?([[:alnum:]_]+)[[:blank:]]*([+:?]?)=(.*)");
    if (!files_.insert(file.lexically_normal()).second) return;
    for (const StringRef text : logical_lines(file, is_cmake_)) {
      const std::string first = text.take_while(llvm::isAlpha).lower();
      if (llvm::is_contained({"if", "ifeq", "ifneq", "ifdef", "ifndef", "case"}, first)) ++depth_;
      if (llvm::is_contained({"endif", "fi", "esac"}, first)) --depth_;
      llvm::SmallVector<StringRef, 5> groups;
      if (!is_cmake_ && assignment.match(text, &groups)) {
        lines_.push_back({groups[2].str(), groups[3] == "+", depth_ > 0, words_of(groups[4])});
      } else if (first == "include" && !is_cmake_) {
        read(folder / text.substr(first.size()).trim().str(), folder);
      } else {
        lines_.push_back({.is_conditional = depth_ > 0, .words = words_of(text)});
      }
    }
  }

  // Each variable is put in once, with the value that it has whatever the conditions.
  void expand(const Flags& words, Flags& result, std::set<std::string>& used) const {
    for (const std::string& word : words) {
      if (!word.starts_with('$')) {
        result.push_back(word);
      } else if (used.insert(word.substr(1)).second) {
        expand(value_of(word.substr(1)), result, used);
      }
    }
  }

  Flags value_of(const std::string& variable) const {
    Flags value;
    for (const Line& line : lines_) {
      if (line.variable != variable || line.is_conditional) continue;
      if (!line.appends && !llvm::is_contained(line.words, "$" + variable)) value.clear();
      llvm::append_range(value, line.words);
    }
    return value;
  }

  void add_builds(const Flags& command) {
    Flags always;
    std::set<std::string> used;
    expand(command, always, used);
    if (offloads(always)) recipes_.builds.push_back(always);
    for (const Line& line : lines_) {
      if (!line.is_conditional || line.variable.empty() || !used.contains(line.variable)) continue;
      Flags variant = always;
      std::set<std::string> also_used = used;
      expand(line.words, variant, also_used);
      if (offloads(variant)) recipes_.builds.push_back(std::move(variant));
    }
  }

  bool is_cmake_;
  int depth_ = 0;
  std::set<fs::path> files_;
  std::vector<Line> lines_;
  Recipes recipes_;
};

}  // namespace

bool is_build_file(const fs::path& file) {
  static const Regex name(R"(^((gnu)?makefile|cmakelists\.txt|(build|compile)(\.sh)?)$)",
                          Regex::IgnoreCase);
  return name.match(file.filename().native());
}

Recipes read_recipes(const fs::path& file) {
  return Reader(file).recipes();
}

}  // namespace ferry::project
