#include "checker/choice/rule_choice.h"

#include <llvm/ADT/STLExtras.h>

namespace ferry::choice {

using settings::Settings;

report::RuleSet chosen_rules(const std::vector<Settings>& layers) {
  report::RuleSet chosen;
  for (const report::Rule& rule : report::catalogue()) {
    if (rule.is_on_by_default()) chosen.emplace(rule.name);
  }
  for (const Settings& layer : layers) {
    if (!layer.select.empty()) chosen.clear();
    for (const std::string& name : llvm::concat<const std::string>(layer.select, layer.enable))
      chosen.emplace(report::find_rule(name).name);
    for (const std::string& name : layer.disable)
      chosen.erase(std::string(report::find_rule(name).name));
  }
  return chosen;
}

}  // namespace ferry::choice
