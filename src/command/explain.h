// ferry explain: prints a rule's page, or with no name lists the rules.
#pragma once

#include <string>

namespace ferry::command {

int explain(const std::string& rule_name);

}  // namespace ferry::command
