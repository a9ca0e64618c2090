// The rules of OpenACC 3.3 that are the same in every language.
#pragma once

#include <optional>

#include "checker/frontend/models/model_rules.h"

namespace ferry::frontend::openacc {

ir::Directive blank(const Outline& outline, ir::Construct construct);

// What a clause of the directive does with its entries, if it is a data clause.
std::optional<ir::Item> data_clause(const Outline& outline, llvm::StringRef clause);
ir::Item use_device(const Outline& outline);

// Adds to the condition under which the directive uses the device.
void require(ir::Directive& directive, ir::Node condition);

// Whether the iterations of a loop directive run at the same time. Its own region is open.
bool is_parallel(const Outline& loop, const Nesting& around);
bool spawns_threads(const Outline& loop);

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
