// Findings and the summary, as text for people.
#pragma once

#include <ostream>

#include "checker/ir/unit.h"
#include "checker/report/sources.h"

namespace ferry::report {

// All that one check of a project comes to.
struct Outcome {
  std::vector<Finding> findings;
  std::vector<ir::Problem> problems;
  std::vector<ir::Coverage> directives;
  std::size_t files = 0;

  // Whether all the code that can run was checked.
  bool is_complete() const;
};

void print_findings(std::ostream& out, const Outcome& outcome, const Sources& sources);
void print_summary(std::ostream& out, const Outcome& outcome, const Sources& sources);

std::string counted(std::size_t count, std::string_view one, std::string_view many = {});

}  // namespace ferry::report
