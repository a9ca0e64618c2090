// The algorithms of the C++ library, on ranges whose elements hold no pointers. Each is lowered as its
// reads and writes of the ranges, and a loop of calls to each function of the program's that it uses:
// a lambda, a function object, or an operator of the elements.
#include <llvm/ADT/SetVector.h>

#include "checker/frontend/clang/holder_types.h"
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
        "stable_partition", "stable_sort", "unique", "nth_element", "partial_sort", "rotate"}},
      {Effect::kCopies,
       {"adjacent_difference", "copy", "copy_n", "exclusive_scan", "inclusive_scan", "partial_sum",
        "transform"}}};
  for (const auto& [effect, names] : table) {
    if (llvm::is_contained(names, name)) return effect;
  }
  return std::nullopt;
}

QualType element_at(const Expr* position) {
  const Holder iterator = holder_of(position->getType());
  return iterator ? iterator.element : position->getType()->getPointeeType();
}

// A function object may hold pointers, which only the program's own code uses.
bool is_followed(const Expr* argument, const UnitBuilder& unit) {
  if (is_position(argument)) return is_flat(element_at(argument));
  const CXXRecordDecl* record = argument->getType()->getAsCXXRecordDecl();
  return is_flat(argument->getType()) || (record && record->isTriviallyCopyable() &&
                                          !unit.source.is_in_library(record->getLocation()));
}

// The program's functions that the library's source for an algorithm comes to call.
std::vector<const FunctionDecl*> callbacks_of(const FunctionDecl* algorithm, UnitBuilder& unit) {
  llvm::SetVector<const FunctionDecl*> called(llvm::from_range, std::array{algorithm});
  std::vector<const FunctionDecl*> found;
  for (std::size_t index = 0; index < called.size(); ++index) {
    const FunctionDecl* function = called[index];
    if (!unit.is_library(function)) {
      if (!function->isTrivial()) found.push_back(function);
      continue;
    }
    for (std::vector<const Stmt*> waiting{function->getBody()}; !waiting.empty();) {
      const Stmt* code = waiting.back();
      waiting.pop_back();
      if (!code) continue;
      if (const auto* call = dyn_cast<CallExpr>(code); call && call->getDirectCallee())
        called.insert(call->getDirectCallee());
      llvm::append_range(waiting, code->children());
    }
  }
  return found;
}

class AlgorithmCode {
 public:
  AlgorithmCode(FunctionBuilder& builder, const Call& call)
      : builder_(builder), call_(call), span_(builder.source.span(call.code)) {}

  Node lower(Effect effect) {
    const bool is_counted = llvm::StringRef(call_.name).ends_with("_n");
    const bool has_middle =
        llvm::is_contained({"nth_element", "partial_sort", "rotate"}, call_.name);
    const std::size_t end = has_middle ? 2 : 1;
    const Range first = range_at(call_.arguments[0]);
    bytes_ = builder_.remember(
        is_counted ? ir::multiply(builder_.expression(call_.arguments[1]), first.element_size)
                   : ir::subtract(position(builder_, call_.arguments[end]), first.start),
        Scalar::kInteger, code_);
    std::vector<Range> ranges{first};
    for (const Expr* argument : llvm::drop_begin(call_.arguments, end + 1)) {
      if (!is_position(argument)) {
        take(argument);
      } else if (ranges.size() == 1 || effect == Effect::kCopies) {
        ranges.push_back(range_at(argument));
      }
    }
    const bool only_writes_last = effect == Effect::kFills || effect == Effect::kCopies;
    const llvm::ArrayRef<Range> read = llvm::ArrayRef(ranges).drop_back(only_writes_last ? 1 : 0);
    for (const Range& range : read) touch(Op::kRead, range, first);
    for (const FunctionDecl* callback : callbacks_of(call_.callee, builder_.unit))
      call_back(callback, read);
    if (only_writes_last || effect == Effect::kRewrites) touch(Op::kWrite, ranges.back(), first);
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

  // A function object is kept for the calls, and any other value is just read.
  void take(const Expr* argument) {
    const QualType type = argument->getType();
    if (!type->isRecordType() || is_complex(type))
      return code_.push_back(library_argument(builder_, argument, call_.callee));
    const Node address = builder_.remember(builder_.expression(argument), Scalar::kAddress, code_);
    code_.push_back(ir::make(Op::kRead, address, builder_.size_of(type)).at(span_));
    objects_.push_back({address, type});
  }

  void call_back(const FunctionDecl* function, llvm::ArrayRef<Range> ranges) {
    std::vector<Node> values;
    if (is_aggregate(function->getReturnType()))
      values.push_back(builder_.temporary(function->getReturnType(), code_));
    if (const auto* method = dyn_cast<CXXMethodDecl>(function); method && method->isInstance())
      values.push_back(some_object(method->getFunctionObjectParameterType(), ranges));
    for (const ParmVarDecl* parameter : function->parameters()) {
      const QualType type = parameter->getType();
      values.push_back(type->isReferenceType() ? some_object(type.getNonReferenceType(), ranges)
                       : is_aggregate(type)    ? some_object(type, {})
                                               : ir::unknown(scalar_of(type)));
    }
    code_.push_back(builder_.each_pass(
        ir::unknown(), [&](const Node&) { return builder_.call(function, values, span_); }));
  }

  bool is_a(QualType own, QualType wanted) const {
    const CXXRecordDecl* record = own->getAsCXXRecordDecl();
    const CXXRecordDecl* base = wanted->getAsCXXRecordDecl();
    return builder_.context.hasSameUnqualifiedType(own, wanted) ||
           (record && base && record->isDerivedFrom(base));
  }

  // Any element or argument of the type, or else a value of the library's own.
  Node some_object(QualType type, llvm::ArrayRef<Range> ranges) {
    Node any;
    const auto add = [&](Node address) {
      any = any ? ir::make(Op::kIf, ir::unknown(), std::move(address), any) : std::move(address);
    };
    for (const Range& range : ranges) {
      if (is_a(range.element, type))
        add(ir::add(range.start, ir::multiply(ir::unknown(), range.element_size)));
    }
    for (const Range& object : objects_) {
      if (is_a(object.element, type)) add(object.start);
    }
    if (any) return any;
    const Node own = builder_.temporary(type, code_);
    code_.push_back(ir::make(Op::kWrite, own, builder_.size_of(type)));
    return own;
  }

  Node finish(const Node& last_range) {
    const QualType type = call_.code->getType();
    Node value =
        is_position(call_.code) ? ir::add(last_range, ir::unknown()) : ir::unknown(scalar_of(type));
    if (call_.result)
      value = is_position(call_.code) ? ir::store(call_.result, std::move(value), Scalar::kAddress)
                                      : ir::make(Op::kWrite, call_.result, builder_.size_of(type));
    code_.push_back(std::move(value));
    return ir::sequence(std::move(code_));
  }

  FunctionBuilder& builder_;
  const Call& call_;
  ir::Span span_;
  std::vector<Node> code_;
  std::vector<Range> objects_;  // the arguments that are structs
  Node bytes_;                  // of the first range
};

}  // namespace

// One that returns a position hands its range on.
bool is_algorithm(const FunctionDecl* function) {
  const std::optional<Effect> effect = effect_of(function->getNameAsString());
  return function->getDeclContext()->getEnclosingNamespaceContext()->isStdNamespace() &&
         !isa<CXXMethodDecl>(function) && effect && effect != Effect::kSearches &&
         (effect != Effect::kRewrites || function->getReturnType()->isVoidType());
}

std::optional<Node> lower_algorithm(FunctionBuilder& builder, const Call& call) {
  const std::optional<Effect> effect = effect_of(call.name);
  const std::size_t positions = llvm::count_if(call.arguments, is_position);
  const std::size_t needed =
      (llvm::StringRef(call.name).ends_with("_n") ? 1 : 2) + (effect == Effect::kCopies ? 1 : 0);
  const auto follows = [&](const Expr* argument) { return is_followed(argument, builder.unit); };
  if (!effect || positions < needed || !is_position(call.arguments[0]) ||
      !llvm::all_of(call.arguments, follows))
    return std::nullopt;
  return AlgorithmCode(builder, call).lower(*effect);
}

}  // namespace ferry::frontend
