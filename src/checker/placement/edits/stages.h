// The rounds of edits that `ferry map` makes. The files are parsed again after each that changes any.
#pragma once

#include "checker/placement/edits/editor.h"
#include "checker/placement/plan/plan.h"
#include "checker/placement/reach.h"

namespace ferry::placement {

// offloading.cpp: makes kernels of OpenMP's parallel loops, and says why it leaves any.
std::vector<report::Note> offload(ir::Model model, Editor& editor);

// stripping.cpp: takes out the data directives, clauses and calls that are there.
void strip(const Functions& reached, Editor& editor);

// routines.cpp: builds for the device the functions that kernels call, and puts there the globals that
// those use, with any others that are given.
void declare_routines(const Functions& reached, Editor& editor);
void declare_globals(const Functions& reached, std::set<ir::Id> globals, Editor& editor);

// routines.cpp: the main program's variables last to its end anyway, so `save` can take them out of
// its frame. See frames.h.
void save_main_frame(Editor& editor);

// writing.cpp
void write(const Plan& plan, Editor& editor);

// account.cpp: what was done for each array, in words. Places are those of the edited files.
struct Account {
  std::vector<std::string> arrays;
  std::vector<std::string> notes;
  bool uses_library = false;
  bool is_fortran = false;
};
Account account_for(const Plan& plan, const Editor& editor);

}  // namespace ferry::placement
