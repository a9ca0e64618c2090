// The meaning of OpenACC 3.3 directives, in every language.
#pragma once

#include <optional>

#include "checker/frontend/models/syntax.h"

namespace ferry::frontend::openacc {

// The queues of a `wait` directive count as a `wait` clause of it.
ir::Node lower(Syntax& syntax);

// A `declare` in a function makes a data region of the rest of its block.
ir::Node lower_region(Syntax& syntax, llvm::function_ref<ir::Node()> body);

// What a clause of the directive does with its entries, if it is a data clause.
std::optional<ir::Item> data_clause(const Outline& outline, const ClauseOutline& clause);

// The queue that `async` means when it has no argument. The variable holds one more than the
// queue's number, so that it starts as acc_async_noval.
ir::Node default_queue(auto& unit) {
  return ir::subtract(ir::load(unit.runtime_variable("default queue"), ir::Scalar::kInteger),
                      ir::constant(1));
}

ir::Node set_default_queue(auto& unit, ir::Node queue) {
  return ir::store(unit.runtime_variable("default queue"),
                   ir::add(std::move(queue), ir::constant(1)), ir::Scalar::kInteger);
}

}  // namespace ferry::frontend::openacc
