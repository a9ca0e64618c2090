#include "checker/report/scanning.h"

#include <llvm/ADT/StringExtras.h>

namespace ferry::report {

Conditional conditional_of(llvm::StringRef line) {
  line = line.ltrim();
  if (!line.consume_front("#")) return Conditional::kNone;
  line = line.ltrim();
  if (line.starts_with("if")) return Conditional::kIf;
  if (line.starts_with("el")) return Conditional::kElse;
  return line.starts_with("endif") ? Conditional::kEnd : Conditional::kNone;
}

int nesting_of(llvm::StringRef line) {
  const Conditional part = conditional_of(line);
  if (part == Conditional::kIf) return 1;
  return part == Conditional::kEnd ? -1 : 0;
}

std::set<std::pair<llvm::StringRef, char>> words_of(llvm::StringRef text) {
  const auto is_in_word = [](char letter) {
    return llvm::isAlnum(letter) || letter == '_' || letter == '.';
  };
  std::set<std::pair<llvm::StringRef, char>> words;
  for (text = text.drop_until(is_in_word); !text.empty(); text = text.drop_until(is_in_word)) {
    const llvm::StringRef word = text.take_while(is_in_word);
    text = text.drop_front(word.size());
    words.emplace(word, text.ltrim().empty() ? ' ' : text.ltrim().front());
  }
  return words;
}

}  // namespace ferry::report
