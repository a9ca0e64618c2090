#include "checker/frontend/frontend.h"

namespace ferry::frontend {

ir::Unit parse_with_flang(const project::Source& source, const Options& /*options*/) {
  const ir::Id id = ir::id_of(source.path);
  return {.id = id,
          .model = source.model,
          .files = {{id, source.path}},
          .problems = {{{id}, "the checker does not read Fortran"}},
          .language = source.language};
}

}  // namespace ferry::frontend
