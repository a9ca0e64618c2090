// The flags of Fortran compilers that change what a source means.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/project/project.h"

namespace ferry::project {

// Keeps those of any vendor's words, as gfortran would spell them.
std::vector<std::string> fortran_flags(const std::vector<std::string>& words);

// Free or fixed, by its flags or else its extension.
ir::Language fortran_form(const Source& source);

// The model whose runtime runs `do concurrent` on the device, if the flags ask for that.
std::optional<ir::Model> concurrent_offload(const Source& source);

}  // namespace ferry::project
