// Runs a program once on symbols, through every branch, loop and call, to build its flow.
//
// A branch is followed both ways whatever its condition, since an option or a macro may change. The
// exceptions are a test for a failed allocation, and the tests that the front ends make up.
#pragma once

#include "checker/placement/flow/cursor.h"

namespace ferry::placement {

class Walker {
 public:
  explicit Walker(Flow& flow)
      : flow_(flow), pointers_(flow.pointers), symbols_(flow.symbols), cursor_(flow) {}

  void run();

 private:
  struct Jump {
    std::int64_t label = 0;
    Path path;
  };

  // What is known of one open call.
  struct Call {
    Activation* activation = nullptr;
    Call* caller = nullptr;
    std::unordered_map<std::int64_t, Polynomial> lets;
    std::vector<const ir::Node*> cleanups;  // of the open scopes
    std::unordered_map<std::int64_t, std::size_t>
        label_depths;               // how many of those each label is in
    std::vector<Jump> jumps;        // that have not yet landed
    std::set<std::int64_t> living;  // variables
    std::vector<Polynomial> results;
    std::vector<PointId> returns_to;  // from recursive calls
    Step* opening = nullptr;          // until the first statement
    const Step* last_statement = nullptr;
  };

  // What is known of a condition.
  struct Test {
    std::optional<bool> outcome;
    std::vector<Polynomial> positive_if_true;
    std::vector<Polynomial> positive_if_false;
    std::optional<SymbolId> turn;
  };

  // values.cpp
  Polynomial evaluate(const ir::Node& node);
  Polynomial evaluate_all(const ir::Node& node);
  Polynomial arithmetic(const ir::Node& node);
  Polynomial variable(Activation& owner, std::int64_t number);
  Polynomial global(ir::Id id);
  Polynomial unknown(ir::Scalar scalar);
  Polynomial either(llvm::ArrayRef<Polynomial> values);

  // conditions.cpp
  Test decide(const ir::Node& condition, bool trusts_numbers);
  Test combine(const ir::Node& condition, bool trusts_numbers);
  Test compare(const ir::Node& test, bool trusts_numbers);
  std::optional<SymbolId> turn_of(const Polynomial& tested, const Polynomial& wanted);

  // storage.cpp
  Polynomial change_storage(const ir::Node& node);
  Polynomial load(const ir::Node& node, const Polynomial& address);
  Polynomial store(const ir::Node& node);
  void note_association(const Polynomial& descriptor, const Polynomial& data);
  void put(const Polynomial& address, std::int64_t size, Polynomial value, bool is_pointer,
           const Activation* writer);
  Polynomial access_bytes(const ir::Node& node);
  void copy(const Polynomial& to, const Polynomial& from, const Polynomial& bytes, ir::Id type,
            const ir::Span& span);
  void copy_members(const Polynomial& to, const Polynomial& from, ir::Id type, State original,
                    std::size_t& budget);
  Event* access(Event::Kind kind, const Polynomial& address, const std::optional<Polynomial>& bytes,
                const ir::Span& span);
  void use_in_any_way(const Polynomial& address, const ir::Span& span);
  void begin_life(const Polynomial& address, const Polynomial& bytes, bool is_zeroed,
                  const ir::Span& span);
  Polynomial allocate(const ir::Node& node, Targets targets, const Polynomial& bytes);
  Polynomial reallocate(const ir::Node& node, ObjectId new_block);
  Polynomial resize_vector(const ir::Node& node);
  void end_life(const ir::Node& node);
  bool may_be_on_device(const Targets& targets) const;

  // control.cpp
  Polynomial control(const ir::Node& node);
  Polynomial statement(const ir::Node& node);
  Polynomial sequence(const ir::Node& node);
  Polynomial scope(const ir::Node& node);
  Polynomial branch(const ir::Node& node);
  Polynomial perhaps(llvm::ArrayRef<std::function<Polynomial()>> arms);
  void loop(const ir::Node& node);
  bool count_elements(const ir::Node& node);
  void count(const ir::Node& node);
  void count_rounds(const ir::Node& node, const Polynomial& counter, const Polynomial& limit,
                    const std::optional<Range>& range,
                    llvm::function_ref<Polynomial(const Polynomial&)> value_in);
  void repeat(const ir::Node& node, double rounds, llvm::function_ref<Path(Step&)> round);
  void jump(std::int64_t label);
  void land(std::int64_t label);
  std::optional<Site> site(const Position& position) const;
  std::optional<Site> closing_site() const;
  void end_opening(const Position& position);

  // calls.cpp
  Polynomial call(const ir::Node& node);
  Polynomial enter(Frame& frame, llvm::ArrayRef<Polynomial> arguments);
  Polynomial recurse(Call& open);
  Polynomial call_library(const ir::Node& node, const ir::Function& callee,
                          llvm::ArrayRef<Polynomial> arguments);
  void start_program();

  // directives.cpp
  void directive(const ir::Node& node);
  void launch(const ir::Node& node, const ir::Directive& directive, std::optional<bool> flag);
  std::optional<bool> read_flag(const ir::Node& condition);
  void bind(const ir::Item& item);
  void note_strides(Kernel::Capture& array);
  bool may_overshoot(const ir::Item& array, const Polynomial& address);
  std::vector<Polynomial> extents_of(const ir::Item& array);
  void note_captures(Kernel& kernel);
  void keep(const ir::Directive& directive);

  Frame& frame() const { return *call_->activation->frame; }
  State& state() { return cursor_.path.state; }
  bool is_fortran() const {
    return pointers_.program.unit(frame().function->unit).language != ir::Language::kC;
  }

  Flow& flow_;
  PointsTo& pointers_;
  Symbols& symbols_;
  Cursor cursor_;
  Call* call_ = nullptr;
  std::unordered_map<ir::Id, Polynomial> globals_;
  Polynomial stored_to_;            // see Op::kPrevious
  std::vector<Range> each_;         // see Op::kEach
  std::vector<Polynomial> copied_;  // the addresses of the scalars that the kernel's clauses copy
  const ir::Node* directive_body_ = nullptr;  // the statement that no line can go beside
  int open_thread_teams_ = 0;
  bool may_keep_block_ = false;     // within an assignment that allocates only if the shape differs
  bool passes_components_ = false;  // a call in progress has an argument such as `cells%u`
  bool resumes_after_throw_ = false;  // within a `try` whose handler does
};

}  // namespace ferry::placement
