// libferry's updates of some elements. The host's loop
//
//     for (int c = 0; c < count; c++) buffer[c] = mesh->cell[border[c]].state[0];
//
// needs only `ferry_update_host(mesh, "cell[i].state", ferry_list(border, count))`. A path has one
// subscript `i`, so of those in the access it takes the one that leaves out the most.
#pragma once

#include "checker/placement/plan/options.h"

namespace ferry::placement {

// Nothing, unless the elements are surely there and clearly fewer than all.
std::optional<Option> option_of_elements(const Need& access, const Root& root,
                                         const Outlook& outlook, const Usage& usage);

}  // namespace ferry::placement
