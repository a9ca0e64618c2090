// The device's present table: reference counts, the copies that they cause, and attachment.
#pragma once

#include <span>

#include "checker/analysis/machine.h"

namespace ferry::analysis {

// An item of a directive, with its expressions evaluated.
struct Target {
  Clause clause;
  Value address;
  Region region;    // every byte that it names
  Polynomial base;  // the offset of element 0
  bool is_empty = false;
  bool is_one_of_many = false;
  std::optional<ObjectId> meant;  // the bytes are a pointer, and this is what it points to
  ir::Id element_type = 0;        // see Mapping::element_type

  Value holder;  // the address of the pointer that leads to it
  Region slots;  // the bytes of that pointer, or of one for each row

  bool is_counted = false;  // set on entry, so that a region's exit undoes just that
  bool is_attached = false;
  bool holder_is_counted = false;

  std::optional<ir::Policy::Kind> policy;  // libferry's, for this block

  const ir::Item& item() const { return *clause.item; }
  bool sends() const {
    return item().to_device && (!policy || policy == ir::Policy::Kind::kCopyIn);
  }
  bool fetches() const {
    return item().to_host && (!policy || policy == ir::Policy::Kind::kCopyOut);
  }
};

enum class Lifetime : std::uint8_t { kStructured, kDynamic };

// The targets of one directive act together, whatever their order.
void enter(Machine& machine, std::span<Target> targets, Lifetime lifetime);
void leave(Machine& machine, std::span<Target> targets, Lifetime lifetime);
void update(Machine& machine, const Target& target);

// Whether the bytes are present, if that is known.
std::optional<bool> is_present(const Machine& machine, ObjectId id, const Region& region);

bool is_wholly_present(const Machine& machine, ObjectId id);

// Every mapping ends, but for those of `declare`.
void shut_down(Machine& machine);

// The object is freed or goes out of scope.
void end_storage(Machine& machine, ObjectId id, const ir::Span& span, bool is_freed);

// A kernel touches the object. If `default(present)` has not found it, and only some runs allocate
// it, this shows that it exists, and so is missing.
void confirm_absence(Machine& machine, ObjectId id);

}  // namespace ferry::analysis
