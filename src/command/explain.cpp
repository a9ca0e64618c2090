#include "command/explain.h"

#include <fmt/format.h>

#include "checker/report/catalogue.h"
#include "command/exit_code.h"

namespace ferry::command {

int explain(const std::string& rule_name) {
  if (!rule_name.empty()) {
    fmt::print("{}", report::find_rule(rule_name).page);
    return kExitClean;
  }
  for (const report::Rule& rule : report::catalogue())
    fmt::print("{:<26}{}\n", rule.name, rule.summary());
  return kExitClean;
}

}  // namespace ferry::command
