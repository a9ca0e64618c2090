// gfortran gathers the variables that a procedure shares with those that it contains in one struct,
// its *frame*. A kernel in the procedure itself maps all of that, and fails if a part is present:
//
//     real :: u(100)
//     !$acc enter data copyin(u)
//     !$acc parallel loop present(u)   ! "only a part of the frame is present"
//     ...
//     contains
//       subroutine report; print *, sum(u); end subroutine
//
// A saved variable is not in the frame.
#pragma once

#include <vector>

#include "checker/ir/program.h"

namespace ferry::placement {

// Empty, unless the function has a kernel and gfortran may build it.
std::vector<const ir::Variable*> frame_of(const ir::Function& host, const ir::Program& program);

}  // namespace ferry::placement
