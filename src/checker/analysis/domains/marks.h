// The bytes of an object that are out of date on one side.
//
// A mark that only one path made outlives a join, with its guards, unless the other path did something
// that would have cleared it. So `if (x[i] < 0) count++` is a write, and a conditional update counts.
#pragma once

#include <array>
#include <optional>

#include "checker/analysis/memory/value.h"

namespace ferry::analysis {

// Bytes whose value on one side is not what the program means to read there.
struct Mark {
  enum class Kind : std::uint8_t {
    kUnset,          // the device copy was never given a value
    kHostNewer,      // the host wrote them after the last transfer
    kDeviceNewer,    // the device did
    kDiscarded,      // the device did, and its copy is gone
    kGarbage,        // a copy back brought unset bytes to the host
    kDeviceAddress,  // a copy back brought attached pointers to the host
    kChanged,        // no fault: libferry copies them back, until they are sent again
  };
  static constexpr std::size_t kKinds = 7;

  Kind kind = Kind::kUnset;
  Region region;
  std::vector<Region> exceptions;
  Site site;
  Time renewed = 0;  // when these bytes were last written
  const Execution* kernel = nullptr;
  const Execution* parallel_loop = nullptr;  // whose iterations write with nothing to order them
  Clause cause;
  Clause missed;                           // looks as if it carries the data across, and does not
  std::vector<Fact> guards;                // the choices under which it arose
  std::optional<ObjectId> inherited_from;  // by a private copy
  bool is_scratch = false;                 // unset, and kernels have begun to fill the object
  bool is_probe = false;   // a flag set only to learn whether the two sides share memory
  bool has_peer = false;   // see ir::kWithPeer
  bool is_spared = false;  // some paths have cleared it; see spared.h
};

struct Marks : std::vector<Mark> {
  std::array<Time, Mark::kKinds> last_cleared{};

  // A mark is reported once, and then goes. The program has not cleared it, though, so widening keeps
  // it for the round whose findings count.
  std::array<Time, Mark::kKinds> last_reported{};

  // Both return whether a mark was dropped. Widening takes in no new ones, and so comes to an end.
  bool join_with(const Marks& other, const Prover& prover);
  bool widen_with(const Marks& other, const Prover& prover);

  // Whether nothing but a report can have taken the mark out of `later`.
  bool is_only_reported(const Mark& mark, const Marks& later) const;
};

}  // namespace ferry::analysis
