// Retells a trace as one timeline for each array that the device has to do with.
#pragma once

#include <vector>

#include "checker/analysis/trace.h"
#include "checker/report/sources.h"
#include "checker/report/timeline.h"

namespace ferry::evidence {

std::vector<report::Timeline> timelines(analysis::Trace& trace, const report::Sources& sources);

}  // namespace ferry::evidence
