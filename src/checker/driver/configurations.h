// Other ways to build a file than the one that its program is checked with: its further compile
// commands, or macros that bring in the directives, or the calls to them, which an #if leaves out.
#pragma once

#include "checker/driver/job.h"
#include "checker/report/sources.h"

namespace ferry::driver {

// The rest of the program was parsed otherwise and need not fit, so the unit is checked alone.
struct Configuration {
  project::Source source;
  std::string flags;       // that make the difference
  ir::Unit unit;           // has no problems, and lists only the directives that it analyses
  bool adds_call = false;  // it is a main program that now calls code which nothing else does
};

std::vector<Configuration> other_configurations(const Job& job, const std::vector<ir::Unit>& units,
                                                const frontend::Options& parsing,
                                                const report::Sources& sources);

// What is analysed for one set of flags.
struct Variant {
  std::vector<const ir::Unit*> units;
  std::string flags;
  bool is_alone = true;  // or else it is a whole program
  bool adds_call = false;
};

// Configurations take their files' places in a program if no other file there tests their macros.
std::vector<Variant> link_variants(const std::vector<Configuration>& configurations,
                                   const std::vector<std::vector<const ir::Unit*>>& programs,
                                   const report::Sources& sources);

}  // namespace ferry::driver
