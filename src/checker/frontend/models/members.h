// `use_device(grid.u)` names a pointer that no variable of the body can stand for.
#pragma once

#include "checker/ir/directive.h"

namespace ferry::frontend {

// Within the body, a load from `slot` gives the device's address.
inline ir::Item member_look_up(ir::Item item, ir::Node slot, std::int64_t spare_variable) {
  item.shape = ir::Shape::kSection;
  item.holder = std::move(slot);
  item.variable = spare_variable;
  return item;
}

}  // namespace ferry::frontend
