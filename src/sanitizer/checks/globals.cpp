#include "sanitizer/checks/globals.h"

#include "sanitizer/base/lock.h"

namespace ferry::sanitizer {
namespace {

struct DeclaredGlobals : std::vector<Range> {};

}  // namespace

void declare_global(Range host, Address device, Address spare_values) {
  const Lock lock;
  const MappingPointer mapping =
      the<Mappings>().add(host, device, Mapping::Origin::kDeclared, nullptr);
  mapping->share_address(spare_values);
  if (mapping->is_watched()) mapping->compare_copies();
  the<DeclaredGlobals>().push_back(host);
}

void name_declared_globals(Directive& directive) {
  const Lock lock;
  const DeclaredGlobals& globals = the<DeclaredGlobals>();
  directive.named.insert(directive.named.end(), globals.begin(), globals.end());
}

}  // namespace ferry::sanitizer
