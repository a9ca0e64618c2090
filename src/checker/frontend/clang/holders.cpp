// std::vector, std::valarray, the smart pointers and vector iterators. Their real source hides one pointer under
// many layers, so each is lowered as that pointer, which for a vector is followed by its size.
#include "checker/frontend/clang/holder_types.h"
#include "checker/frontend/clang/library.h"

namespace ferry::frontend {
namespace {

using namespace clang;
using ir::Node;
using ir::Op;
using ir::Scalar;
using Kind = Holder::Kind;

const CXXStdInitializerListExpr* list_in(llvm::ArrayRef<const Expr*> arguments) {
  return arguments.empty() ? nullptr
                           : dyn_cast<CXXStdInitializerListExpr>(arguments[0]->IgnoreImplicit());
}

// Such an address needs no temporary, which would keep `i < mesh.cells.size()` from being a limit.
bool is_member_of_variable(const Node& address) {
  if (address.op == Op::kAdd)
    return address[1].op == Op::kConstant && is_member_of_variable(address[0]);
  return address.op == Op::kLocal || address.op == Op::kGlobal ||
         (address.op == Op::kLoad && address[0].op == Op::kLocal);
}

// One holder object, and the code that works on it.
class HolderCode {
 public:
  HolderCode(FunctionBuilder& builder, Node address, const Holder& holder, const ir::Span& span)
      : builder_(builder),
        holder_(holder),
        span_(span),
        self_(is_member_of_variable(address)
                  ? std::move(address)
                  : builder.remember(std::move(address), Scalar::kAddress, code_)) {}

  Node finish(Node value = {}) {
    if (code_.empty()) return value;
    if (value) code_.push_back(std::move(value));
    return ir::sequence(std::move(code_));
  }

  Node construct(llvm::ArrayRef<const Expr*> arguments) {
    if (!arguments.empty() && holder_of(arguments[0]->getType()).kind == holder_.kind) {
      take_over(builder_.expression(arguments[0]), arguments[0]->isXValue());
    } else if (holder_.is_valarray) {
      construct_valarray(arguments);
    } else if (holder_.kind == Kind::kVector) {
      construct_vector(arguments);
    } else {
      const bool has_pointer = !arguments.empty() && arguments[0]->getType()->isPointerType();
      set_data(has_pointer ? value_of(arguments[0]) : ir::constant(0));
      if (!arguments.empty() && !has_pointer && !arguments[0]->getType()->isNullPtrType())
        give_up(arguments);
    }
    return finish();
  }

  Node make_shared(llvm::ArrayRef<const Expr*> arguments) {
    const bool has_count = holder_.holds_array && !arguments.empty();
    set_data(ir::make(Op::kAllocate, bytes(has_count ? value_of(arguments[0]) : ir::constant(1)))
                 .at(span_));
    note_values(bytes(has_count ? value_of(arguments[0]) : ir::constant(1)));
    if (arguments.empty())
      code_.push_back(construct_default(builder_, data(), holder_.element, span_));
    if (!arguments.empty() && !has_count) construct_element(data(), arguments);
    return finish();
  }

  Node destroy() {
    if (holder_.kind == Kind::kUniquePointer)
      return finish(delete_object(builder_, data(), holder_.element, holder_.holds_array, span_));
    if (holder_.kind != Kind::kVector) return drop_share();
    if (holder_.element.isDestructedType()) {
      code_.push_back(builder_.each_pass(count(), [&](Node index) {
        return builder_.destroy(element(std::move(index)), holder_.element, span_);
      }));
    }
    return finish(release(data(), count()));
  }

  Node read_all() { return finish(ir::make(Op::kRead, data(), bytes(count())).at(span_)); }

  Node call(const Call& call) {
    if (std::optional<Node> value = holder_.is_valarray ? on_all_elements(call) : std::nullopt)
      return finish(std::move(*value));
    if (std::optional<Node> value = access(call)) {
      return finish(call.result ? ir::store(call.result, std::move(*value), Scalar::kAddress)
                                : std::move(*value));
    }
    if (call.name == "swap") {
      swap_with(builder_.expression(call.arguments.back()));
    } else if (holder_.kind == Kind::kIterator) {
      return step(call);
    } else if (call.name == "operator=" &&
               holder_of(call.arguments[0]->getType()).kind == holder_.kind) {
      assign(call.arguments[0]);
    } else if (holder_.kind == Kind::kVector) {
      return change_vector(call);
    } else {
      return change_pointer(call);
    }
    return finish(call.name == "operator=" ? self_ : Node{});
  }

 private:
  // It is not known whether this is the last owner.
  Node drop_share() {
    const CXXRecordDecl* record = holder_.element->getAsCXXRecordDecl();
    const CXXDestructorDecl* destructor =
        record && record->hasDefinition() ? record->getDestructor() : nullptr;
    if (destructor && destructor->isUserProvided() && !builder_.unit.is_library(destructor) &&
        !holder_.holds_array) {
      code_.push_back(ir::make(Op::kIf, ir::make(Op::kAnd, data(), ir::unknown()),
                               builder_.destroy(data(), holder_.element, span_), Node{}));
    }
    return finish(ir::make(Op::kFree, data()).with(ir::kPerhaps));
  }

  Node count_slot(Node holder) const {
    return ir::add(std::move(holder), ir::constant(kVectorCountOffset));
  }
  Node data() const { return ir::load_pointer(self_).at(span_); }
  Node count() const { return ir::load(count_slot(self_), Scalar::kInteger).at(span_); }
  Node bytes(Node elements) {
    return ir::multiply(std::move(elements), builder_.size_of(holder_.element));
  }
  Node element(Node index) { return ir::add(data(), bytes(std::move(index))); }
  void set_data(Node address) {
    code_.push_back(ir::store(self_, std::move(address), Scalar::kAddress).at(span_));
  }
  void set_count(Node number) {
    code_.push_back(ir::store(count_slot(self_), std::move(number), Scalar::kInteger).at(span_));
  }

  // A vector with the program's own allocator has no block while it is empty. The allocator's
  // state is not followed.
  Node allocate(const Node& elements) {
    if (!holder_.allocate) return ir::make(Op::kAllocate, bytes(elements)).at(span_);
    return ir::make(
        Op::kIf, is_surely_zero(elements), ir::constant(0),
        builder_.call(holder_.allocate, {ir::unknown(Scalar::kAddress), elements}, span_));
  }

  Node release(const Node& block, const Node& elements) {
    if (!holder_.deallocate) return ir::make(Op::kFree, block).at(span_);
    return ir::make(
        Op::kIf, is_surely_zero(elements), Node{},
        builder_.call(holder_.deallocate, {ir::unknown(Scalar::kAddress), block, elements}, span_));
  }

  static Node is_surely_zero(Node number) {
    return ir::make(Op::kSurely, ir::make(Op::kNot, std::move(number)));
  }

  Node value_of(const Expr* argument) {
    Node lowered = builder_.expression(argument);
    return argument->isGLValue() ? builder_.load(std::move(lowered), argument->getType(), argument)
                                 : lowered;
  }

  void give_up(llvm::ArrayRef<const Expr*> arguments) {
    for (const Expr* argument : arguments)
      code_.push_back(ir::make(Op::kEscape, builder_.expression(argument)));
    code_.push_back(ir::make(Op::kEscape, self_));
  }

  std::optional<Node> access(const Call& call) {
    const llvm::StringRef name = call.name;
    const auto is = [&](std::initializer_list<llvm::StringRef> names) {
      return llvm::is_contained(names, name);
    };
    if (is({"data", "get", "begin", "cbegin", "front", "operator*", "operator->"})) return data();
    if (is({"operator[]", "at", "operator+"})) return element(value_of(call.arguments.back()));
    if (is({"operator-"})) return ir::subtract(data(), bytes(value_of(call.arguments.back())));
    if (is({"end", "cend"})) return element(count());
    if (is({"back"})) return element(ir::subtract(count(), ir::constant(1)));
    if (is({"size"})) return count();
    if (is({"empty"})) return ir::make(Op::kEqual, count(), ir::constant(0));
    if (is({"operator bool"})) return ir::make(Op::kNot, ir::make(Op::kNot, data()));
    if (is({"capacity", "max_size", "use_count"})) return ir::unknown();
    return std::nullopt;
  }

  Node step(const Call& call) {
    const bool rises = call.name == "operator++" || call.name == "operator+=";
    const bool by_one = call.name == "operator++" || call.name == "operator--";
    if (!rises && !by_one && call.name != "operator-=") return finish(self_);
    if (call.result) code_.push_back(ir::store(call.result, data(), Scalar::kAddress));
    set_data(ir::make(rises ? Op::kAdd : Op::kSubtract, data(),
                      bytes(by_one ? ir::constant(1) : value_of(call.arguments[0]))));
    return finish(self_);
  }

  void take_over(Node source, bool moves) {
    const Node other = builder_.remember(std::move(source), Scalar::kAddress, code_);
    const Node their_data = ir::load_pointer(other).at(span_);
    if (holder_.kind == Kind::kVector)
      set_count(ir::load(count_slot(other), Scalar::kInteger).at(span_));
    if (holder_.kind == Kind::kVector && !moves) {
      set_data(allocate(count()));
      copy_elements(their_data, true);
      return;
    }
    set_data(their_data);
    if (moves && holder_.kind != Kind::kIterator)
      code_.push_back(empty_holder(builder_, other, holder_, span_));
  }

  void copy_elements(const Node& source, bool advances) {
    const Holder inner = holder_of(holder_.element);
    if (inner.kind == Kind::kVector) {
      code_.push_back(builder_.each_pass(count(), [&](const Node& index) {
        HolderCode row(builder_, element(index), inner, span_);
        row.take_over(advances ? ir::add(source, bytes(index)) : source, false);
        return row.finish();
      }));
    } else if (!holder_.element.isTriviallyCopyableType(builder_.context)) {
      const CXXConstructorDecl* copier = copier_of(holder_.element, false);
      if (!copier)
        return code_.push_back(
            ir::then(ir::make(Op::kEscape, source), ir::make(Op::kEscape, data())));
      code_.push_back(builder_.each_pass(count(), [&](const Node& index) {
        return builder_.call(
            copier, {element(index), advances ? ir::add(source, bytes(index)) : source}, span_);
      }));
    } else if (advances) {
      code_.push_back(ir::make(Op::kCopy, data(), source, bytes(count())).at(span_));
    } else {
      code_.push_back(is_flat(holder_.element)
                          ? ir::make(Op::kRead, source, bytes(ir::constant(1))).at(span_)
                          : ir::make(Op::kEscape, source));
      code_.push_back(ir::make(Op::kWrite, data(), bytes(count())).at(span_));
    }
  }

  // Gives the elements their values, from the arguments that follow the count.
  void fill(llvm::ArrayRef<const Expr*> rest) {
    if (!rest.empty() &&
        builder_.context.hasSameUnqualifiedType(rest[0]->getType(), holder_.element)) {
      copy_elements(builder_.remember(builder_.expression(rest[0]), Scalar::kAddress, code_),
                    false);
    } else if (!holder_.element.isTrivialType(builder_.context)) {
      code_.push_back(builder_.each_pass(count(), [&](Node index) {
        return construct_default(builder_, element(std::move(index)), holder_.element, span_);
      }));
    }
  }

  Node length_of(const CXXStdInitializerListExpr* list) const {
    return ir::constant(
        builder_.context.getAsConstantArrayType(list->getSubExpr()->getType())->getZExtSize());
  }

  void copy_list(const CXXStdInitializerListExpr* list) {
    copy_elements(
        builder_.remember(builder_.expression(list->getSubExpr()), Scalar::kAddress, code_), true);
  }

  void construct_vector(llvm::ArrayRef<const Expr*> arguments) {
    const bool has_count = !arguments.empty() && arguments[0]->getType()->isIntegerType();
    const CXXStdInitializerListExpr* list = list_in(arguments);
    set_count(list                ? length_of(list)
              : has_count         ? value_of(arguments[0])
              : arguments.empty() ? ir::constant(0)
                                  : ir::unknown());
    set_data(allocate(count()));
    if (list) return copy_list(list);
    if (arguments.empty()) return;
    note_values(bytes(count()));
    if (has_count) return fill(arguments.drop_front());
    is_flat(holder_.element) ? read_ranges(arguments) : give_up(arguments);
  }

  // The library has set the elements, to values that are not followed.
  void note_values(Node size) {
    if (holder_.element.isTrivialType(builder_.context) || is_flat(holder_.element))
      code_.push_back(ir::make(Op::kWrite, data(), std::move(size)).with(ir::kPerhaps).at(span_));
  }

  void read_ranges(llvm::ArrayRef<const Expr*> arguments) {
    for (const Expr* argument : arguments) {
      code_.push_back(is_position(argument)
                          ? ir::make(Op::kRead, position(builder_, argument), ir::unknown())
                                .with(ir::kPerhaps)
                                .at(span_)
                          : value_or_place(argument));
    }
  }

  // Reads an argument that holds no pointers.
  Node value_or_place(const Expr* argument) {
    const QualType type = argument->getType();
    if (!is_aggregate(type)) return value_of(argument);
    if (!is_flat(type)) return builder_.expression(argument);
    return ir::make(Op::kRead, builder_.expression(argument), builder_.size_of(type)).at(span_);
  }

  // The count comes last, after the value or the array to copy.
  void construct_valarray(llvm::ArrayRef<const Expr*> arguments) {
    const bool has_count = !arguments.empty() && arguments.back()->getType()->isIntegerType();
    set_count(has_count           ? value_of(arguments.back())
              : arguments.empty() ? ir::constant(0)
                                  : ir::unknown());
    set_data(allocate(count()));
    if (!arguments.empty()) note_values(bytes(count()));
    read_ranges(arguments.drop_back(has_count));
  }

  // Such as `a = 0`, `a *= 2` and `a.sum()`.
  std::optional<Node> on_all_elements(const Call& call) {
    const auto all = [&](Op op) { return ir::make(op, data(), bytes(count())).at(span_); };
    if (llvm::is_contained({"sum", "min", "max"}, call.name))
      return ir::then(all(Op::kRead), ir::unknown(scalar_of(call.code->getType())));
    if (call.arguments.size() != 1) return std::nullopt;
    const Expr* operand = call.arguments[0];
    if (!operand->getType()->isArithmeticType()) {
      if (call.name != "operator[]") return std::nullopt;
      give_up(call.arguments);  // a slice or a mask
      return ir::unknown(Scalar::kAddress);
    }
    if (!call.name.ends_with('=')) return std::nullopt;
    return ir::then(value_of(operand), call.name == "operator=" ? Node{} : all(Op::kRead),
                    all(Op::kWrite), self_);
  }

  // Makes an element from the arguments of `push_back`, `emplace_back` or `make_shared`.
  void construct_element(const Node& address, llvm::ArrayRef<const Expr*> arguments) {
    const QualType type = holder_.element;
    const bool is_copy = arguments.size() == 1 &&
                         builder_.context.hasSameUnqualifiedType(arguments[0]->getType(), type);
    if (const Holder inner = holder_of(type)) {
      code_.push_back(HolderCode(builder_, address, inner, span_).construct(arguments));
    } else if (is_copy && type.isTriviallyCopyableType(builder_.context)) {
      code_.push_back(
          ir::make(Op::kCopy, address, builder_.expression(arguments[0]), bytes(ir::constant(1)))
              .valued(builder_.unit.type_id(type))
              .at(span_));
    } else if (is_flat(type) && !has_constructors(type) && llvm::all_of(arguments, is_flat_value)) {
      read_ranges(arguments);
      code_.push_back(ir::make(Op::kWrite, address, bytes(ir::constant(1))).at(span_));
    } else {
      call_constructor(address, arguments, is_copy);
    }
  }

  static bool is_flat_value(const Expr* argument) { return is_flat(argument->getType()); }

  void call_constructor(const Node& address, llvm::ArrayRef<const Expr*> arguments, bool is_copy) {
    std::vector<const CXXConstructorDecl*> matches;
    if (is_copy) {
      if (const CXXConstructorDecl* copier = copier_of(holder_.element, arguments[0]->isXValue()))
        matches.push_back(copier);
    } else if (const CXXRecordDecl* record = holder_.element->getAsCXXRecordDecl()) {
      for (const CXXConstructorDecl* constructor : record->ctors()) {
        if (constructor->getNumParams() == arguments.size() && constructor->isUsed() &&
            !constructor->isCopyOrMoveConstructor())
          matches.push_back(constructor);
      }
    }
    if (matches.size() != 1) return give_up(arguments);
    std::vector<Node> values{address};
    for (const auto& [argument, parameter] : llvm::zip(arguments, matches[0]->parameters())) {
      const bool by_address =
          parameter->getType()->isReferenceType() || is_aggregate(argument->getType());
      values.push_back(by_address ? builder_.expression(argument) : value_of(argument));
    }
    code_.push_back(builder_.call(matches[0], std::move(values), span_));
  }

  void make_room(Node elements) {
    if (!holder_.allocate) {
      code_.push_back(
          ir::make(Op::kResize, data(), bytes(std::move(elements))).with(ir::kPerhaps).at(span_));
      return;
    }
    // The capacity is not known, and so neither is whether the allocator is called a second time.
    Node first = ir::store(self_, allocate(elements), Scalar::kAddress).at(span_);
    code_.push_back(
        ir::make(Op::kIf, is_surely_zero(data()), std::move(first), ir::make(Op::kEscape, data())));
  }

  void assign(const Expr* source) {
    const Node other = builder_.remember(builder_.expression(source), Scalar::kAddress, code_);
    if (holder_.kind == Kind::kVector && !source->isXValue()) {
      set_count(ir::load(count_slot(other), Scalar::kInteger));
      make_room(count());
      copy_elements(ir::load_pointer(other), true);
      return;
    }
    code_.push_back(destroy_holder(builder_, self_, holder_, span_));
    take_over(other, source->isXValue());
  }

  void swap_with(Node source) {
    const Node other = builder_.remember(std::move(source), Scalar::kAddress, code_);
    const auto exchange = [&](const Node& own, const Node& theirs, Scalar scalar) {
      const Node kept = builder_.remember(ir::load(own, scalar), scalar, code_);
      code_.push_back(ir::store(own, ir::load(theirs, scalar), scalar).at(span_));
      code_.push_back(ir::store(theirs, kept, scalar).at(span_));
    };
    exchange(self_, other, Scalar::kAddress);
    if (holder_.kind == Kind::kVector)
      exchange(count_slot(self_), count_slot(other), Scalar::kInteger);
  }

  void resize(const Call& call) {
    const Node old_count = builder_.remember(count(), Scalar::kInteger, code_);
    set_count(value_of(call.arguments[0]));
    make_room(count());
    const bool keeps_values = call.name == "resize" && !holder_.is_valarray &&
                              holder_.element.isTrivialType(builder_.context);
    if (!keeps_values) return fill(llvm::ArrayRef(call.arguments).drop_front());
    code_.push_back(ir::make(Op::kIf, is_surely_zero(old_count),
                             ir::make(Op::kWrite, data(), bytes(count())).at(span_), Node{}));
  }

  void append(llvm::ArrayRef<const Expr*> arguments) {
    make_room(ir::add(count(), ir::constant(1)));
    construct_element(builder_.remember(element(count()), Scalar::kAddress, code_), arguments);
    set_count(ir::add(count(), ir::constant(1)));
  }

  // Such as `insert` and `erase`, which may shift any of the elements.
  void rearrange(const Call& call) {
    read_ranges(call.arguments);
    const auto all = [&](Op op) {
      return ir::make(op, data(), bytes(count())).with(ir::kPerhaps).at(span_);
    };
    if (call.name != "assign") code_.push_back(all(Op::kRead));
    const Node old_count = builder_.remember(count(), Scalar::kInteger, code_);
    if (call.name == "erase") {
      code_.push_back(all(Op::kWrite));
      return set_count(ir::make(Op::kMinimum, old_count, ir::unknown()));
    }
    set_count(ir::unknown());
    make_room(count());
    code_.push_back(all(Op::kWrite));
  }

  // An iterator of another container would hide the range that it reads.
  static bool is_plain_argument(const Expr* argument) {
    return is_position(argument) || is_flat(argument->getType()) || list_in(argument);
  }

  Node change_vector(const Call& call) {
    const llvm::ArrayRef<const Expr*> arguments = call.arguments;
    const auto is = [&](std::initializer_list<llvm::StringRef> names) {
      return llvm::is_contained(names, call.name);
    };
    if (is({"reserve", "shrink_to_fit"})) {
      make_room(arguments.empty() ? ir::unknown() : value_of(arguments[0]));
    } else if (is({"clear", "pop_back"})) {
      set_count(is({"clear"}) ? ir::constant(0) : ir::subtract(count(), ir::constant(1)));
    } else if (is({"resize", "assign"}) && arguments[0]->getType()->isIntegerType()) {
      resize(call);
    } else if (is({"operator=", "assign"}) && list_in(arguments)) {
      set_count(length_of(list_in(arguments)));
      make_room(count());
      copy_list(list_in(arguments));
    } else if (is({"push_back", "emplace_back"}) && is_copied_quietly(holder_.element)) {
      append(arguments);
      return finish(element(ir::subtract(count(), ir::constant(1))));
    } else if (is({"insert", "erase", "assign"}) && is_flat(holder_.element) &&
               llvm::all_of(arguments, is_plain_argument)) {
      rearrange(call);
      const Node somewhere = ir::add(data(), ir::unknown());
      return finish(call.result ? ir::store(call.result, somewhere, Scalar::kAddress) : Node{});
    } else {
      give_up(arguments);
    }
    if (call.result) code_.push_back(ir::make(Op::kEscape, call.result));
    return finish(is({"operator="}) ? self_ : Node{});
  }

  Node change_pointer(const Call& call) {
    const Node old = builder_.remember(data(), Scalar::kAddress, code_);
    if (call.name != "release" && call.name != "reset" && call.name != "operator=") {
      give_up(call.arguments);
      return finish(ir::unknown(Scalar::kAddress));
    }
    if (call.name != "release") code_.push_back(destroy_holder(builder_, self_, holder_, span_));
    set_data(call.arguments.empty() ? ir::constant(0) : value_of(call.arguments[0]));
    return finish(call.name == "release" ? old : self_);
  }

  static Node empty_holder(FunctionBuilder& builder, Node address, const Holder& holder,
                           const ir::Span& span) {
    return HolderCode(builder, std::move(address), holder, span).construct({});
  }

  FunctionBuilder& builder_;
  Holder holder_;
  ir::Span span_;
  std::vector<Node> code_;
  Node self_;
};

std::optional<Node> compare_positions(FunctionBuilder& builder, const Call& call,
                                      const Holder& holder) {
  Node left = position(builder, call.arguments[0]);
  Node right = position(builder, call.arguments[1]);
  if (call.name == "operator-")
    return ir::make(Op::kDivide, ir::subtract(std::move(left), std::move(right)),
                    builder.size_of(holder.element));
  if (call.name == "operator<") return ir::make(Op::kLess, std::move(left), std::move(right));
  Node same = ir::make(Op::kEqual, std::move(left), std::move(right));
  if (call.name == "operator==") return same;
  if (call.name == "operator!=") return ir::make(Op::kNot, std::move(same));
  return call.result ? ir::make(Op::kEscape, call.result) : ir::unknown();
}

}  // namespace

bool is_position(const Expr* value) {
  const QualType type = value->getType();
  return (type->isPointerType() && !type->isFunctionPointerType()) ||
         holder_of(type).kind == Kind::kIterator;
}

Node position(FunctionBuilder& builder, const Expr* iterator) {
  const Expr* core = iterator->IgnoreImplicit();
  if (const auto* copy = dyn_cast<CXXConstructExpr>(core); copy && copy->getNumArgs() == 1)
    return position(builder, copy->getArg(0));
  Node lowered = builder.expression(iterator);
  return iterator->isPRValue() && !is_aggregate(iterator->getType())
             ? lowered
             : ir::load_pointer(std::move(lowered));
}

std::optional<Node> construct_holder(FunctionBuilder& builder, const Node& address,
                                     const CXXConstructExpr* code) {
  const Holder holder = holder_of(code->getType());
  if (!holder) return std::nullopt;
  const std::vector<const Expr*> arguments(code->arg_begin(), code->arg_end());
  return HolderCode(builder, address, holder, builder.source.span(code)).construct(arguments);
}

Node read_elements(FunctionBuilder& builder, Node address, const Holder& holder,
                   const ir::Span& span) {
  return HolderCode(builder, std::move(address), holder, span).read_all();
}

Node destroy_holder(FunctionBuilder& builder, Node address, const Holder& holder,
                    const ir::Span& span) {
  return HolderCode(builder, std::move(address), holder, span).destroy();
}

std::optional<Node> lower_holder_call(FunctionBuilder& builder, const Call& call) {
  const ir::Span span = builder.source.span(call.code);
  if (call.self) {
    const QualType type = call.self->getType();
    const Holder holder = holder_of(type->isPointerType() ? type->getPointeeType() : type);
    if (!holder) return std::nullopt;
    return HolderCode(builder, builder.expression(call.self), holder, span).call(call);
  }
  if (const Holder made = holder_of(call.code->getType()); made && call.name == "make_shared") {
    return HolderCode(builder, call.result, made, span).make_shared(call.arguments);
  }
  if (const Holder array =
          call.arguments.size() == 1 ? holder_of(call.arguments[0]->getType()) : Holder{};
      array.is_valarray && (call.name == "begin" || call.name == "end"))
    return HolderCode(builder, builder.expression(call.arguments[0]), array, span).call(call);
  const Holder holder =
      call.arguments.size() == 2 ? holder_of(call.arguments[0]->getType()) : Holder{};
  if (holder && call.name == "swap")
    return HolderCode(builder, builder.expression(call.arguments[0]), holder, span).call(call);
  if (!holder || holder.kind == Kind::kVector || !call.callee->isOverloadedOperator())
    return std::nullopt;
  return compare_positions(builder, call, holder);
}

Node construct_default(FunctionBuilder& builder, Node address, QualType type,
                       const ir::Span& span) {
  if (const Holder holder = holder_of(type))
    return HolderCode(builder, std::move(address), holder, span).construct({});
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (!record || record->hasTrivialDefaultConstructor() || is_complex(type)) return {};
  for (const CXXConstructorDecl* constructor : record->ctors()) {
    if (constructor->isDefaultConstructor())
      return builder.call(constructor, {std::move(address)}, span);
  }
  return ir::make(Op::kEscape, std::move(address));
}

Node delete_object(FunctionBuilder& builder, const Node& address, QualType type, bool is_array,
                   const ir::Span& span) {
  const CXXRecordDecl* record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  const CXXDestructorDecl* destructor =
      record && record->hasDefinition() ? record->getDestructor() : nullptr;
  Node ending;
  if (destructor && !destructor->isTrivial() && is_array) {
    ending = builder.each_pass(ir::unknown(), [&](Node index) {
      return builder.destroy(
          ir::add(address, ir::multiply(std::move(index), builder.size_of(type))), type, span);
    });
  } else if (destructor && !destructor->isTrivial()) {
    ending = destructor->isVirtual() ? builder.call_virtual(destructor, address, {address}, span)
                                     : builder.destroy(address, type, span);
  }
  return ir::make(Op::kIf, address,
                  ir::then(std::move(ending), ir::make(Op::kFree, address).at(span)), Node{});
}

}  // namespace ferry::frontend
