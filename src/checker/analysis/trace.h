// The result of following a program from one function: its events, and all that they refer to.
#pragma once

#include <deque>
#include <map>
#include <memory>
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
  const ir::Variable* variable = nullptr;
  Site made_at;
  Clause privatized_by;
  std::optional<ObjectState> initial;  // if it exists before the analysis first meets it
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

  ObjectId add(Object object);

  // No function is followed into itself, so each variable needs only one object.
  ObjectId local(const ir::Function& function, std::int64_t number);
  ObjectId global(ir::Id id);

  // What an unknown pointer, named by a symbol, points to.
  ObjectId foreign(SymbolId pointer, bool is_family);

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
  ObjectState unknown_state();

  std::unordered_map<const ir::Variable*, ObjectId> locals_;
  std::unordered_map<ir::Id, ObjectId> globals_;
  std::unordered_map<SymbolId, ObjectId> foreign_;
};

// Thrown when a program is too large or too intricate to follow.
struct TooComplex {};

}  // namespace ferry::analysis
