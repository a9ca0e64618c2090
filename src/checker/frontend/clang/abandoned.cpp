// The forms are those of OpenACC's technical reports on deep copy, and of the one compiler that
// tried them:
//   shape[<name>] [(member[lower:length]..., ...)] [include(...)] [exclude(...)] [init_needed(...)]
//   policy[<name>] [copyin(member, ...)] [copyout(...)] [create(...)] [default(word)] ...
// The name may also be in round brackets.
#include "checker/frontend/clang/abandoned.h"

#include <fmt/format.h>

#include "checker/frontend/clang/file_view.h"
#include "checker/frontend/clang/records.h"

namespace ferry::frontend {
namespace {

using namespace clang;
using Word = AbandonedPragma::Word;
using Words = llvm::ArrayRef<Word>;
using Entry = ir::Abandoned::Entry;

constexpr unsigned kMostTypos = 2;

class Collector : public PragmaHandler {
 public:
  explicit Collector(std::vector<AbandonedPragma>& pragmas)
      : PragmaHandler(kAbandonedSentinel), pragmas_(pragmas) {}

  void HandlePragma(Preprocessor& preprocessor, PragmaIntroducer introducer,
                    Token& token) override {
    AbandonedPragma& pragma = pragmas_.emplace_back(introducer.Loc);
    for (preprocessor.LexUnexpandedToken(token); token.isNot(tok::eod);
         preprocessor.LexUnexpandedToken(token)) {
      const bool is_name =
          token.is(tok::identifier) && !token.getIdentifierInfo()->hasMacroDefinition();
      pragma.words.push_back(
          {preprocessor.getSpelling(token), token.getLocation(), is_name, token.hasLeadingSpace()});
    }
  }

 private:
  std::vector<AbandonedPragma>& pragmas_;
};

// The place of the first `wanted` that no bracket or conditional operator holds, or else the end.
std::size_t find_outermost(Words words, StringRef wanted) {
  int depth = 0;
  int questions = 0;
  for (const auto& [index, word] : llvm::enumerate(words)) {
    if (depth == 0 && questions == 0 && word.text == wanted) return index;
    depth += llvm::is_contained({"(", "["}, word.text) - llvm::is_contained({")", "]"}, word.text);
    questions += (word.text == "?") - (word.text == ":" && questions > 0);
  }
  return words.size();
}

// Takes a bracketed group off the front, and returns what it holds.
std::optional<Words> take_group(Words& words, StringRef opening, StringRef closing) {
  if (words.empty() || words.front().text != opening) return std::nullopt;
  const Words inside = words.slice(1, find_outermost(words.drop_front(), closing));
  words = words.drop_front(std::min(words.size(), inside.size() + 2));
  return inside;
}

class Reader {
 public:
  // It fills in the last of the unit's directives.
  Reader(const RecordDecl* record, UnitBuilder& builder, SourceLocation start)
      : record_(record),
        source_(builder.source),
        directives_(builder.unit.abandoned),
        directive_(builder.unit.abandoned.back()),
        start_(start) {}

  void read(Words words) {
    std::optional<Words> name = take_group(words, "<", ">");
    if (const std::optional<Words> list = take_group(words, "(", ")")) {
      const bool is_name = !name && list->size() == 1 && !words.empty() &&
                           words.front().text != "init_needed" &&
                           !find_member(record_, list->front().text);
      if (is_name || directive_.is_policy) {
        name = list;
      } else {
        read_list("include", *list);
      }
    }
    if (name && !name->empty()) directive_.name = StringRef(name->front().text).trim('"');
    std::string by_default;
    while (!words.empty()) {
      const std::string& clause = words.consume_front().text;
      const Words list = take_group(words, "(", ")").value_or(Words());
      if (clause == "default" && !list.empty()) by_default = list.front().text;
      if (!llvm::is_contained({"default", "type", "shape", "use"}, clause)) read_list(clause, list);
    }
    if (!by_default.empty() && by_default != "none") add_the_rest(by_default);
  }

 private:
  void read_list(const std::string& clause, Words list) {
    while (!list.empty()) {
      const std::size_t comma = find_outermost(list, ",");
      if (comma > 0) read_entry(clause, list.take_front(comma));
      list = list.drop_front(std::min(list.size(), comma + 1));
    }
  }

  void read_entry(const std::string& clause, Words words) {
    const Word& name = words.consume_front();
    Entry entry{source_.span(SourceRange(name.location)), name.text, clause};
    take_group(words, "<", ">");
    std::vector<Words> subscripts;
    while (const std::optional<Words> inside = take_group(words, "[", "]"))
      subscripts.push_back(*inside);
    const ValueDecl* member = find_member(record_, name.text);
    entry.fault = fault_of(name.text, member, subscripts.size());
    if (!entry.fault.empty()) {
      member = meant_member(name.text, member, subscripts.size());
      entry.member = member ? member->getNameAsString() : "";
      if (member) entry.fault += fmt::format("; '{}' may be meant", entry.member);
    }
    entry.is_pointer = member && member->getType()->isPointerType() && words.empty();
    read_extents(subscripts, member, entry);
    if (clause != "init_needed" || !entry.fault.empty())
      directive_.entries.push_back(std::move(entry));
  }

  std::string fault_of(const std::string& name, const ValueDecl* member, std::size_t given) const {
    if (!member) return fmt::format("'{}' has no member '{}'", directive_.type_name, name);
    if (given == 0 || member->getType()->isDependentType()) return {};
    const Levels levels = levels_of(member->getType());
    if (levels.pointers + levels.arrays == 0)
      return fmt::format("this gives extents to '{}', which is not a pointer", name);
    if (!directive_.is_policy && has_shape(name))
      return fmt::format("'{}' already has a shape", name);
    if (given <= levels.pointers + levels.arrays) return {};
    return fmt::format("this gives '{}' {} levels, but its type '{}' has {}", name, given,
                       member->getType().getAsString(), levels.pointers + levels.arrays);
  }

  bool has_shape(const std::string& member) const {
    const auto shapes = [&](const ir::Abandoned& other) {
      return !other.is_policy && other.type == directive_.type && other.name == directive_.name &&
             llvm::any_of(other.entries, [&](const Entry& entry) {
               return entry.member == member && entry.is_pointer && entry.clause == "include";
             });
    };
    return llvm::any_of(directives_, shapes);
  }

  // A member with nearly that name, or else the pointer just above: such lines get copied.
  const ValueDecl* meant_member(const std::string& name, const ValueDecl* named,
                                std::size_t given) const {
    const SourceManager& sources = record_->getASTContext().getSourceManager();
    const FieldDecl* above = nullptr;
    for (const FieldDecl* field : record_->fields()) {
      if (sources.isBeforeInTranslationUnit(field->getLocation(), start_)) above = field;
      const bool is_near = field->getName().edit_distance(name) <=
                           std::min<std::size_t>(kMostTypos, name.size() / 2);
      if (!named && is_near && fault_of(field->getNameAsString(), field, given).empty())
        return field;
    }
    const bool fits = above && above != named && given > 0 &&
                      fault_of(above->getNameAsString(), above, given).empty();
    const bool is_only_too_deep = named && named->getType()->isPointerType() && !has_shape(name);
    return fits && !is_only_too_deep ? above : nullptr;
  }

  // libferry knows the extents of what malloc gave, so a shape that it cannot take is left out.
  void read_extents(const std::vector<Words>& subscripts, const ValueDecl* member, Entry& entry) {
    is_expressible_ = entry.is_pointer;
    for (const Words subscript : subscripts) {
      const std::size_t colon = find_outermost(subscript, ":");
      const bool has_colon = colon < subscript.size();
      const std::string lower = has_colon ? expression(subscript.take_front(colon), entry) : "";
      const std::string length = expression(subscript.drop_front(has_colon ? colon + 1 : 0), entry);
      is_expressible_ &= !length.empty();
      entry.extents.push_back(fmt::format("{}:{}", lower.empty() ? "0" : lower, length));
    }
    const Levels levels = is_expressible_ ? levels_of(member->getType()) : Levels{};
    if (levels.pointers != subscripts.size() || levels.arrays > 0 || levels.is_untyped)
      entry.extents.clear();
  }

  std::string expression(Words words, Entry& entry) {
    std::string text;
    for (const auto& [index, word] : llvm::enumerate(words)) {
      if (word.follows_space && index > 0) text += ' ';
      const bool is_selected =
          index > 0 && llvm::is_contained({".", "->", "::"}, words[index - 1].text);
      if (word.is_name && !is_selected) text += owner_of(words.drop_front(index), entry);
      text += word.text == "this" ? "self" : word.text;
      is_expressible_ &= word.text != "@";
    }
    return text;
  }

  // Returns what must come before the name that `words` start with.
  std::string owner_of(Words words, Entry& entry) {
    const std::string& name = words.front().text;
    const ValueDecl* member = find_member(record_, name);
    const NamedDecl* found = member ? member : find_outside(name);
    const auto* value = dyn_cast_or_null<ValueDecl>(found);
    const bool leads_on =
        words.size() > 1 && llvm::is_contained({".", "->", "[", "(", "-"}, words[1].text);
    std::string fault;
    if (!found) {
      fault = fmt::format("the extent names '{}', which is no member of '{}'", name,
                          directive_.type_name);
    } else if (value && !leads_on && !value->getType()->isDependentType() && is_expressible_ &&
               !value->getType().getNonReferenceType()->isIntegralOrEnumerationType()) {
      fault = fmt::format("the extent names '{}', which is not an integer", name);
    }
    is_expressible_ &= fault.empty() && is_usable_after_struct(found);
    if (entry.fault.empty()) entry.fault = fault;
    return member ? "self->" : "";
  }

  const NamedDecl* find_outside(StringRef name) const {
    for (const DeclContext* scope = record_; scope; scope = scope->getParent()) {
      if (scope->isTransparentContext()) continue;
      const auto found = scope->lookup(&record_->getASTContext().Idents.get(name));
      if (!found.empty()) return found.front();
    }
    return nullptr;
  }

  bool is_usable_after_struct(const NamedDecl* declaration) const {
    if (declaration->getAccess() == AS_private || declaration->getAccess() == AS_protected)
      return false;
    if (isa<FieldDecl, IndirectFieldDecl>(declaration)) return true;
    const SourceManager& sources = record_->getASTContext().getSourceManager();
    return !declaration->isCXXClassMember() &&
           sources.isBeforeInTranslationUnit(declaration->getCanonicalDecl()->getLocation(),
                                             start_);
  }

  void add_the_rest(const std::string& clause) {
    for (const FieldDecl* field : record_->fields()) {
      const std::string name = field->getNameAsString();
      if (std::ranges::find(directive_.entries, name, &Entry::member) == directive_.entries.end())
        directive_.entries.push_back(
            {directive_.span, name, clause, {}, field->getType()->isPointerType()});
    }
  }

  const RecordDecl* record_;
  SourceText& source_;
  const std::vector<ir::Abandoned>& directives_;
  ir::Abandoned& directive_;
  SourceLocation start_;
  bool is_expressible_ = false;
};

}  // namespace

void collect_abandoned(Preprocessor& preprocessor, std::vector<AbandonedPragma>& pragmas) {
  preprocessor.AddPragmaHandler(new Collector(pragmas));  // which owns it
}

void read_abandoned(const AbandonedPragma& pragma, UnitBuilder& builder) {
  ir::Abandoned& directive = builder.unit.abandoned.emplace_back(
      builder.source.pragma_span(pragma.start), pragma.words.front().text == "policy");
  const RecordDecl* record = record_around(pragma.start, builder.context.getTranslationUnitDecl());
  if (!record) return;
  builder.shaped_records.insert(record->getCanonicalDecl());
  directive.type = record->isDependentContext()
                       ? ir::id_of(record->getQualifiedNameAsString())
                       : builder.type_id(builder.context.getCanonicalTagType(record));
  const Naming naming = naming_of(record, builder.source);
  directive.type_name = naming.name;
  directive.definition = naming.definition;
  Reader(record, builder, pragma.start).read(Words(pragma.words).drop_front());
}

}  // namespace ferry::frontend
