// Every bound on the analysis's work and on the size of its state.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ferry::analysis::limits {

// Work is counted in nodes evaluated. So much is ample: it goes into following every call of a
// program, and as much again into scenarios. A start that comes later than that still gets a little.
inline constexpr std::uint64_t kAmpleWork = 10'000'000;
inline constexpr std::uint64_t kAmpleWorkPerNode = 48;  // of a program for which that is more
inline constexpr std::uint64_t kMostWorkPerAmple = 5;   // from one starting function
inline constexpr std::uint64_t kLittleWork = 50'000;
inline constexpr std::uint64_t kMostWorkToPeel = 4'000'000;  // for which a peeled run is tried too
inline constexpr std::size_t kMostScenarios = 8;

// Past these, a run keeps less of what only a fix or a warning of waste would need.
inline constexpr std::uint64_t kLongRun = 500'000;
inline constexpr std::size_t kManyExecutions = 10'000;  // of directives

// Following every call can take time exponential in the depth of the call graph. So a costly call
// is stepped over where that loses little: after so many contexts, or one part in kThrift of the work.
inline constexpr std::uint64_t kCheapCall = 4000;
inline constexpr unsigned kContextsPerCostlyCall = 48;
inline constexpr std::uint64_t kThrift = 8;
inline constexpr std::size_t kDeepestCall = 5000;
inline constexpr std::size_t kMostEarlyReturns = 8;
inline constexpr std::size_t kMostRepeats = 32;       // calls of one function that are remembered
inline constexpr unsigned kPatientCalls = 4;          // after these, a counter of calls is widened
inline constexpr std::size_t kMostAlternatives = 16;  // callees of one call

// Activations of one function, when known numbers decide each call and when they do not.
inline constexpr unsigned kDeepestRecursion = 6;
inline constexpr unsigned kDeepestOpenRecursion = 1;

// Once time or memory is short, calls are followed only into functions of up to so many nodes,
// counting those of their callees.
inline constexpr std::size_t kMostQuickNodes = 20'000;
inline constexpr std::size_t kMostBytes = std::size_t{3} << 30;  // for one program, beside its IR
inline constexpr std::size_t kMostBytesPerNode = 256;            // if that is more
inline constexpr std::size_t kSpareBytes = 96 << 20;             // below the process's own limit
inline constexpr std::uint64_t kWorkBetweenChecks = 1 << 13;

// Loops.
inline constexpr std::int64_t kMostPassesUnrolled = 4;
inline constexpr std::int64_t kMostPassesUnrolledAgain = 8;  // in a second run, for more precision
inline constexpr std::ptrdiff_t kDeepestPeeling = 4;         // of time loops, one within another
inline constexpr int kLongestRotation = 3;                   // of pointers that each pass swaps
inline constexpr int kPatientRounds = 10;  // what still changes after these is lost
inline constexpr int kRoundsWithLeftovers = 8;
inline constexpr int kMostRounds = 24;
inline constexpr std::size_t kStagesOfTimeLoop = 12;   // functions with directives that it calls
inline constexpr std::uint64_t kLongPass = 5'000'000;  // after one, only one more is followed

// Algebra.
inline constexpr std::size_t kMostTerms = 48;
inline constexpr std::size_t kMostTermsOfFlag = 3;  // that is still known by its conditions
inline constexpr int kStepsPerProof = 64;
inline constexpr std::size_t kFactsPerProof = 12;
inline constexpr int kStepsPerWitness = 20'000;
inline constexpr std::int64_t kLargestWitness = 100'000;

// One state.
inline constexpr std::size_t kMostFacts = 24;
inline constexpr std::size_t kMostAliases = 4;
inline constexpr std::size_t kMostFreed = 16;

// One object.
inline constexpr std::size_t kMostCells = 512;
inline constexpr std::size_t kMostSpreads = 48;
inline constexpr std::int64_t kMostElements = 8;  // of a member array, when its struct is copied
inline constexpr std::size_t kMostMappings = 64;
inline constexpr std::size_t kMostMarks = 32;
inline constexpr std::size_t kMostExceptions = 16;  // of one mark
inline constexpr std::size_t kMostPending = 32;
inline constexpr std::size_t kMostConditions = 8;  // under which it exists
inline constexpr std::size_t kMostSuspicions = 8;

}  // namespace ferry::analysis::limits
