// Lowers the entries of clauses, which are written alike in OpenACC and OpenMP.
#pragma once

#include "checker/frontend/flang/function_builder.h"

namespace ferry::frontend::fortran {

Place place_of(FunctionBuilder& builder, const Entry& entry);

// Says in `meaning` where and how the clause is written.
ir::Item spelled(const FunctionBuilder& builder, ir::Item meaning, const Clause& clause);

// Completes `meaning`, which says what the clause does, with the data. In OpenMP an item for each
// allocatable component follows.
std::vector<ir::Item> data_items(FunctionBuilder& builder, const Place& data, ir::Item meaning);

// Tells a kernel that the entry is in one of its clauses, so that it is not mapped implicitly.
void note_mapped(OpenDirective& open, const Entry& entry);

// Adds the item that gives a directive's body its own variable for `data`, and returns that.
// `meaning.action` is kPrivate, kLookUp or kTrusted.
Binding substitute(FunctionBuilder& builder, const Place& data, const Binding& outside,
                   ir::Item meaning, std::vector<ir::Item>& items);

// Variables that stand for others in the body of a directive. They take effect all at once, since
// a clause's expressions mean the originals.
class Substitutes {
 public:
  explicit Substitutes(FunctionBuilder& builder) : builder_(builder) {}

  void add(const Entry& entry, ir::Item meaning);
  void add_all(const Pragma& pragma, const Clause& clause, const ir::Item& meaning);

  // Each thread adds to a copy of its own, and the copies go into the original at the end.
  void add_reduction(const Entry& entry);

  // The variable of every `do` loop in the code is private, unless a clause says otherwise.
  void add_counters(const Tree& code, const Pragma& pragma);

  void move_into(OpenDirective& open);

 private:
  FunctionBuilder& builder_;
  std::vector<ir::Item> items_;
  Bindings bindings_;
};

}  // namespace ferry::frontend::fortran
