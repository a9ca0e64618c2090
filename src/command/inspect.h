// One pass over a project: parses it, analyses each program, and keeps the findings that are wanted.
#pragma once

#include "checker/report/outcome.h"
#include "command/job.h"

namespace ferry::command {

// Reads the files as `sources` has them, edits included.
report::Outcome inspect(const Job& job, report::Sources& sources);

}  // namespace ferry::command
