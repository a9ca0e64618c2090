// The lines that a plan is made of. A line stands once in the source, and runs as one transfer for
// each call that passes it, so whatever is decided of a line has to hold for all its transfers.
#pragma once

#include "checker/placement/naming/datum.h"
#include "checker/placement/usage/needs.h"

namespace ferry::placement {

// In the order in which they stand at one position.
enum class Motion : std::uint8_t { kMap, kSend, kFetch, kUnmap };

struct Line;

struct Transfer {
  Site site;
  const Step* step = nullptr;
  Datum datum;
  const Need* need = nullptr;
  Line* line = nullptr;
  std::vector<std::optional<Region>> changes;  // the host's writes that a send is for
};

// One entry of a clause that a struct's line has besides the struct.
struct Part {
  std::string text;
  bool copies = false;
  Guard guard;
};

struct Line {
  Position position;
  Motion motion = Motion::kMap;
  Spelling spelling;
  std::vector<Transfer> transfers;
  std::vector<Part> parts;
  std::string unless;  // the condition of the kernel that it stands in for on the host
  bool is_dropped = false;
  bool copies = false;  // as it maps or unmaps
  bool may_be_absent = false;
  bool waits = false;

  const Transfer& first() const { return transfers.front(); }
  const Group& group() const { return *first().need->group; }
  bool calls_library() const {
    return first().datum.is_of_graph() && group().how.mode >= Mode::kLibrary;
  }
};

using Lines = std::deque<Line>;

}  // namespace ferry::placement
