// A record of the findings that a project has accepted for now. It knows a finding by its rule,
// its file and its code, and not by its line, so it survives edits elsewhere.
#pragma once

#include <string>

#include "checker/report/catalogue.h"
#include "checker/report/outcome.h"

namespace ferry::report {

// The same wherever the code moves to within its file, and however it is indented.
std::string fingerprint(const Finding& finding, const Sources& sources);

// Keeps the entries of the file at `path` that this check did not look for.
std::string baseline_text(const std::string& path, const RuleSet& rules, const Outcome& outcome,
                          const Sources& sources);

// Takes the recorded findings out of the outcome. Throws if the file is no baseline.
void apply_baseline(const std::string& path, const RuleSet& rules, Outcome& outcome,
                    const Sources& sources);

}  // namespace ferry::report
