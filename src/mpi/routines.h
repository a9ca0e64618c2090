// Which buffers MPI's routines read and write, for the checker and the sanitizer.
#pragma once

#include <cstdint>

namespace ferry::mpi {

// Which receives a call finishes.
enum class Completion : std::uint8_t { kOwn, kNone, kEarlier };

// Where a buffer and its description are among the arguments.
struct Buffer {
  enum Ranks : std::uint8_t { kAll, kRoot, kOthers };

  int address = -1;
  int count = -1;
  int datatype = -1;
  Ranks ranks = kAll;
  bool has_part_for_each_rank = false;
  int peer = -1;
  int displacements = -1;  // if there are any, there is a count for each rank too
};

struct Routine {
  Buffer read;
  Buffer written;
  int communicator = -1;  // the root, if there is one, comes just before it
  Completion completion = Completion::kOwn;
};

// A buffer that is followed by its counts, displacements and datatype.
constexpr Buffer varied(int address, Buffer::Ranks ranks) {
  return {.address = address,
          .count = address + 1,
          .datatype = address + 3,
          .ranks = ranks,
          .displacements = address + 2};
}

inline constexpr Buffer kFirst{0, 1, 2};
inline constexpr Buffer kSent{.address = 0, .count = 1, .datatype = 2, .peer = 3};
inline constexpr Routine kSend{kSent};
inline constexpr Routine kReceive{{}, kFirst};
inline constexpr Routine kStartReceive{.written = kFirst, .completion = Completion::kNone};
inline constexpr Routine kWait{.completion = Completion::kEarlier};
inline constexpr Routine kSendReceive{kSent, {5, 6, 7}};
inline constexpr Routine kReplace{kSent, kFirst};
inline constexpr Routine kBroadcast{{0, 1, 2, Buffer::kRoot}, {0, 1, 2, Buffer::kOthers}, 4};
inline constexpr Routine kReduce{{0, 2, 3}, {1, 2, 3, Buffer::kRoot}, 6};
inline constexpr Routine kAllReduce{{0, 2, 3}, {1, 2, 3}};
inline constexpr Routine kGather{kFirst, {3, 4, 5, Buffer::kRoot, true}, 7};
inline constexpr Routine kAllGather{kFirst, {3, 4, 5, Buffer::kAll, true}, 6};
inline constexpr Routine kScatter{{0, 1, 2, Buffer::kRoot, true}, {3, 4, 5}, 7};
inline constexpr Routine kAllToAll{{0, 1, 2, Buffer::kAll, true}, {3, 4, 5, Buffer::kAll, true}, 6};
inline constexpr Routine kStartBroadcast{kBroadcast.read, kBroadcast.written, 4, Completion::kNone};
inline constexpr Routine kStartAllReduce{kAllReduce.read, kAllReduce.written, -1,
                                         Completion::kNone};
inline constexpr Routine kGatherVaried{kFirst, varied(3, Buffer::kRoot), 8};
inline constexpr Routine kAllGatherVaried{kFirst, varied(3, Buffer::kAll), 7};
inline constexpr Routine kScatterVaried{varied(0, Buffer::kRoot), {4, 5, 6}, 8};
inline constexpr Routine kAllToAllVaried{varied(0, Buffer::kAll), varied(4, Buffer::kAll), 8};
inline constexpr Routine kPack{kFirst};
inline constexpr Routine kUnpack{{}, {3, 4, 5}};
inline constexpr Routine kFileWrite{{1, 2, 3}};
inline constexpr Routine kFileWriteAt{{2, 3, 4}};
inline constexpr Routine kFileRead{{}, {1, 2, 3}};
inline constexpr Routine kFileReadAt{{}, {2, 3, 4}};

// X takes the name in C, the name in Fortran and the Routine.
#define FERRY_MPI_ROUTINES(X)                           \
  X(Send, send, kSend)                                  \
  X(Ssend, ssend, kSend)                                \
  X(Bsend, bsend, kSend)                                \
  X(Isend, isend, kSend)                                \
  X(Issend, issend, kSend)                              \
  X(Recv, recv, kReceive)                               \
  X(Irecv, irecv, kStartReceive)                        \
  X(Wait, wait, kWait)                                  \
  X(Waitall, waitall, kWait)                            \
  X(Waitany, waitany, kWait)                            \
  X(Waitsome, waitsome, kWait)                          \
  X(Test, test, kWait)                                  \
  X(Testall, testall, kWait)                            \
  X(Testany, testany, kWait)                            \
  X(Testsome, testsome, kWait)                          \
  X(Sendrecv, sendrecv, kSendReceive)                   \
  X(Sendrecv_replace, sendrecv_replace, kReplace)       \
  X(Bcast, bcast, kBroadcast)                           \
  X(Reduce, reduce, kReduce)                            \
  X(Allreduce, allreduce, kAllReduce)                   \
  X(Iallreduce, iallreduce, kStartAllReduce)            \
  X(Ibcast, ibcast, kStartBroadcast)                    \
  X(Scan, scan, kAllReduce)                             \
  X(Gather, gather, kGather)                            \
  X(Gatherv, gatherv, kGatherVaried)                    \
  X(Allgather, allgather, kAllGather)                   \
  X(Allgatherv, allgatherv, kAllGatherVaried)           \
  X(Scatterv, scatterv, kScatterVaried)                 \
  X(Alltoallv, alltoallv, kAllToAllVaried)              \
  X(Pack, pack, kPack)                                  \
  X(Unpack, unpack, kUnpack)                            \
  X(Scatter, scatter, kScatter)                         \
  X(Alltoall, alltoall, kAllToAll)                      \
  X(File_write, file_write, kFileWrite)                 \
  X(File_write_all, file_write_all, kFileWrite)         \
  X(File_write_at, file_write_at, kFileWriteAt)         \
  X(File_write_at_all, file_write_at_all, kFileWriteAt) \
  X(File_read, file_read, kFileRead)                    \
  X(File_read_all, file_read_all, kFileRead)            \
  X(File_read_at, file_read_at, kFileReadAt)            \
  X(File_read_at_all, file_read_at_all, kFileReadAt)

}  // namespace ferry::mpi
