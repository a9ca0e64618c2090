// The forms in which an outcome is shown. Each has a file of its own.
#pragma once

#include <ostream>

#include "checker/report/outcome.h"

namespace ferry::report {

// text.cpp
void write_text(std::ostream& out, const Outcome& outcome, const Sources& sources, bool in_colour);
void write_finding(std::ostream& out, const Finding& finding, const Sources& sources,
                   bool in_colour);
void write_summary(std::ostream& out, const Outcome& outcome, const Sources& sources);

void write_json(std::ostream& out, const Outcome& outcome, const Sources& sources);
void write_sarif(std::ostream& out, const Outcome& outcome, const Sources& sources);
void write_github(std::ostream& out, const Outcome& outcome, const Sources& sources);
void write_html(std::ostream& out, const Outcome& outcome, const Sources& sources);

}  // namespace ferry::report
