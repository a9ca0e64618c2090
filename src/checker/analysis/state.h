// What is known at one point of one path. Whatever is recorded here is sure, unless it says
// otherwise: knowledge that is lost is dropped, and what is not recorded causes no finding.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "checker/analysis/memory/shared_table.h"
#include "checker/analysis/memory/value.h"

namespace ferry::analysis {

// The integers and addresses that an object holds. Host and device share one set of them: where
// the two differ, a Mark says so.
struct Contents {
  enum class Background : std::uint8_t { kUnset, kZero, kUnknown };
  struct Cell {
    Value value;
    std::int64_t size = 0;
    bool operator==(const Cell&) const = default;
  };
  struct Spread {
    Region region;
    Value value;
    bool has_offset = true;   // all the addresses have the offset in `value`
    bool is_uniform = false;  // all the integers are `value`
    bool operator==(const Spread&) const = default;
  };

  std::map<std::int64_t, Cell> cells;  // by offset; these hide `spreads`
  std::vector<Spread> spreads;         // written at symbolic offsets, the oldest first
  Background background = Background::kUnset;
  SymbolId seed = 0;  // stands for the background
};

// One entry of the device's present table.
struct Mapping {
  Region region;
  int structured = 0;
  int dynamic = 0;
  int graphs = 0;           // how much of the dynamic count is libferry's
  ir::Id element_type = 0;  // as libferry sees the block; 0 if that is in doubt
  bool is_permanent = false;
  bool has_known_extent = true;
  bool holds_only_pointer = false;  // made so that a member could be attached
  bool by_library = false;
  bool is_provisional = false;  // see ir::Item::provisional
  Clause created_by;
  Clause entered_by;  // what last raised the dynamic count
  const Execution* raised_by = nullptr;
  const Execution* lowered_by = nullptr;

  bool is_counted() const { return structured > 0 || dynamic > 0 || is_permanent; }
};

// Pointers in the device copy that hold device addresses.
struct Attachment {
  Region slots;
  int count = 1;
  bool is_sure = true;  // if not, they only may be attached
  Clause made_by;
  Clause overwritten_by;        // what has since put host addresses there
  std::optional<Value> value;   // what the program stored there itself, if not the host's pointer
  ObjectId target = kNoObject;  // what the host's pointer led to then
  Site made_at;
};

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
  bool is_probe = false;   // a flag set only to learn whether the two sides share memory
  bool is_spared = false;  // some paths have cleared it; see spared.h
};

// Asynchronous work that nothing has waited for.
struct Pending {
  enum class Kind : std::uint8_t { kKernelRead, kKernelWrite, kToDevice, kToHost };

  Kind kind = Kind::kKernelRead;
  Region region;
  std::vector<Value> queues;  // waiting for any of them is enough
  const Execution* execution = nullptr;
  std::vector<Fact> guards;  // if some paths have waited, those of one that has not; see spared.h
};

// Bytes that may well be out of date on one side, though a loss keeps that from being shown.
struct Suspicion {
  Side reader = Side::kHost;
  Region region;
  const Loss* loss = nullptr;
  bool operator==(const Suspicion&) const = default;
};

struct ObjectState {
  Time born = 0;
  Side home = Side::kHost;  // on the device there is no second copy
  std::optional<Polynomial> size;
  Contents contents;

  bool is_lost = false;         // reached in ways that are not followed, so nothing is known
  bool may_be_present = false;  // it may have more mappings or references than those listed
  bool was_mapped = false;
  std::vector<Mapping> mappings;
  std::vector<Attachment> attachments;
  std::vector<Mark> marks;
  std::array<Time, Mark::kKinds> last_cleared{};
  std::vector<Pending> pending;
  Clause unmapped_by;
  Clause named_without_range;  // a live clause that names a pointer to it, with no section
  bool was_read = false;       // of a private copy

  const Loss* doubt = nullptr;  // keeps a kernel's accesses from being judged
  std::vector<Suspicion> suspicions;
  bool has_lost_mapping = false;  // so a clause that seems to copy may not
  bool is_forgotten = false;      // a Forgotten event has come since the last transfer
};

// What a comparison has shown of a pointer that the contents do not pin down.
struct Alias {
  const ir::Function* function = nullptr;
  const ir::Node* load = nullptr;
  Value value;  // an address, or null
};

// A block that was freed when it may have been present.
struct Freed {
  ObjectId object = 0;
  Site site;
  bool operator==(const Freed& other) const { return object == other.object; }
};

// Device data that a nonblocking MPI call may still be using.
struct Message {
  ObjectId object = 0;
  Site site;
  bool operator==(const Message& other) const { return object == other.object; }
};

struct State {
  bool is_live = true;  // some path gets here
  SharedTable<ObjectState> objects;
  std::vector<Fact> facts;
  std::vector<ObjectId> busy;     // those with pending work
  std::vector<ObjectId> exposed;  // those that unseen code has been given
  std::vector<Alias> aliases;
  std::vector<Freed> freed;  // the last few
  std::vector<Message> messages;

  static State unreachable() { return {.is_live = false}; }
};

struct Execution {
  const ir::Directive* directive = nullptr;
  Site site;
  State before;
  const Execution* enclosing = nullptr;  // the data region in progress
  bool is_asynchronous = false;
  std::vector<Value> queues;
};

}  // namespace ferry::analysis
