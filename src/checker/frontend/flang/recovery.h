// Flang gives up on a whole file for one error, and then writes none of its modules. So whatever it
// rejects is blanked out, and the file is parsed again. Blanks keep every other byte in its place.
#pragma once

#include <set>

#include "checker/frontend/flang/source_text.h"
#include "checker/frontend/flang/workspace.h"

namespace ferry::frontend::fortran {

struct Recovered {
  std::unique_ptr<ParsedFile> parsed;  // null if the file is lost
  std::set<ir::Span> lost;             // the procedures that are, by their last statements
  bool lost_a_declaration = false;
};

// Adds a problem to the unit for each thing that it leaves out.
Recovered parse_what_can_be(Workspace& workspace, SourceText& source, ir::Unit& unit);

}  // namespace ferry::frontend::fortran
