// Which rules are on, for the checker and the sanitizer alike.
#pragma once

#include "checker/report/catalogue.h"
#include "checker/settings/settings.h"

namespace ferry::choice {

// A later layer overrules an earlier one.
report::RuleSet chosen_rules(const std::vector<settings::Settings>& layers);

}  // namespace ferry::choice
