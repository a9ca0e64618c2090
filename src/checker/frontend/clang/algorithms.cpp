// The algorithms of the C++ library, on ranges whose elements hold no pointers. Each is lowered as its
// reads and writes of the ranges, and a loop of calls to the function that it is given.
#include "checker/frontend/clang/library.h"

namespace ferry::frontend {
namespace {

using namespace clang;
using ir::Node;
using ir::Op;
using ir::Scalar;

enum class Effect : std::uint8_t {
  kReads,     // its range, and as much of a second one
  kSearches,  // reads, and returns a position
  kFills,
  kRewrites,
  kCopies,  // reads, and writes as many elements to its last position
};

std::optional<Effect> effect_of(llvm::StringRef name) {
  static const std::pair<Effect, std::vector<llvm::StringRef>> table[] = {
      {Effect::kReads,
       {"accumulate", "all_of", "any_of", "binary_search", "count", "count_if", "equal",
        "inner_product", "is_sorted", "none_of", "reduce", "transform_reduce"}},
      {Effect::kSearches,
       {"find", "find_if", "find_if_not", "lower_bound", "max_element", "min_element",
        "upper_bound"}},
      {Effect::kFills, {"fill", "fill_n", "generate", "generate_n", "iota"}},
      {Effect::kRewrites,
       {"partition", "remove", "remove_if", "replace", "replace_if", "reverse", "shuffle", "sort",
        "stable_partition", "stable_sort", "unique"}},
      {Effect::kCopies,
       {"adjacent_difference", "copy", "copy_n", "exclusive_scan", "inclusive_scan", "partial_sum",
        "transform"}}};
  for (const auto& [effect, names] : table) {
    if (llvm::is_contained(names, name)) return effect;
  }
  return std::nullopt;
}

// Null, unless it is a pointer or a vector's iterator.
QualType element_at(const Expr* argument) {
  const QualType type = argument->getType();
  if (const Holder iterator = holder_of(type); iterator.kind == Holder::Kind::kIterator)
    return iterator.element;
  return type->isPointerType() && !type->isFunctionPointerType() ? type->getPointeeType()
                                                                 : QualType();
}

// A generic lambda has one for each list of types that it is called with.
std::vector<const FunctionDecl*> operators_of(const CXXRecordDecl* closure) {
  const FunctionTemplateDecl* generic = closure->getDependentLambdaCallOperator();
  if (!generic) return {closure->getLambdaCallOperator()};
  return {generic->spec_begin(), generic->spec_end()};
}

const CXXRecordDecl* closure_of(const Expr* argument) {
  const CXXRecordDecl* record = argument->getType()->getAsCXXRecordDecl();
  return record && record->isLambda() ? record : nullptr;
}

// A position, a lambda that cannot change its elements, a value, or an object like std::greater.
bool is_followed(const Expr* argument) {
  if (const QualType element = element_at(argument); !element.isNull()) return is_flat(element);
  const auto takes_values = [](const FunctionDecl* function) {
    return llvm::all_of(function->parameters(), [](const ParmVarDecl* parameter) {
      const QualType type = parameter->getType().getNonReferenceType();
      return is_flat(type) && (!parameter->getType()->isReferenceType() || type.isConstQualified());
    });
  };
  if (const CXXRecordDecl* closure = closure_of(argument))
    return llvm::all_of(operators_of(closure), takes_values);
  const CXXRecordDecl* record = argument->getType()->getAsCXXRecordDecl();
  return is_flat(argument->getType()) &&
         (!record || record->isInStdNamespace() || record->methods().empty());
}

class AlgorithmCode {
 public:
  AlgorithmCode(FunctionBuilder& builder, const Call& call)
      : builder_(builder), call_(call), span_(builder.source.span(call.code)) {}

  Node lower(Effect effect) {
    const bool is_counted = llvm::StringRef(call_.name).ends_with("_n");
    const Range first = range_at(call_.arguments[0]);
    bytes_ = builder_.remember(
        is_counted ? ir::multiply(builder_.expression(call_.arguments[1]), first.element_size)
                   : ir::subtract(position(builder_, call_.arguments[1]), first.start),
        Scalar::kInteger, code_);
    std::vector<Range> ranges{first};
    for (const Expr* argument : llvm::drop_begin(call_.arguments, 2)) {
      if (element_at(argument).isNull()) {
        use(argument);
      } else if (ranges.size() == 1 || effect == Effect::kCopies) {
        ranges.push_back(range_at(argument));
      }
    }
    const bool writes = effect >= Effect::kFills;
    const std::size_t read = ranges.size() - (writes && effect != Effect::kRewrites ? 1 : 0);
    for (const Range& range : llvm::ArrayRef(ranges).take_front(read))
      touch(Op::kRead, range, first);
    if (writes) touch(Op::kWrite, ranges.back(), first);
    return finish(ranges.back().start);
  }

 private:
  struct Range {
    Node start;
    QualType element;
    Node element_size;
  };

  Range range_at(const Expr* argument) {
    const QualType element = element_at(argument);
    return {builder_.remember(position(builder_, argument), Scalar::kAddress, code_), element,
            builder_.size_of(element)};
  }

  void touch(Op op, const Range& range, const Range& first) {
    const bool is_alike =
        builder_.context.getTypeSize(range.element) == builder_.context.getTypeSize(first.element);
    Node bytes = is_alike ? bytes_
                          : ir::multiply(ir::make(Op::kDivide, bytes_, first.element_size),
                                         range.element_size);
    code_.push_back(ir::make(op, range.start, std::move(bytes)).at(span_));
  }

  void use(const Expr* argument) {
    const CXXRecordDecl* closure = closure_of(argument);
    if (!closure) return code_.push_back(library_argument(builder_, argument, call_.callee));
    const Node self = builder_.remember(builder_.expression(argument), Scalar::kAddress, code_);
    for (const FunctionDecl* function : operators_of(closure)) {
      std::vector<Node> values{self};
      for (const ParmVarDecl* parameter : function->parameters())
        values.push_back(some_value(parameter->getType()));
      code_.push_back(builder_.each_pass(
          ir::unknown(), [&](const Node&) { return builder_.call(function, values, span_); }));
    }
  }

  // It stands for any element, since the range has been read as a whole.
  Node some_value(QualType type) {
    if (!type->isReferenceType() && !is_aggregate(type)) return ir::unknown(scalar_of(type));
    const Node copy = builder_.temporary(type.getNonReferenceType(), code_);
    code_.push_back(ir::make(Op::kWrite, copy, builder_.size_of(type.getNonReferenceType())));
    return copy;
  }

  Node finish(const Node& last_range) {
    const QualType type = call_.code->getType();
    const bool is_position = !element_at(call_.code).isNull();
    Node value = is_position ? ir::add(last_range, ir::unknown()) : ir::unknown(scalar_of(type));
    if (call_.result)
      value = is_position ? ir::store(call_.result, std::move(value), Scalar::kAddress)
                          : ir::make(Op::kWrite, call_.result, builder_.size_of(type));
    code_.push_back(std::move(value));
    return ir::sequence(std::move(code_));
  }

  FunctionBuilder& builder_;
  const Call& call_;
  ir::Span span_;
  std::vector<Node> code_;
  Node bytes_;  // of the first range
};

}  // namespace

bool is_flat(QualType type) {
  if (const ArrayType* array = type->getAsArrayTypeUnsafe())
    return is_flat(array->getElementType());
  if (type->isArithmeticType() || type->isEnumeralType() || is_complex(type)) return true;
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  return record && record->hasDefinition() && record->isTriviallyCopyable() &&
         llvm::all_of(record->bases(),
                      [](const CXXBaseSpecifier& base) { return is_flat(base.getType()); }) &&
         llvm::all_of(record->fields(),
                      [](const FieldDecl* field) { return is_flat(field->getType()); });
}

// One that returns a position hands its range on.
bool is_algorithm(const FunctionDecl* function) {
  const std::optional<Effect> effect = effect_of(function->getNameAsString());
  return function->getDeclContext()->getEnclosingNamespaceContext()->isStdNamespace() &&
         !isa<CXXMethodDecl>(function) && effect && effect != Effect::kSearches &&
         (effect != Effect::kRewrites || function->getReturnType()->isVoidType());
}

std::optional<Node> lower_algorithm(FunctionBuilder& builder, const Call& call) {
  const std::optional<Effect> effect = effect_of(call.name);
  const std::size_t positions = llvm::count_if(
      call.arguments, [](const Expr* argument) { return !element_at(argument).isNull(); });
  const std::size_t needed =
      (llvm::StringRef(call.name).ends_with("_n") ? 1 : 2) + (effect == Effect::kCopies ? 1 : 0);
  if (!effect || positions < needed || element_at(call.arguments[0]).isNull() ||
      !llvm::all_of(call.arguments, is_followed))
    return std::nullopt;
  return AlgorithmCode(builder, call).lower(*effect);
}

}  // namespace ferry::frontend
