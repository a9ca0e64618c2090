// What the analysis saw happen. Rules read these, and nothing else of the analysis's workings.
#pragma once

#include <optional>
#include <variant>

#include "checker/analysis/state.h"

namespace ferry::analysis {

// Code read or wrote data that is, or was, on the device.
struct Use {
  ObjectId object = 0;
  Side side = Side::kHost;
  bool writes = false;
  Region region;                  // over all passes of the loops around it
  Region once;                    // in one pass
  std::optional<Fact> condition;  // the innermost one that changes from pass to pass
  Site site;
  const Execution* kernel = nullptr;
  Clause mapped_by;
  std::optional<Fact> blind_choice;  // the innermost; see first_reads.h
};

// The ordinary course of things.

// A clause names these bytes, whatever then comes of it.
struct Named {
  Clause clause;
  ObjectId object = 0;
  Region region;
  Polynomial base;  // the offset of element 0 of the array or pointer that it names
};

struct Mapped {
  Clause clause;
  ObjectId object = 0;
  Region region;
  bool is_new = false;
};

struct Unmapped {
  Clause clause;
  ObjectId object = 0;
};

struct Transferred {
  Clause clause;
  ObjectId object = 0;
  Region region;
  Side destination = Side::kDevice;
  const Step* loop = nullptr;  // the innermost host loop that repeats it
};

struct Privatized {
  Clause clause;
  ObjectId original = 0;
  Clause mapped_by;
};

// The analysis cannot tell what was done to the object here.
struct Forgotten {
  ObjectId object = 0;
};

// An access of which the analysis cannot say whether it is right.
struct Unjudged {
  const Loss* loss = nullptr;
  Site site;
  Side side = Side::kDevice;
  bool is_suspect = false;  // see Suspicion
  Time last = 0;            // it is recorded once, and was met again until then
};

// A clause names a pointer to host data, and gives no section.
struct NamedWithoutRange {
  Clause clause;
  Value pointee;
  bool needs_elements = false;  // it can serve only to copy data that is on the device
};

// What went wrong.

struct WrongSide {
  Use use;
  const Origin* origin = nullptr;
  Clause named_without_range;
  Clause unmapped_by;
  bool is_present = false;
  State state;
};

struct OutsideMapping {
  Use use;
  Mapping mapping;
  std::optional<Mapping> other;  // a second mapping of the object, in which the bytes lie
};

struct ExceedsObject {
  Clause clause;
  ObjectId object = 0;
  Region region;
  Region room;  // the array or block
};

struct PartlyPresent {
  Clause clause;
  ObjectId object = 0;
  Region region;
  Mapping mapping;
};

struct Absent {
  Clause clause;
  ObjectId object = 0;
  Region region;
  Clause unmapped_by;
  Clause named_without_range;
};

struct OutdatedRead {
  Use use;
  Mark mark;
  std::optional<Mapping> mapping;
  State state;
  bool in_first_pass = false;  // no earlier pass of a loop can have written the bytes
};

struct WriteOverwritten {
  Clause clause;
  ObjectId object = 0;
  Mark mark;
  State state;
  Time time = 0;
  std::optional<Mark> change;  // why libferry copies these bytes back
};

// Iterations that run at the same time each write these bytes, and then read them.
struct SharedScratch {
  Use write;
  Use read;
  const Execution* loop = nullptr;
};

struct DeviceRecursion {
  Site call;
  const ir::Function* function = nullptr;
  const Execution* kernel = nullptr;
};

// Device code needs a function or global that is not compiled for the device.
struct NotOnDevice {
  Site site;
  const ir::Function* function = nullptr;
  const ir::Global* global = nullptr;  // if set, `function` is the routine that uses it
  const Execution* kernel = nullptr;
};

// Device code calls through a function pointer, or a table of virtual functions, that the host made.
struct HostCodeAddress {
  Site call;
  const ir::Function* function = nullptr;
  bool is_virtual = false;
  const Execution* kernel = nullptr;
};

// The device's copy of a pointer leads to other data than the host's does.
struct WrongAttachment {
  Site site;
  Attachment attachment;
  Value on_device;
  Value on_host;
  State state;
};

// A device address is used after the end of the mapping that it was in.
struct DanglingUse {
  Use use;
  const Origin* origin = nullptr;
  Clause unmapped_by;
};

struct UnmappedInFlight {
  Clause clause;
  Message message;
};

// A kernel or a copy gets at the buffer before the message is complete.
struct UsedInFlight {
  Site site;
  bool is_transfer = false;
  Message message;
};

struct StorageEnded {
  Site site;
  ObjectId object = 0;
  Mapping mapping;
  bool is_freed = false;  // as against going out of scope
  State state;
};

// An exit names a block that is gone. Where it was mapped is not known.
struct ExitAfterFree {
  Clause clause;
  ObjectId object = 0;
  Site freed_at;
};

// A return leaves data mapped that the rest of its function unmaps.
struct ExitSkipped {
  Site early_return;
  ObjectId object = 0;
  Mapping mapping;  // empty if the return jumps out of the data region of `unmapped_by`
  Clause unmapped_by;
  State state;
};

struct Race {
  enum class Act : std::uint8_t { kRead, kWrite, kTransfer, kUnmap, kFree };

  Act act = Act::kRead;
  Site site;
  ObjectId object = 0;
  const Execution* execution = nullptr;  // absent for plain host code
  Pending pending;
};

using Event =
    std::variant<Use, Named, Mapped, Unmapped, Transferred, Privatized, Forgotten, Unjudged,
                 NamedWithoutRange, WrongSide, OutsideMapping, ExceedsObject, PartlyPresent, Absent,
                 OutdatedRead, WriteOverwritten, SharedScratch, DeviceRecursion, NotOnDevice,
                 HostCodeAddress, WrongAttachment, DanglingUse, UnmappedInFlight, UsedInFlight,
                 StorageEnded, ExitAfterFree, ExitSkipped, Race>;

// The object that the event is about, if there is one.
inline std::optional<ObjectId> object_of(const Event& event) {
  return std::visit(
      [](const auto& kind) -> std::optional<ObjectId> {
        if constexpr (requires { kind.object; }) return kind.object;
        if constexpr (requires { kind.use; }) return kind.use.object;
        if constexpr (requires { kind.pointee; }) return kind.pointee.object;
        return std::nullopt;
      },
      event);
}

}  // namespace ferry::analysis
