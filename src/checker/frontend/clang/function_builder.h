// Lowers the body of one function. Its methods are spread over the files named below.
//
// An expression that designates an object, or whose value is a struct or array, lowers to the
// object's address. Structs are passed and returned by address too.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "checker/frontend/clang/unit_builder.h"
#include "checker/frontend/models/directive_stack.h"

namespace ferry::frontend {

struct OpenDirective : OpenDirectiveBase {
  llvm::DenseMap<const clang::Decl*, ir::Node> bindings;  // addresses; null stands for `this`
  llvm::DenseSet<const clang::Decl*> mapped;              // variables that its clauses map
  llvm::DenseSet<const clang::Decl*> trusted;             // pointers said to be device addresses
  std::function<Implicit(const clang::ValueDecl*, clang::QualType)> implicit;  // of a kernel
  std::vector<std::pair<std::size_t, clang::QualType>> implicit_types;  // by index of the item
};

// The variable at the start of a clause's entry, such as `s` in s.a[0:n].
const clang::ValueDecl* root_declaration(const clang::Expr* entry);
std::string written_name(const clang::NamedDecl* declaration);
ir::Scalar scalar_of(clang::QualType type);
bool is_aggregate(clang::QualType type);

class FunctionBuilder : public DirectiveStack<OpenDirective> {
 public:
  FunctionBuilder(UnitBuilder& unit, ir::Function& function)
      : DirectiveStack(function), unit(unit), context(unit.context), source(unit.source) {}

  // variables.cpp
  void build(const clang::FunctionDecl* definition);
  ir::Node build_initializer(const clang::VarDecl* global);
  ir::Node address_of(const clang::ValueDecl* declaration);  // of null: the value of `this`
  std::int64_t add_variable(ir::Variable variable);
  ir::Node temporary(clang::QualType type, std::vector<ir::Node>& code);
  ir::Node remember(ir::Node value, ir::Scalar scalar, std::vector<ir::Node>& code);

  // statements.cpp
  ir::Node statement(const clang::Stmt* code, bool in_block = false);

  // expressions.cpp
  ir::Node expression(const clang::Expr* code);
  ir::Node size_of(clang::QualType type);
  ir::Node load(ir::Node address, clang::QualType type, const clang::Stmt* where);
  ir::Node store(ir::Node address, ir::Node value, clang::QualType type, const ir::Span& span);
  ir::Node each_pass(ir::Node count, const std::function<ir::Node(ir::Node index)>& body);

  // objects.cpp
  ir::Node initialize(ir::Node address, clang::QualType type, const clang::Expr* initializer);
  ir::Node destroy(ir::Node address, clang::QualType type, const ir::Span& span);
  ir::Node argument(const clang::Expr* code);

  // calls.cpp
  ir::Node call(const clang::FunctionDecl* callee, std::vector<ir::Node> arguments,
                const ir::Span& span);
  ir::Node call_virtual(const clang::CXXMethodDecl* method, ir::Node self,
                        std::vector<ir::Node> arguments, const ir::Span& span);

  UnitBuilder& unit;
  clang::ASTContext& context;
  SourceText& source;

 private:
  struct Breakable {
    std::int64_t break_label = 0;
    std::int64_t continue_label = 0;  // 0 in a switch
    bool is_continued = false;
    bool leaves_early = false;
  };
  struct Block {
    ir::Span span;
    std::vector<ir::Node> cleanups;
    bool is_expression = false;
  };

  // variables.cpp
  void bind_parameters(const clang::FunctionDecl* definition);
  void bind_captures(const clang::CXXRecordDecl* closure);
  void bind(const clang::Decl* declaration, ir::Node address);
  ir::Node address_of(const clang::ValueDecl* declaration, std::size_t depth);
  ir::Node capture(const clang::ValueDecl* declaration, ir::Node address, OpenDirective& kernel);
  ir::Node initialize_once(const clang::VarDecl* variable);
  ir::Node declare(const clang::VarDecl* variable);
  ir::Node scoped(const ir::Span& span, bool is_expression, llvm::function_ref<ir::Node()> body);
  std::optional<ir::Node> privatized_member(const clang::MemberExpr* member);

  // statements.cpp
  ir::Node bare_statement(const clang::Stmt* code);
  ir::Node statements(llvm::ArrayRef<const clang::Stmt*> list);
  ir::Node block(const clang::CompoundStmt* code, std::vector<ir::Node> opening = {});
  ir::Node repeat_from(const clang::LabelDecl* top, llvm::ArrayRef<const clang::Stmt*> rest);
  ir::Node declarations(const clang::DeclStmt* code);
  ir::Node branch(const clang::IfStmt* code);
  ir::Node loop(const clang::Stmt* code);
  ir::Node loop(const clang::Expr* condition, const clang::Stmt* prologue, const clang::Stmt* body,
                const clang::Expr* step, bool body_first);
  ir::Node dispatch(const clang::SwitchStmt* code);
  ir::Node leave(const clang::Stmt* code);
  ir::Node give_result(const clang::ReturnStmt* code);
  std::int64_t label(const void* owner);

  // unread.cpp
  ir::Node skipped_statement(const clang::NullStmt* code);
  std::vector<const clang::NamedDecl*> declarations_named(llvm::StringRef name);

  // expressions.cpp
  ir::Node bare_expression(const clang::Expr* code);
  ir::Node other_expression(const clang::Expr* code);
  std::optional<ir::Node> as_constant(const clang::Expr* code);
  ir::Node reference(const clang::DeclRefExpr* code);
  ir::Node member(const clang::MemberExpr* code);
  ir::Node subscript(const clang::ArraySubscriptExpr* code);
  ir::Node conversion(const clang::CastExpr* code);
  ir::Node read(const clang::CastExpr* code);
  ir::Node unary(const clang::UnaryOperator* code);
  ir::Node binary(const clang::BinaryOperator* code);
  ir::Node assignment(const clang::BinaryOperator* code);
  ir::Node arithmetic(clang::BinaryOperatorKind op, ir::Node left, clang::QualType left_type,
                      const clang::Expr* right);
  ir::Node discard_value(const clang::Expr* code);

  // objects.cpp
  ir::Node materialize(const clang::Expr* code, bool outlives_expression);
  ir::Node initialize_aggregate(ir::Node address, clang::QualType type,
                                const clang::Expr* initializer);
  ir::Node initialize_list(const ir::Node& address, clang::QualType type,
                           llvm::ArrayRef<clang::Expr*> values, const clang::Expr* whole);
  ir::Node initialize_closure(const ir::Node& address, const clang::LambdaExpr* lambda);
  ir::Node construct(ir::Node address, const clang::CXXConstructExpr* code);
  ir::Node construct_parts(const clang::CXXConstructorDecl* constructor);
  ir::Node destroy_parts(const clang::CXXDestructorDecl* destructor);
  ir::Node allocate(const clang::CXXNewExpr* code);
  ir::Node deallocate(const clang::CXXDeleteExpr* code);
  std::int64_t base_offset(const clang::CXXRecordDecl* derived,
                           const clang::CXXBaseSpecifier& base) const;

  // calls.cpp
  ir::Node call_expression(const clang::CallExpr* code, ir::Node result);

  const clang::FunctionDecl* definition_ = nullptr;
  llvm::DenseMap<const clang::Decl*, ir::Node> bindings_;
  llvm::DenseSet<const clang::Decl*> captures_;
  const clang::Expr* discarded_ = nullptr;  // the expression whose value nothing uses
  const ir::Node* being_initialized_ = nullptr;
  const ir::Node* default_initialized_ = nullptr;  // what `this` means in a member's initializer
  ir::Node result_;                                // where a returned struct goes
  std::deque<Block> blocks_;
  std::vector<Breakable> breakables_;
  llvm::DenseMap<const void*, std::int64_t> labels_;
  std::vector<const clang::LabelDecl*> labels_ahead_;
  std::int64_t last_label_ = ir::kReturnLabel;
  unsigned depth_ = 0;
};

inline constexpr unsigned kDeepestNesting = 1000;

}  // namespace ferry::frontend
