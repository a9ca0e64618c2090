// What the integers and pointers of a program hold at each point of it.
//
// A state is the last of a chain of stores, so every state stays at hand at no cost. A load looks back
// for the latest store that may reach its address. If that is not surely a store to the same address,
// the value is a symbol for "what lay there after that store". Two loads thus give the same value
// just when nothing can have changed it, which is how a name is shown to be right at a place.
#pragma once

#include <llvm/ADT/ImmutableMap.h>

#include "checker/placement/flow/symbols.h"

namespace ferry::placement {

struct Store;
using State = const Store*;

// One object's stores, the latest first.
struct History {
  State store = nullptr;
  const History* earlier = nullptr;
};

// The numbers that the tests so far have shown to be positive, the latest first.
struct Premise {
  Polynomial number;
  const Premise* earlier = nullptr;
};

struct Store {
  enum class Kind : std::uint8_t {
    kValue,
    kUnknown,
    kFresh,
    kZeroed
  };  // the last two: new storage

  Kind kind = Kind::kUnknown;
  std::optional<Polynomial> address;
  Targets targets;
  std::int64_t size = 0;
  Polynomial value;
  bool is_pointer = false;

  Time time = 0;
  State previous = nullptr;
  llvm::ImmutableMap<ObjectId, const History*> histories{nullptr};
  const Premise* premises = nullptr;
};

class Memory {
 public:
  Memory(const PointsTo& pointers, Symbols& symbols) : pointers_(pointers), symbols_(symbols) {}

  State start() { return &stores_.emplace_back(Store{.histories = maps_.getEmptyMap()}); }
  Polynomial load(State state, const Polynomial& address, std::int64_t size, bool is_pointer);
  Polynomial load_pointer(State state, const Polynomial& address);
  State store(State state, const Polynomial& address, std::int64_t size, const Polynomial& value,
              bool is_pointer);
  State begin_life(State state, const Polynomial& address, bool is_zeroed);
  State havoc(State state, const Targets& targets, std::int64_t size);
  State havoc(State state, const Writes& writes);
  State assume_positive(State state, const Polynomial& number);
  State join(State left, State right);

 private:
  State append(State state, Store store);
  State latest_store(State state, const Polynomial& address, std::int64_t size) const;
  bool may_reach(const Store& store, const Polynomial& address, const Targets& targets,
                 std::int64_t size) const;

  const PointsTo& pointers_;
  Symbols& symbols_;
  llvm::ImmutableMap<ObjectId, const History*>::Factory maps_{false};
  std::deque<Store> stores_;
  std::deque<History> histories_;
  std::deque<Premise> premises_;
  std::map<std::tuple<Polynomial, State, bool>, Polynomial> loaded_;
};

}  // namespace ferry::placement
