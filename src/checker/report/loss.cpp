#include "checker/report/loss.h"

#include <fmt/format.h>

#include "checker/report/outcome.h"

namespace ferry::report {
namespace {

constexpr std::size_t kMostObjectsNamed = 3;

}  // namespace

std::string Loss::message() const {
  std::vector<std::string> names;
  for (const std::string& name : objects) {
    if (names.size() < kMostObjectsNamed) names.push_back("'" + name + "'");
  }
  if (objects.size() > names.size())
    names.push_back(fmt::format("{} more", objects.size() - names.size()));
  return fmt::format("{}, so {}{}{} {} not judged{}{}", cause,
                     counted(accesses.size(), "access", "accesses"), names.empty() ? "" : " to ",
                     fmt::join(names, ", "), accesses.size() == 1 ? "was" : "were",
                     remedy.empty() ? "" : "; ", remedy);
}

}  // namespace ferry::report
