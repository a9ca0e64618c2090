// The result of following a program from one function: its events, and all that they refer to.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <vector>

#include "checker/analysis/events.h"
#include "checker/ir/program.h"

namespace ferry::analysis {

struct Object {
  enum class Kind : std::uint8_t {
    kLocal,
    kGlobal,
    kHeap,
    kForeign,  // made by code that was not seen
    kPrivate,  // a kernel's own copy of something
  };

  Kind kind = Kind::kHeap;
  bool is_family = false;  // stands for all the blocks that a loop makes, which are treated alike
  bool is_saved = false;   // a block of a saved variable, which any pass of a loop may make
  bool has_assumed_size = false;  // which is not in the terms of its descriptor
  const ir::Variable* variable = nullptr;
  Site made_at;
  Clause privatized_by;
  std::optional<Time> first_written;           // by the host, on any path
  std::shared_ptr<const ObjectState> initial;  // if it exists before the analysis first meets it
};

// An ir::Axis, evaluated.
struct Axis {
  Polynomial lower;
  std::optional<Polynomial> extent;
  Polynomial stride;
};

class Trace {
 public:
  Trace(const ir::Program& program, const ir::Function& root) : program(program), root(root) {}

  const ir::Program& program;
  const ir::Function& root;
  Symbols symbols;
  std::deque<Object> objects;
  std::vector<std::unique_ptr<Event>> events;
  std::deque<Step> steps;
  std::deque<Origin> origins;
  std::deque<Execution> executions;
  std::map<std::pair<const Execution*, const ir::Item*>, std::vector<Axis>> axes;
  bool relies_on_compiler = false;  // a fault was let pass because of ir::Unit::infers_mappings

  // The places at which kernels touched data. Of a root's runs, one counts towards what was judged.
  std::set<ir::Span> accesses;
  bool counts = false;
  bool would_gain_by_unrolling = false;

  // Follows a function afresh, for any arguments and any values of its macros. Null if that fails.
  std::function<std::unique_ptr<Trace>(const ir::Function&)> generalise;

  ObjectId add(Object object);
  const Loss* keep(const Loss& loss) { return &*losses_.insert(loss).first; }

  // A variable has one object for each activation that its function has at one time.
  ObjectId local(const ir::Function& function, std::int64_t number, unsigned activation);
  ObjectId global(ir::Id id);

  // What an unknown pointer, named by a symbol, points to.
  ObjectId foreign(SymbolId pointer, bool is_family, const Loss* loss = nullptr);

  // Null if the object is not alive in this state.
  const ObjectState* find(const State& state, ObjectId id) const;

  template <typename Kind>
  std::vector<const Kind*> all() const {
    std::vector<const Kind*> found;
    for (const auto& event : events) {
      if (const Kind* wanted = std::get_if<Kind>(event.get())) found.push_back(wanted);
    }
    return found;
  }

 private:
  ObjectState unknown_state(const Loss* loss);

  std::set<Loss> losses_;
  llvm::DenseMap<std::pair<const ir::Variable*, unsigned>, ObjectId> locals_;
  std::unordered_map<ir::Id, ObjectId> globals_;
  std::unordered_map<SymbolId, ObjectId> foreign_;
};

enum class Shortage : std::uint8_t { kWork, kTime, kMemory };

// Thrown when a program is too large or too intricate to follow.
struct TooComplex {
  Shortage shortage = Shortage::kWork;
};

}  // namespace ferry::analysis
