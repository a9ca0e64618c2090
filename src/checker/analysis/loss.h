// Why the analysis stopped knowing something. Each loss has a kind and a place, and stays with the
// objects that it touched, so that an access which cannot be judged can name its cause.
#pragma once

#include "checker/ir/unit.h"

namespace ferry::analysis {

enum class LossKind : std::uint8_t {
  kNone,  // a fault has been reported, or there is nothing to check

  // Approximations. They make a check incomplete only where they hide a likely fault.
  kUnknownCaller,
  kLibraryCall,
  kUnknownPointer,
  kOneOfSeveral,      // a pointer may lead into any of several blocks
  kSomePaths,         // paths disagree about whether the data is present
  kDevicePointer,     // the device's copy of a pointer is not the host's
  kUnknownCondition,  // see first_reads.h

  // Gaps. Any access that one leaves unjudged makes the check incomplete.
  kUnseenCall,
  kUnknownCallee,
  kCostlyCall,
  kRecursion,
  kConstruct,
  kUnread,
  kOverlay,
  kPolicy,
  kSeveralDevices,
  kUnsettledLoop,
  kCapacity,  // of one object; see limits.h
};

inline bool is_gap(LossKind kind) {
  return kind >= LossKind::kUnseenCall;
}

struct Loss {
  LossKind kind = LossKind::kNone;
  ir::Span span;                           // if empty, that of the statement in progress
  const ir::Function* function = nullptr;  // that was called, or at which the analysis started

  auto operator<=>(const Loss&) const = default;
};

}  // namespace ferry::analysis
