// Copies Flang's parse tree. One template serves for nearly all its classes, and names each node
// after its class.
#include <flang/Parser/parse-tree-visitor.h>
#include <llvm/Support/TypeName.h>

#include "checker/frontend/flang/parser/translator.h"

namespace ferry::frontend::fortran {
namespace {

template <typename T, typename... Candidates>
constexpr bool kIsOneOf = (std::is_same_v<T, Candidates> || ...);

template <typename T>
constexpr bool kIsProgramUnit =
    kIsOneOf<T, parser::MainProgram, parser::Module, parser::Submodule, parser::BlockData,
             parser::FunctionSubprogram, parser::SubroutineSubprogram,
             parser::SeparateModuleSubprogram, parser::InterfaceBody::Function,
             parser::InterfaceBody::Subroutine>;

// Their parts may be missing in any combination, so a missing one leaves an "Absent" node.
template <typename T>
constexpr bool kHasGaps = kIsOneOf<T, parser::SubscriptTriplet, parser::CaseValueRange::Range>;

template <typename T>
constexpr bool kIsLeftOut = !std::is_class_v<T> || ConstraintTrait<T> ||
                            (UnionTrait<T> && !parser::HasSource<T>::value &&
                             !kIsOneOf<T, parser::InputItem, parser::OutputItem, parser::IoUnit>);

std::string_view short_name(llvm::StringRef name) {
  name.consume_front("Fortran::parser::");
  return name.split('<').first;
}

std::string_view view(parser::CharBlock text) {
  return {text.begin(), text.size()};
}

// NOLINTBEGIN(readability-identifier-naming): Flang's visitor calls Pre and Post
class Copier {
 public:
  Copier(Translator& translator, const semantics::Scope* global)
      : translator_(translator), global_(global) {}

  Tree take() { return std::move(open_.front()); }

  template <typename T>
  bool Pre(const T& node) {
    if constexpr (!kIsLeftOut<T>) {
      open(short_name(llvm::getTypeName<T>()));
      if constexpr (parser::HasSource<T>::value) set_source(node.source);
    }
    if constexpr (kHasGaps<T>) {
      std::apply([&](const auto&... parts) { (walk_optional(parts), ...); }, node.t);
      close();
    }
    return !kHasGaps<T>;
  }

  template <typename T>
  void Post(const T& node) {
    if constexpr (kIsProgramUnit<T>) {
      if (global_) translator_.describe_scope(top(), *global_, view(last_statement_));
    } else if constexpr (std::is_same_v<T, parser::Expr>) {
      translator_.describe_value(top(), node.typedExpr.get());
    } else if constexpr (std::is_same_v<T, parser::AssignmentStmt>) {
      translator_.describe_assignment(top(), node.typedAssignment.get());
    } else if constexpr (std::is_same_v<T, parser::DerivedTypeSpec>) {
      translator_.describe_type(top(), node.derivedTypeSpec);
    } else if constexpr (std::is_same_v<T, parser::CallStmt>) {
      translator_.describe_call(top(), node.typedCall.get());
    }
    if constexpr (!kIsLeftOut<T>) close();
  }

  template <typename T>
  bool Pre(const parser::Statement<T>& statement) {
    open("Statement").constant = statement.label;
    set_source(statement.source);
    last_statement_ = statement.source;
    return true;
  }

  bool Pre(const parser::Variable& variable) {
    open("Expr");
    set_source(variable.GetSource());
    return true;
  }
  void Post(const parser::Variable& variable) {
    translator_.describe_value(top(), variable.typedExpr.get());
    close();
  }

  bool Pre(const parser::Block&) { return open("Block"), true; }

  bool Pre(const parser::Name& name) {
    open("Name").symbol = translator_.symbol(name.symbol);
    set_source(name.source);
    return leaf(name.source.ToString());
  }
  bool Pre(const parser::OmpDirectiveName& name) {
    open("DirectiveName");
    set_source(name.source);
    return leaf(llvm::omp::getOpenMPDirectiveName(name.v, llvm::omp::FallbackVersion).str());
  }
  bool Pre(const llvm::acc::Directive& name) {
    open("DirectiveName");
    return leaf(llvm::acc::getOpenACCDirectiveName(name).str());
  }
  bool Pre(const std::string& text) { return open("String"), leaf(text); }
  bool Pre(const std::uint64_t& number) { return open("Number").constant = number, leaf({}); }

  bool Pre(const parser::CharBlock&) { return false; }
  bool Pre(const parser::FormatStmt&) { return false; }
  bool Pre(const parser::DataStmt&) { return false; }
  template <typename... Parts>
  bool Pre(const std::tuple<Parts...>&) {
    return true;
  }
  template <typename... Parts>
  void Post(const std::tuple<Parts...>&) {}
  template <typename... Choices>
  bool Pre(const std::variant<Choices...>&) {
    return true;
  }
  template <typename... Choices>
  void Post(const std::variant<Choices...>&) {}

 private:
  Tree& top() { return open_.back(); }

  Tree& open(std::string_view kind) {
    open_.emplace_back().kind = kind;
    return top();
  }

  // A node with no source of its own stretches over its children.
  void close() {
    Tree done = std::move(top());
    open_.pop_back();
    Stretch& outer = top().where;
    if (!outer) outer = done.where;
    if (outer.file == done.where.file) {
      if (done.where.begin < outer.begin) outer.in_macro = done.where.in_macro;
      outer.begin = std::min(outer.begin, done.where.begin);
      outer.end = std::max(outer.end, done.where.end);
    }
    top().children.push_back(std::move(done));
  }

  bool leaf(std::string text) {
    top().text = std::move(text);
    close();
    return false;
  }

  void set_source(parser::CharBlock source) {
    top().where = translator_.locate(view(source));
    const llvm::StringRef kind = top().kind;
    if (kind.ends_with("Clause") || kind.ends_with("Modifier")) top().text = source.ToString();
  }

  template <typename T>
  void walk_optional(const std::optional<T>& part) {
    if (part) return parser::Walk(*part, *this);
    open("Absent");
    close();
  }

  Translator& translator_;
  const semantics::Scope* global_;
  std::vector<Tree> open_{1};
  parser::CharBlock last_statement_;
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

Tree Translator::copy(const parser::Program& program, const semantics::Scope* global) {
  Copier copier(*this, global);
  parser::Walk(program.v, copier);
  return copier.take();
}

}  // namespace ferry::frontend::fortran
