// The tree that function bodies are made of. Memory is addressed in bytes, and every read and
// write is explicit, so that no rule of any source language is left for the analysis to know.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace ferry::ir {

// Names a file, type, global or function. It is a hash, so units agree on it without linking.
using Id = std::int64_t;

// A stretch of a source file, in bytes.
struct Span {
  Id file = 0;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  bool in_macro = false;  // the bytes are a macro's call, and not the thing itself

  explicit operator bool() const { return file != 0; }
  bool contains(const Span& other) const {
    return file == other.file && begin <= other.begin && other.end <= end;
  }
  auto operator<=>(const Span&) const = default;
};

// The operands are given in brackets. `value` is Node::value.
enum class Op : std::uint8_t {
  kNothing,
  kUnknown,   // [any...] a value that is not followed, for a Reason; the operands are evaluated
  kInput,     // [any...] a value from outside; unless `value` is 0, an option that it identifies
  kConstant,  // `value`; `text` is its name, if it has one; one in a macro has that span
  kLocal,     // the address of variable number `value`
  kOuter,     // [kFunction] likewise, of the function that contains this one
  kGlobal,    // the address of the global with Id `value`
  kFunction,  // the address of the function with Id `value`
  kLiteral,   // the address of constant data that both sides have, such as a string

  kAdd,  // [left, right], as are those below; an address plus bytes is an address
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kMinimum,
  kMaximum,
  kBitAnd,
  kBitOr,
  kLess,
  kEqual,
  kAnd,  // evaluates `right` only if needed, as does kOr
  kOr,
  kNot,     // [operand]
  kWithin,  // [index] a subscript of an array with `value` elements
  kEach,    // [first, count] in a clause, kRead or kWrite: every one of these subscripts at once

  kLet,        // [value] gives it the number `value`, for the code that follows
  kRecall,     // the value with number `value`
  kSurely,     // [condition] 1 if it can be shown to hold, and otherwise 0
  kOtherwise,  // [value, guess] the guess, if nothing at all is known of the value

  kLoad,      // [address] reads `value` bytes
  kStore,     // [address, new value] writes `value` bytes
  kPrevious,  // reads the address of the enclosing kStore
  kRead,      // [address, bytes] bytes may be kUnknown
  kWrite,     // [address, bytes]
  kCopy,      // [to, from, bytes] `value` is the type, if exactly one object is copied
  kDeclare,   // [kLocal, bytes] begins the variable's life
  kEndLife,   // [kLocal, finaliser] ends it, if it has begun
  kAllocate,  // [bytes], or [bytes, kLoad of the one variable that ever holds the block]
  kResize,    // [address, bytes] the block may move; with kPerhaps it never shrinks
  kFree,      // [address]
  kEscape,    // [address] from here on the data is not followed, for a Reason
  kComplete,  // [request] its kNonblocking accesses may have ended; with no operand, all may

  kDeviceAddress,  // [host address] null if the data is absent
  kHostAddress,    // [device address]
  kIsPresent,      // [host address, bytes]
  kOnDevice,       // whether this code runs on the device, or function `value` can, if given

  kStatement,  // [body] one statement of the source
  kSequence,   // [any...] has the value of the last
  kScope,      // [body, cleanup] runs `cleanup` however `body` is left
  kIf,         // [condition, then, else]
  kLoop,       // [condition, body, step]
  kCount,    // [kLoad of the counter, limit, stride, body] short of the limit; `value` is +1 or -1,
             // or 0 to take in the limit and go whichever way the stride does
  kJump,     // forward, to label number `value`
  kLabel,    // `value`; only directly in a kSequence
  kReturn,   // [result] sets the result; a kJump to kReturnLabel follows
  kStop,     // the program ends
  kCall,     // [callee, argument...]
  kMethod,   // [class Id] the address of that class's version of the virtual function `value`
  kThreads,  // [body] what is declared within belongs to one thread, and the rest is shared
  kExclusive,  // [body] one thread at a time
  kDirective,  // [body] Function::directives[value]
};

inline constexpr std::int64_t kReturnLabel = 0;

// As the `value` of a kInput.
inline constexpr std::int64_t kArgumentCount = 1;
inline constexpr std::int64_t kRank = 2;  // in MPI_COMM_WORLD
inline constexpr std::int64_t kRequest =
    3;  // no option, but the handle of this statement's message

// The `value` of a kUnknown or kEscape.
enum class Reason : std::uint8_t {
  kConstruct,  // the front end has no model of it
  kOverlay,    // other names share the storage
  kManaged,    // both sides share the block, so there is nothing to check
  kUnread,     // the front end could not read the statement, or the data's declaration
};

// What a node yields. Only integers and addresses are followed.
enum class Scalar : std::uint8_t { kOther, kInteger, kAddress };

// On a kEscape, kPerhaps says that the address only becomes an integer. On a kUnwatched kLoad, it
// takes an integer for an address. On a kLess, an operand may have wrapped round. On a kStop it is a
// `throw`, and on a kSequence a `try` after whose handler the program goes on.
enum Flag : std::uint16_t {
  kYieldsPrevious = 1 << 0,  // kStore: as in i++
  kZeroed = 1 << 1,          // kAllocate, kDeclare
  kDeviceMemory = 1 << 2,    // kAllocate, kFree
  kEitherSide = 1 << 3,      // kCopy, kRead, kWrite: each address says which side it is on
  kLookedUp = 1 << 4,        // kLoad: the device looks this pointer up, or with kPerhaps maps it
  kInBlock = 1 << 5,         // kStatement: another statement can be put beside it
  kParallel = 1 << 6,        // kCount: the iterations run at the same time
  kBodyFirst = 1 << 7,       // kLoop: the body runs before the first test
  kLeavesEarly = 1 << 8,     // kLoop, kCount: the body can jump out
  kPerhaps = 1 << 9,         // kRead, kWrite, kFree: it may not happen; kLoad: see kLookedUp
  kUnwatched = 1 << 10,      // kLoad, kStore: of a compiler's own records, which both sides have
  kNonblocking = 1 << 11,    // kRead, kWrite: lasts until a kComplete; kCopy: is queued
  kFromHost = 1 << 12,       // kCopy: in spite of kEitherSide, `from` must be a host address
  kToHost = 1 << 13,         // kCopy: likewise `to`
  kWithPeer = 1 << 14,       // kRead, kWrite: on some ranks the peer may be MPI_PROC_NULL
  kMayFallShort = 1 << 15,   // kWrite, kStore: input may end before it has set all the bytes
};

struct Node {
  Op op = Op::kNothing;
  Scalar scalar = Scalar::kOther;
  std::uint16_t flags = 0;
  std::int64_t value = 0;
  Span span;
  std::string text;
  std::vector<Node> operands;

  explicit operator bool() const { return op != Op::kNothing; }
  bool has(Flag flag) const { return (flags & flag) != 0; }
  const Node& operator[](std::size_t index) const { return operands[index]; }

  Node at(const Span& where) && {
    span = where;
    return std::move(*this);
  }
  Node with(Flag flag, bool wanted = true) && {
    if (wanted) flags |= flag;
    return std::move(*this);
  }
  Node yielding(Scalar kind) && {
    scalar = kind;
    return std::move(*this);
  }
  Node valued(std::int64_t number) && {
    value = number;
    return std::move(*this);
  }
  Node because(Reason reason) && {
    return std::move(*this).valued(static_cast<std::int64_t>(reason));
  }
};

template <typename... Operands>
Node make(Op op, Operands... operands) {
  Node node{.op = op};
  node.operands.reserve(sizeof...(operands));
  (node.operands.push_back(std::move(operands)), ...);
  return node;
}

inline Node constant(std::int64_t value) {
  return {.op = Op::kConstant, .scalar = Scalar::kInteger, .value = value};
}

inline Node unknown(Scalar scalar = Scalar::kInteger) {
  return {.op = Op::kUnknown, .scalar = scalar};
}

inline Node sequence(std::vector<Node> nodes) {
  return {.op = Op::kSequence, .operands = std::move(nodes)};
}

}  // namespace ferry::ir
