// The whole program as one flow graph, with each call written out in its place.
//
// *Points* are the nodes of the graph, numbered in the order of the code. *Steps* are the tree of
// statements, loops, branches and calls over them, so a step holds just the points from its first to
// its last. *Events* say what happens, at a point, to data that the device may use.
#pragma once

#include "checker/placement/flow/memory.h"
#include "checker/placement/refusal.h"

namespace ferry::placement {

using PointId = std::uint32_t;

struct Step;

// One call of a function.
struct Activation {
  Frame* frame = nullptr;
  const Activation* caller = nullptr;
  const Step* step = nullptr;
  std::unordered_map<std::int64_t, Polynomial> variables;  // their addresses

  const ir::Function& function() const { return *frame->function; }
};

// A place in the source where a line can go.
struct Position {
  // At one statement, in the order of the text. An opening is before a function's first statement,
  // and a closing after a block's last.
  enum class Edge : std::uint8_t { kOpening, kBefore, kAfter, kClosing };

  ir::Span statement;
  Edge edge = Edge::kBefore;
  bool needs_block = false;

  bool is_after() const { return edge >= Edge::kAfter; }
  std::uint32_t offset() const { return is_after() ? statement.end : statement.begin; }
  auto operator<=>(const Position&) const = default;
};

// One call's passing of a position.
struct Site {
  Position position;
  PointId point = 0;
  State state = nullptr;
  const Activation* activation = nullptr;
};

// The values that a counter takes.
struct Range {
  SymbolId counter = 0;
  Polynomial first;
  Polynomial count;
};

struct Step {
  enum class Kind : std::uint8_t { kStatement, kBranch, kLoop, kCall };

  Kind kind = Kind::kStatement;
  const Step* parent = nullptr;
  PointId first = 0;
  PointId last = 0;
  double frequency = 1;  // a guess at how often the code in it runs
  std::optional<Site> before;
  std::optional<Site> after;  // absent if a jump can pass it by
  bool has_statements = false;
  const Step* recursion = nullptr;  // the call that a call within it starts again

  // Of a branch on `i % 2`, this is `i / 2`: either arm is taken while that keeps one value.
  std::optional<SymbolId> turn;

  // Of a loop, or a recursive call.
  Time start = 0;
  std::optional<Range> range;
  bool leaves_early = false;

  bool holds(PointId point) const { return first <= point && point <= last; }
};

// Bytes that follow each other, perhaps again and again at even distances.
struct Region {
  struct Repeat {
    Polynomial count;
    Polynomial stride;
  };

  Polynomial start;  // an address
  Polynomial bytes;
  std::vector<Repeat> repeats;
  bool is_sure = true;          // every byte of it is accessed
  bool may_fall_short = false;  // or at least may be, as a message can be shorter than its buffer
};

struct Kernel;

struct Event {
  enum class Kind : std::uint8_t {
    kRead,
    kWrite,
    kHold,   // the device needs the data to be present
    kBirth,  // of a variable or a block
    kDeath,
    kMove,      // a vector may put its elements elsewhere
    kComplete,  // a nonblocking access may end
    kWait,
  };

  Kind kind = Kind::kRead;
  PointId point = 0;
  const Step* step = nullptr;
  const ir::Node* code = nullptr;
  ir::Span span;
  State state = nullptr;

  Targets targets;
  std::int64_t size = kFar;
  std::optional<SymbolId> base;
  Polynomial address;  // in one round of the loops around it
  std::optional<Region> region;
  bool is_pointer = false;
  bool is_nonblocking = false;
  bool is_static_value =
      false;  // the compiler gives it to a global, on the device too if that is declared
  bool is_perhaps = false;         // kDeath
  bool may_stay = false;           // kDeath: an assignment may use the block again
  std::optional<SymbolId> stored;  // the base of the pointer that it writes
  std::vector<Polynomial> queues;  // kWait; empty for all

  bool on_device = false;
  const Kernel* kernel = nullptr;
  bool is_in_routine = false;
  bool is_in_callback = false;
  bool is_copied = false;  // the kernel's own clause copies this scalar, unless it is present

  bool is_use() const { return on_device && kind <= Kind::kHold; }
};

struct Kernel {
  // A variable that the kernel uses, and that no clause names.
  struct Capture {
    const ir::Item* item = nullptr;
    Polynomial address;  // of the data
    bool is_pointer = false;
    bool may_overshoot = false;  // see Walker::may_overshoot

    // Of a Fortran array.
    std::vector<Polynomial> extents;
    Targets used_without_it;  // what the kernel may still touch if the array is empty
    bool runs_backwards = false;
    bool may_be_hosts_copy = false;  // it has gaps, and a caller has passed one like `cells%u`
  };

  const ir::Directive* directive = nullptr;
  const ir::Node* code = nullptr;
  const Step* step = nullptr;  // its statement
  Site site;
  std::vector<Capture> captures;
  std::vector<Polynomial> queues;
  std::optional<bool> flag;  // the value that its `if` clause finds, if that tests a known flag
};

struct Point {
  llvm::SmallVector<PointId, 2> next;
  llvm::SmallVector<PointId, 2> previous;
  std::vector<const Event*> events;  // one, or a kernel's
  const Step* loop = nullptr;        // another round of it begins here
};

// A call of a function whose code was not read.
struct UnseenCall {
  ir::Span span;
  const ir::Function* callee = nullptr;  // null if not even that is known
  ObjectSet arguments;
};

struct Flow {
  explicit Flow(PointsTo& pointers) : pointers(pointers) {}

  PointsTo& pointers;
  Symbols symbols;
  Memory memory{pointers, symbols};
  std::deque<Activation> activations;
  std::deque<Step> steps;
  std::vector<Point> points;
  std::deque<Event> events;
  std::deque<Kernel> kernels;
  std::vector<UnseenCall> unseen_calls;
};

// The flow from the program's entry. Throws a Refusal if that cannot be followed.
std::unique_ptr<Flow> follow(PointsTo& pointers);

}  // namespace ferry::placement
