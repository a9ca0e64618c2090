// What is known at one point of one path. Whatever is recorded here is sure, unless it says
// otherwise: knowledge that is lost is dropped, and what is not recorded causes no finding.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "checker/analysis/domains/attachments.h"
#include "checker/analysis/domains/mappings.h"
#include "checker/analysis/domains/marks.h"
#include "checker/analysis/domains/pending.h"
#include "checker/analysis/memory/shared_table.h"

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

// Bytes that may well be out of date on one side, though a loss keeps that from being shown.
struct Suspicion {
  Side reader = Side::kHost;
  Region region;
  const Loss* loss = nullptr;
  bool spares_one = false;  // some member of the family has been updated since
  bool operator==(const Suspicion&) const = default;
};

struct ObjectState {
  Time born = 0;
  Side home = Side::kHost;  // on the device there is no second copy
  std::optional<Polynomial> size;
  Contents contents;
  std::vector<Fact> exists_if;  // of a block that only some paths have; see alternatives.h
  bool is_freed = false;
  bool may_be_freed = false;  // the rest is about the paths on which it is not

  bool is_lost = false;             // reached in ways that are not followed, so nothing is known
  bool may_be_present = false;      // it may have more mappings or references than those listed
  bool is_reported_absent = false;  // and that is the only reason why it may be present
  bool was_mapped = false;
  Mappings mappings;
  Attachments attachments;
  Marks marks;
  PendingWork pending;
  Clause unmapped_by;
  Clause named_without_range;  // a live clause that names a pointer to it, with no section
  bool was_read = false;       // of a private copy

  const Loss* doubt = nullptr;  // keeps a kernel's accesses from being judged
  bool doubts_only_unset =
      false;  // all that `doubt` hides is whether kernels have begun to fill it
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

// A buffer that a nonblocking MPI call may still be using.
struct Message {
  ObjectId object = 0;
  Site site;
  Region region;
  Side side = Side::kDevice;
  bool is_incoming = false;
  Polynomial request;  // 0 if it is not known

  bool operator==(const Message& other) const {
    return object == other.object && site.span == other.site.span && region == other.region;
  }
};

struct State {
  bool is_live = true;     // some path gets here
  bool uses_host = false;  // the program has made the host its device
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
