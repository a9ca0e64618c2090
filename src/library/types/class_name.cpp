#include "types/class_name.h"

#include <cxxabi.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>
#include <vector>

namespace ferry {
namespace {

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// Drops what the debug information leaves out: "(anonymous namespace)", or an enclosing function.
std::string_view without_local_scope(std::string_view name) {
  constexpr std::string_view kMain = "main::";  // the one function that is named with no brackets
  if (name.starts_with(kMain)) return name.substr(kMain.size());
  const size_t scope_end = name.substr(0, name.find('<')).rfind(')');
  return scope_end == name.npos ? name : name.substr(name.find("::", scope_end) + 2);
}

// The words of a name, with each built-in type's in one order, and no suffixes on numbers.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  size_t group_start = 0;
  for (size_t at = 0; at < name.size();) {
    const auto length = std::ranges::find_if_not(name.substr(at), is_word_letter) - &name[at];
    std::string word(name.substr(at, std::max<ptrdiff_t>(length, 1)));
    at += word.size();
    if (std::isdigit(static_cast<unsigned char>(word[0]))) {
      word.resize(word.find_last_not_of("ulUL") + 1);
    }
    if (word == " " || word == "int") continue;
    if (length == 0) group_start = words.size() + 1;
    words.push_back(word);
    std::sort(words.begin() + static_cast<ptrdiff_t>(group_start), words.end());
  }
  return words;
}

}  // namespace

std::string class_of_virtual_table(const char* symbol) {
  // A suffix such as ".lto_priv.0" is no part of the name.
  const std::string_view whole = symbol;
  const std::string mangled(whole.substr(0, whole.find('.')));
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  constexpr std::string_view kPrefix = "vtable for ";
  return text ? std::string(without_local_scope(text.get() + kPrefix.size())) : symbol;
}

std::string_view bare_class_name(std::string_view name) {
  size_t start = 0;
  int depth = 0;
  for (size_t i = 0; i < name.size(); ++i) {
    depth += (name[i] == '<' ? 1 : 0) - (name[i] == '>' ? 1 : 0);
    if (depth == 0 && name[i] == ':') start = i + 1;
  }
  return name.substr(start, name.find('<', start) - start);
}

bool same_class_name(std::string_view a, std::string_view b) {
  return words_of(a) == words_of(b);
}

}  // namespace ferry
