// The bounds of `ferry map`, and the guesses by which it chooses among places that are all right.
#pragma once

#include <cstddef>

namespace ferry::placement::limits {

inline constexpr std::size_t kMostFrames = 50'000;     // beyond it, a function's callers share one
inline constexpr std::size_t kMostPoints = 4'000'000;  // beyond it, the program is refused
inline constexpr std::size_t kMostMembersCopied = 64;  // whose values a struct's copy keeps
inline constexpr int kMostExactPasses = 8;             // of the pointer analysis; see Solver::copy
inline constexpr int kDeepestName = 4;                 // pointers that a written name goes through

inline constexpr double kUnknownNumber = 1000;  // a size or a count that only a run can tell
inline constexpr double kBranchOdds = 0.25;
inline constexpr double kCopyLatency = 4096;  // the bytes that one more copy has to save
inline constexpr double kMostSmallCopies = 16;
inline constexpr double kLatencyOfManyCopies = 1e9;
inline constexpr double kPenaltyOfAlias = 0.05;  // for the four lines that a local pointer takes
inline constexpr double kShareOfHalo = 0.1;   // of an array, where a list or a range picks elements
inline constexpr double kLargestShare = 0.5;  // beyond it, all the elements move
inline constexpr double kShortestRow = 16;    // of which one column is worth picking
inline constexpr double kSmallVariable = 256;

}  // namespace ferry::placement::limits
