// Runs directives: their conditions, queues and items, and then their bodies.
#pragma once

#include "checker/analysis/device/present_table.h"
#include "checker/analysis/interpreter/join.h"
#include "checker/analysis/interpreter/privates.h"

namespace ferry::analysis {

class Directives {
 public:
  explicit Directives(Interpreter& interpreter);

  void run(const ir::Node& node);

  const Execution* innermost_region() const { return region_; }

  // Of the kernel that is running.
  bool is_outside_its_loops() const { return machine_.loops.size() == loops_outside_kernel_; }
  void note_write(const CellId& cell, std::int64_t size) { kernel_writes_[cell] = size; }
  bool has_written(ObjectId id) const;

  Privates privates;

 private:
  struct Targets {
    std::vector<Target> all;
    std::vector<std::vector<ObjectId>> alternatives;  // for each item that has several targets
  };

  void execute(const ir::Directive& directive, const ir::Node& body);
  void run_on_host(const ir::Directive& directive, const ir::Node& body);
  Execution& begin_execution(const ir::Directive& directive);
  void select_device(const ir::Node& node);
  void order_on_queues(Execution& execution);
  Targets evaluate_targets(const Execution& execution);
  Target evaluate_target(const Clause& clause);
  void add_alternatives(const Target& target, Targets& targets);
  void check_not_freed(const Target& target, const Value& pointee);
  void evaluate_axes(const Clause& clause);
  void run_structured(const Execution& execution, const ir::Node& body, Targets& targets);
  void run_region(const Execution& execution, const ir::Node& body, bool is_enabled);
  void finish_kernel();

  Interpreter& interpreter_;
  Machine& machine_;
  std::optional<Polynomial> device_;
  bool uses_several_devices_ = false;
  const Execution* region_ = nullptr;  // the innermost in progress
  std::size_t loops_outside_kernel_ = 0;
  std::map<CellId, std::int64_t> kernel_writes_;  // with their sizes
};

}  // namespace ferry::analysis
