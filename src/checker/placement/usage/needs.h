// What the host's code asks of the device's data.
//
// While data is mapped, the device's copy is always current, except within a *bracket*: a statement
// that has a fetch before it if it needs the device's values, and a send after it if it changes any.
// So each access on the host needs a bracket, each birth a mapping, and each death an unmapping.
#pragma once

#include "checker/placement/usage/groups.h"

namespace ferry::placement {

struct Need {
  enum class Kind : std::uint8_t { kMap, kUnmap, kRemap, kRead, kWrite };

  Kind kind = Kind::kRead;
  const Event* event = nullptr;  // where it arises
  const Event* cause = nullptr;  // the access; the same, unless that is nonblocking
  const Group* group = nullptr;
  Targets targets;
  std::int64_t size = kFar;
  std::optional<SymbolId> base;
  std::optional<Region> region;
  std::optional<SymbolId> root;  // through which libferry can move it

  bool is_of_all = false;    // only a send of the whole graph will do
  bool is_first = false;     // the device has not used the data yet
  bool sends = false;        // a write that the device, or a later fetch, may see
  bool only_sends = false;   // the bracket began at an earlier call
  bool is_repeated = false;  // a mapping of what may be mapped already
  bool is_optional = false;  // it can be left out

  // A write that no kernel uses. It matters only in a member that comes back for its other elements.
  bool is_beside_results = false;

  bool is_access() const { return kind == Kind::kRead || kind == Kind::kWrite; }
  bool is_birth_or_death() const { return kind == Kind::kMap || kind == Kind::kUnmap; }
};

// A group that cannot be mapped in its present mode.
struct Failure {
  const Group* group = nullptr;
  ir::Span span;
  std::string reason;
  ObjectSet unnamed_at_birth;
};

std::vector<Need> find_needs(const Usage& usage, const Groups& groups,
                             std::vector<Failure>& failures);

}  // namespace ferry::placement
