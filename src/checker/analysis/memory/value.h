// What an expression yields, and the references to the source that findings are told with.
#pragma once

#include <cstdint>
#include <vector>

#include "checker/analysis/algebra/region.h"
#include "checker/analysis/loss.h"
#include "checker/ir/unit.h"

namespace ferry::analysis {

using ObjectId = std::uint32_t;
inline constexpr ObjectId kNoObject = ~ObjectId{0};
using Time = std::uint32_t;  // counts what the analysis has done

enum class Side : std::uint8_t { kHost, kDevice };

// A statement or call in progress. Following `outer` gives the whole context.
struct Step {
  const Step* outer = nullptr;
  const ir::Node* node = nullptr;
  const ir::Function* function = nullptr;
  Time began = 0;
  unsigned activation = 0;  // of `function`; above 0 only in a recursion
};

struct Site {
  ir::Span span;
  const Step* step = nullptr;
  Time time = 0;
};

struct Execution;

// One item of one execution of a directive.
struct Clause {
  const ir::Item* item = nullptr;
  const Execution* execution = nullptr;

  explicit operator bool() const { return item != nullptr; }
  bool operator==(const Clause&) const = default;
};

// How an address came to be where it is. It explains a use on the wrong side.
struct Origin {
  enum class Kind : std::uint8_t {
    kLookUp,        // `clause` looked it up in the device's data
    kUnattached,    // the device read it from `slot` of `holder`, which nothing attached
    kTrusted,       // `clause` said that it is a device address
    kOverwritten,   // `clause` copied the other side's pointer over `slot` of `holder`
    kRuntime,       // the call at `site` returned it
    kAttached,      // the device read it from `slot` of `holder`, and its target has been unmapped
    kUntranslated,  // no clause names the pointer, so GCC gives the kernel of `clause` the host's
  };

  Kind kind = Kind::kLookUp;
  Site site;
  Clause clause;
  ObjectId target = 0;
  Polynomial offset;  // where in `target` it pointed then
  ObjectId holder = 0;
  Region slot;
};

struct Value {
  enum class Kind : std::uint8_t {
    kUnset,
    kUnknown,  // in memory, `number` is a symbol that stands for the contents
    kInteger,
    kAddress,    // `number` bytes into `object`
    kAmbiguous,  // likewise in one of `candidates`, or with a `loss` in something unknown
    kFunction,   // one of `functions`, or if there are none, any
  };

  Kind kind = Kind::kUnknown;
  Side side = Side::kHost;  // where the address is valid
  bool may_be_null = false;
  bool is_decisive = false;  // see alternatives.h
  ObjectId object = 0;
  std::optional<SymbolId> null_test;  // if decisive, what is not 0 where a block exists
  LoopId selector = 0;                // the loop that picks which member of a family this is
  Polynomial number;
  const Origin* origin = nullptr;
  const Loss* loss = nullptr;  // why it is unknown
  std::vector<const ir::Function*> functions;
  std::vector<ObjectId> candidates;

  static Value integer(const Polynomial& number) {
    return {.kind = Kind::kInteger, .number = number};
  }
  static Value address(ObjectId object, Side side = Side::kHost) {
    return {.kind = Kind::kAddress, .side = side, .object = object};
  }

  static Value unknown(const Loss* loss) { return {.loss = loss}; }

  bool is_integer() const { return kind == Kind::kInteger; }
  bool is_address() const { return kind == Kind::kAddress; }
  bool is_null() const { return is_integer() && number == 0; }
  bool points_somewhere() const { return is_address() || kind == Kind::kAmbiguous; }
  std::vector<ObjectId> targets() const { return is_address() ? std::vector{object} : candidates; }
  Value plus(const Polynomial& bytes) const {
    Value moved = *this;
    moved.number = number + bytes;
    return moved;
  }
  bool operator==(const Value&) const = default;
};

inline Value function_value(const ir::Function* function, Side side) {
  Value value{.kind = Value::Kind::kFunction, .side = side};
  if (function) value.functions = {function};
  return value;
}

}  // namespace ferry::analysis
