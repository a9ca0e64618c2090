// Lowers lists of statements, with their labels and constructs. `exit`, `cycle`, `return` and `go to`
// all become forward jumps.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <map>
#include <set>

#include "checker/frontend/flang/tree.h"
#include "checker/ir/node.h"

namespace ferry::frontend::fortran {

class FunctionBuilder;

class ControlFlow {
 public:
  explicit ControlFlow(FunctionBuilder& builder) : builder_(builder) {}

  // control_flow.cpp
  ir::Node statements(llvm::ArrayRef<const Tree*> list);
  void branch(const Tree& code);
  void branch_on_outcome(const Tree& code);  // to the labels of `err=`, `end=` or `*10`

  // constructs.cpp
  void executable_construct(const Tree& code);
  ir::Node block(const Tree& owner);

 private:
  struct Construct {
    std::string name;
    std::int64_t exit_label = 0;
    std::int64_t cycle_label = 0;  // 0 unless it is a loop
    bool is_cycled = false;
    bool leaves_early = false;
  };
  struct Label {
    std::int64_t number = 0;
    std::size_t constructs = 0;  // how many are around it
  };

  static ir::Node landing(std::int64_t label) { return ir::make(ir::Op::kLabel).valued(label); }

  void labelled_statements(llvm::ArrayRef<const Tree*> list);
  void repeat_from(std::int64_t label, llvm::ArrayRef<const Tree*> rest);
  void jump_to(std::int64_t label, ir::Node condition, const Tree& statement);
  void leave(const Tree& statement);

  void if_construct(const Tree& code);
  void case_construct(const Tree& code);
  void select_construct(const Tree& code);
  void block_construct(const Tree& code);
  void do_construct(const Tree& code);

  FunctionBuilder& builder_;
  std::vector<Construct> constructs_;
  std::map<std::int64_t, Label> labels_ahead_;
  std::set<std::int64_t> labels_used_;
  std::set<std::int64_t> loop_tops_;  // labels that a `go to` leads back to
  std::int64_t last_label_ = ir::kReturnLabel;
};

}  // namespace ferry::frontend::fortran
