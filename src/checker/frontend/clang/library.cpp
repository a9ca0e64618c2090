// Memory functions of the C and C++ libraries.
#include "checker/frontend/clang/library.h"

#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include "checker/frontend/clang/third_party.h"

namespace ferry::frontend {
namespace {

using namespace clang;
using ir::Node;
using ir::Op;
using ir::Scalar;

bool is_one_of(llvm::StringRef name, std::initializer_list<llvm::StringRef> names) {
  return llvm::is_contained(names, name);
}

bool is_in_std(const Decl* declaration) {
  return declaration->getDeclContext()->getEnclosingNamespaceContext()->isStdNamespace();
}

std::optional<Node> lower_allocation(FunctionBuilder& builder, const Call& call) {
  const ir::Span span = builder.source.span(call.code);
  const auto argument = [&](std::size_t index) {
    return builder.expression(call.arguments[index]);
  };
  const auto allocate = [&](Node bytes) {
    return ir::make(Op::kAllocate, std::move(bytes)).at(span);
  };
  const std::size_t count = call.arguments.size();
  if (count >= 1 && is_one_of(call.name, {"malloc", "valloc", "alloca", "_mm_malloc",
                                          "operator new", "operator new[]"}))
    return allocate(argument(0));
  if (count == 2 && is_one_of(call.name, {"aligned_alloc", "memalign"}))
    return allocate(argument(1));
  if (count == 2 && call.name == "calloc")
    return allocate(ir::multiply(argument(0), argument(1))).with(ir::kZeroed);
  if (count == 3 && call.name == "posix_memalign") {
    return ir::then(ir::store(argument(0), allocate(argument(2)), Scalar::kAddress).at(span),
                    ir::constant(0));
  }
  if (count == 2 && call.name == "realloc") {
    std::vector<Node> code;
    const Node old = builder.remember(argument(0), Scalar::kAddress, code);
    const Node bytes = builder.remember(argument(1), Scalar::kInteger, code);
    code.push_back(
        ir::make(Op::kIf, old, ir::make(Op::kResize, old, bytes).at(span), allocate(bytes)));
    return ir::sequence(std::move(code));
  }
  if (count >= 1 &&
      is_one_of(call.name, {"free", "_mm_free", "operator delete", "operator delete[]"})) {
    return ir::make(Op::kFree, argument(0)).at(span);
  }
  return std::nullopt;
}

std::optional<Node> lower_memory_function(FunctionBuilder& builder, const Call& call) {
  const ir::Span span = builder.source.span(call.code);
  const auto argument = [&](std::size_t index) {
    return builder.expression(call.arguments[index]);
  };
  const auto touch = [&](Op op, std::size_t index, Node bytes) {
    return ir::make(op, argument(index), std::move(bytes))
        .at(builder.source.span(call.arguments[index]));
  };
  const std::size_t count = call.arguments.size();
  if (count == 3 && is_one_of(call.name, {"memcpy", "memmove"})) {
    const QualType type = call.arguments[0]->IgnoreParenCasts()->getType()->getPointeeType();
    Node bytes = argument(2);
    const bool is_one =
        !type.isNull() && bytes.op == Op::kConstant && bytes.value == builder.unit.size_of(type);
    return ir::make(Op::kCopy, argument(0), argument(1), std::move(bytes))
        .valued(is_one ? builder.unit.type_id(type) : 0)
        .at(span);
  }
  if (count == 3 && call.name == "memset") return touch(Op::kWrite, 0, argument(2));
  if (count == 2 && call.name == "bzero") return touch(Op::kWrite, 0, argument(1));
  if (count == 3 && call.name == "memcmp")
    return ir::then(touch(Op::kRead, 0, argument(2)), touch(Op::kRead, 1, argument(2)),
                    ir::unknown());
  if (count == 4 && is_one_of(call.name, {"fread", "fwrite", "qsort"})) {
    const Node bytes = ir::multiply(argument(1), argument(2));
    if (call.name == "qsort") {
      const Node element = ir::add(argument(0), ir::multiply(ir::unknown(), argument(2)));
      Node compare = ir::make(Op::kCall, argument(3), element, element).at(span);
      return ir::then(touch(Op::kRead, 0, bytes),
                      ir::make(Op::kLoop, ir::unknown(), std::move(compare), Node{}),
                      touch(Op::kWrite, 0, bytes));
    }
    return ir::then(
        call.name == "fread" ? Node{} : touch(Op::kRead, 0, bytes),
        call.name == "fwrite" ? Node{} : touch(Op::kWrite, 0, bytes).with(ir::kMayFallShort),
        ir::unknown());
  }
  if (count >= 3 && is_one_of(call.name, {"write", "pwrite", "send", "gzwrite"}))
    return ir::then(touch(Op::kRead, 1, argument(2)), ir::unknown());
  if (count >= 3 && is_one_of(call.name, {"read", "pread", "recv", "gzread"}))
    return ir::then(touch(Op::kWrite, 1, argument(2)).with(ir::kMayFallShort), ir::unknown());
  if (count >= 1 && is_one_of(call.name, {"expect", "assume_aligned", "launder"}))
    return argument(0);
  return std::nullopt;
}

std::optional<Node> lower_file_input(FunctionBuilder& builder, const Call& call) {
  const Filling filling = filling_by(call.name);
  if (filling == Filling::kNothing || call.arguments.empty()) return std::nullopt;
  const Expr* array = call.arguments.back();
  if (!array->getType()->isPointerType()) return std::nullopt;
  std::vector<Node> others;
  for (const Expr* value : llvm::drop_end(call.arguments))
    others.push_back(library_argument(builder, value, call.callee));
  std::vector<Node> code;
  const Node address = builder.remember(builder.expression(array), Scalar::kAddress, code);
  const auto write = [&](Node bytes) {
    return ir::make(Op::kWrite, address, std::move(bytes)).at(builder.source.span(array));
  };
  code.push_back(write(ir::unknown())
                     .with(ir::kPerhaps)
                     .with(ir::kEitherSide, filling == Filling::kSomeElements));
  if (filling == Filling::kFromFirstElement)
    code.push_back(write(ir::constant(1)).with(ir::kMayFallShort));
  code.push_back(builder.call(call.callee, std::move(others), builder.source.span(call.code)));
  return ir::sequence(std::move(code));
}

std::optional<Node> lower_stream_call(FunctionBuilder& builder, const Call& call) {
  if (call.arguments.size() != 2 || !is_one_of(call.name, {"read", "write"})) return std::nullopt;
  Node bytes =
      ir::make(call.name == "read" ? Op::kWrite : Op::kRead, builder.expression(call.arguments[0]),
               builder.expression(call.arguments[1]));
  return ir::then(std::move(bytes).at(builder.source.span(call.arguments[0])),
                  builder.expression(call.self));
}

std::optional<Node> lower_allocator_call(FunctionBuilder& builder, const Call& call) {
  if (!call.self || call.arguments.empty()) return std::nullopt;
  const llvm::StringRef owner = cast<CXXMethodDecl>(call.callee)->getParent()->getName();
  if (!is_one_of(owner, {"allocator", "__new_allocator"})) return std::nullopt;
  const ir::Span span = builder.source.span(call.code);
  if (call.name == "deallocate")
    return ir::make(Op::kFree, builder.expression(call.arguments[0])).at(span);
  if (call.name != "allocate") return std::nullopt;
  Node element = builder.size_of(call.code->getType()->getPointeeType());
  return ir::make(Op::kAllocate,
                  ir::multiply(builder.expression(call.arguments[0]), std::move(element)))
      .at(span);
}

std::optional<Node> lower_utility(FunctionBuilder& builder, const Call& call) {
  const auto& arguments = call.arguments;
  if (arguments.size() == 1 && is_one_of(call.name, {"move", "forward", "addressof", "__addressof",
                                                     "as_const", "move_if_noexcept"})) {
    return builder.expression(arguments[0]);
  }
  const QualType type = call.code->getType();
  if (arguments.size() == 2 && is_one_of(call.name, {"min", "max"}) && type->isArithmeticType() &&
      call.code->isGLValue()) {
    const auto value = [&](const Expr* place) {
      return builder.load(builder.expression(place), type, place);
    };
    std::vector<Node> code;
    const Node chosen = builder.temporary(type, code);
    code.push_back(builder.store(chosen,
                                 ir::make(call.name == "min" ? Op::kMinimum : Op::kMaximum,
                                          value(arguments[0]), value(arguments[1])),
                                 type, {}));
    return ir::then(ir::sequence(std::move(code)), chosen);
  }
  return lower_algorithm(builder, call);
}

llvm::StringRef header_of(const FunctionDecl* function) {
  const SourceManager& sources = function->getASTContext().getSourceManager();
  const FunctionDecl* declared = function->getMostRecentDecl();
  return llvm::sys::path::filename(
      sources.getFilename(sources.getExpansionLoc(declared->getLocation())));
}

bool is_like_c(const FunctionDecl* function) {
  return function->isExternC() || function->getBuiltinID() ||
         (function->getIdentifier() && is_third_party_name(function->getName()));
}

// Such as `&settings.rank`, through which a library sets that member and no other.
bool is_address_of_number_member(const Expr* value) {
  const auto* address = dyn_cast<UnaryOperator>(value->IgnoreParens());
  return address && address->getOpcode() == UO_AddrOf &&
         isa<MemberExpr>(address->getSubExpr()->IgnoreParens()) &&
         address->getSubExpr()->getType()->isArithmeticType();
}

// Devices can print, but have no files, processes or clocks.
bool needs_operating_system(const FunctionDecl* function, llvm::StringRef name) {
  const llvm::StringRef header = header_of(function);
  if (header == "stdio.h") return !name.contains("printf") && !is_one_of(name, {"puts", "putchar"});
  return is_one_of(header, {"unistd.h", "fcntl.h", "dirent.h", "dlfcn.h", "pthread.h", "signal.h",
                            "time.h", "mman.h", "stat.h", "socket.h", "resource.h"}) &&
         name != "clock";
}

// Whether a printf's format is known, and takes each `char*` for a string.
bool prints_no_address(const FunctionDecl& callee, llvm::ArrayRef<const Expr*> arguments) {
  static const llvm::Regex address("%[-#0-9*$]*p");
  const auto* format =
      callee.getNumParams() == 0
          ? nullptr
          : dyn_cast<StringLiteral>(arguments[callee.getNumParams() - 1]->IgnoreParenImpCasts());
  return format && format->getCharByteWidth() == 1 && !address.match(format->getString());
}

}  // namespace

std::optional<Node> lower_known_call(FunctionBuilder& builder, const Call& call) {
  const bool is_library = builder.unit.is_library(call.callee);
  if (is_library || !call.callee->isDefined()) {
    if (std::optional<Node> lowered = lower_runtime_call(builder, call)) return lowered;
  }
  if (!is_library) return std::nullopt;
  if (std::optional<Node> input = lower_input_call(builder, call)) return input;
  std::optional<Node> lowered = lower_holder_call(builder, call);
  if (!lowered) lowered = lower_callable_call(builder, call);
  if (!lowered && is_in_std(call.callee)) lowered = lower_complex_call(builder, call);
  if (!lowered && is_in_std(call.callee)) lowered = lower_allocator_call(builder, call);
  if (!lowered && !call.self && is_in_std(call.callee)) lowered = lower_utility(builder, call);
  if (!lowered && call.self && is_in_std(call.callee)) lowered = lower_stream_call(builder, call);
  if (!lowered && !call.self) lowered = lower_allocation(builder, call);
  if (!lowered && !call.self) lowered = lower_memory_function(builder, call);
  if (!lowered && !call.self) lowered = lower_file_input(builder, call);
  if (!lowered || !is_host_only(call.callee)) return lowered;
  // The call itself stays, with no arguments, to be noticed if the device makes it.
  Node bare_call =
      builder.call(call.callee, {}, builder.source.span(call.code)).yielding(Scalar::kOther);
  return ir::then(std::move(bare_call), std::move(*lowered));
}

bool is_host_only(const FunctionDecl* function) {
  const std::string name = function->getNameAsString();
  if (const auto* method = dyn_cast<CXXMethodDecl>(function)) {
    const llvm::StringRef owner = method->getParent()->getName();
    if (name == "now" && owner.ends_with("_clock")) return true;
    return is_in_std(method) && (is_one_of(owner, {"basic_ostream", "basic_istream"}) ||
                                 (owner == "vector" && is_one_of(name, {"push_back", "emplace_back",
                                                                        "resize", "reserve"})));
  }
  return name.starts_with("MPI_") || needs_operating_system(function, name) ||
         is_one_of(name, {"calloc", "realloc", "posix_memalign", "aligned_alloc", "strdup", "rand",
                          "srand", "rand_r", "random", "drand48", "erand48", "lrand48", "getenv",
                          "setenv", "system", "atexit", "qsort"});
}

bool is_transparent(const NamedDecl* declaration) {
  if (!is_in_std(declaration)) return false;
  if (const auto* method = dyn_cast<CXXMethodDecl>(declaration)) {
    const bool is_bulk = method->getIdentifier() && is_one_of(method->getName(), {"fill", "swap"});
    return !is_bulk && is_transparent(method->getParent());
  }
  if (!declaration->getIdentifier()) return false;
  if (isa<RecordDecl>(declaration)) {
    return is_one_of(declaration->getName(), {"array", "__array_traits", "span", "__extent_storage",
                                              "pair", "reference_wrapper", "initializer_list"});
  }
  return is_one_of(declaration->getName(),
                   {"swap", "exchange", "__exchange", "make_unique", "begin", "end", "data", "size",
                    "to_address", "__to_address", "for_each"});
}

Node library_object(Node address, QualType type) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  const bool is_self_contained = record && record->hasDefinition() && is_in_std(record) &&
                                 !record->isTriviallyCopyable() && !is_transparent(record) &&
                                 !holder_of(type) && record->getName() != "function";
  if (!is_self_contained) return address;
  return ir::make(Op::kUnknown, std::move(address)).yielding(Scalar::kAddress);
}

Node library_argument(FunctionBuilder& builder, const Expr* value, const FunctionDecl* callee,
                      llvm::ArrayRef<const Expr*> all) {
  Node lowered = library_object(builder.expression(value), value->getType());
  const QualType type = value->getType();
  if (const CXXRecordDecl* closure = type->getAsCXXRecordDecl(); closure && closure->isLambda()) {
    Node escape = ir::make(Op::kEscape, std::move(lowered));
    if (closure->isGenericLambda()) return escape;
    const ir::Id function = builder.unit.function_id(closure->getLambdaCallOperator());
    return ir::then(std::move(escape), ir::make(Op::kFunction).valued(function));
  }
  if (const Holder holder = holder_of(type); holder.is_valarray && type.isConstQualified())
    return read_elements(builder, std::move(lowered), holder, builder.source.span(value));
  const bool is_place = value->isGLValue() || is_aggregate(type);
  if (!is_place && (!type->isPointerType() || type->isFunctionPointerType())) return lowered;
  const QualType pointee = is_place ? type : type->getPointeeType();
  if (is_place && (type->isArithmeticType() || is_complex(type)) && type.isConstQualified())
    return builder.load(std::move(lowered), type, value);
  // A C++ library may keep the address, as a container of pointers does.
  const bool is_text =
      pointee->isAnyCharacterType() ||
      (pointee->isArrayType() && pointee->getArrayElementTypeNoTypeQual()->isAnyCharacterType());
  const bool only_prints = callee->getNameAsString().ends_with("printf") ||
                           callee->getOverloadedOperator() == OO_LessLess;
  if (!is_like_c(callee) && !is_text && !only_prints && !is_algorithm(callee))
    return ir::make(Op::kEscape, std::move(lowered));
  if (is_address_of_number_member(value) && !pointee.isConstQualified()) {
    return ir::make(Op::kWrite, std::move(lowered), builder.size_of(pointee))
        .with(ir::kPerhaps)
        .at(builder.source.span(value));
  }
  const bool is_written_out = writes_out_its_arrays(callee->getNameAsString());
  // What follows a format is printed, and what comes before it may be written, as by sprintf.
  const bool is_printed =
      only_prints &&
      llvm::is_contained(all.drop_front(std::min<std::size_t>(callee->getNumParams(), all.size())),
                         value);
  const bool is_string = is_printed ? prints_no_address(*callee, all) : pointee.isConstQualified();
  if (is_written_out || (is_text && is_string))
    return ir::make(Op::kRead, std::move(lowered), ir::constant(1)).at(builder.source.span(value));
  if (!pointee.isConstQualified() && !is_printed && (!only_prints || is_text)) return lowered;
  return ir::make(Op::kRead, std::move(lowered), ir::unknown())
      .with(ir::kPerhaps)
      .at(builder.source.span(value));
}

}  // namespace ferry::frontend
