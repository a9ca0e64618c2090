// Which buffers MPI's routines read and write. It needs no mpi.h: every argument fits a machine
// word, and the library is asked for the size of a datatype.
#pragma once

#include "sanitizer/hooks/wrap.h"

namespace ferry::sanitizer::mpi {

using Word = uintptr_t;

// Where a buffer and its description are among the arguments.
struct Buffer {
  enum Ranks : uint8_t { kAll, kRoot, kOthers };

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

// A nonblocking routine is taken to read when it is called, and to write at the next wait or test.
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

struct Datatype {
  int size = 0;
  ptrdiff_t lower_bound = 0;
  ptrdiff_t extent = 0;       // from one element to the next
  ptrdiff_t true_extent = 0;  // from the first byte of one to its last
};

// A Binding is C's or Fortran's way to pass an integer and to ask the library.
template <typename Binding>
class Call {
 public:
  Call(const Routine& routine, const Word* arguments, Address caller)
      : routine_(routine), arguments_(arguments), caller_(caller) {}

  void begin() const {
    const bool is_in_place = routine_.read.address >= 0 && !is_buffer(routine_.read);
    const bool reduces = routine_.read.count == routine_.written.count;
    note(is_in_place && reduces ? routine_.written : routine_.read, Use::kRead);
    note(routine_.written, Use::kWrite);
  }

 private:
  int integer(int index) const { return Binding::integer(arguments_[index]); }

  // MPI_IN_PLACE and MPI_BOTTOM are none.
  bool is_buffer(const Buffer& buffer) const {
    return buffer.address >= 0 && Binding::is_buffer(arguments_[buffer.address]);
  }

  bool takes_part(const Buffer& buffer) const {
    // Of the negative ranks, only MPI_PROC_NULL can be sent to.
    if (buffer.peer >= 0) return integer(buffer.peer) >= 0;
    if (buffer.ranks == Buffer::kAll) return true;
    const int root = integer(routine_.communicator - 1);
    const bool is_root = Binding::rank(arguments_[routine_.communicator]) == root;
    return root >= 0 && is_root == (buffer.ranks == Buffer::kRoot);
  }

  int ranks() const { return Binding::ranks(arguments_[routine_.communicator]); }

  void note(const Buffer& buffer, Use use) const {
    if (!is_buffer(buffer) || !takes_part(buffer)) return;
    if (buffer.displacements < 0) {
      const ptrdiff_t parts = buffer.has_part_for_each_rank ? ranks() : 1;
      return note_elements(buffer, 0, parts * integer(buffer.count), use);
    }
    const auto* counts = reinterpret_cast<const int*>(arguments_[buffer.count]);
    const auto* firsts = reinterpret_cast<const int*>(arguments_[buffer.displacements]);
    for (int rank = ranks(); rank-- > 0;) note_elements(buffer, firsts[rank], counts[rank], use);
  }

  // Where a type's gaps are is not known, so what it reads is not either.
  void note_elements(const Buffer& buffer, ptrdiff_t first, ptrdiff_t count, Use use) const {
    if (count <= 0) return;
    const Datatype type = Binding::datatype(arguments_[buffer.datatype]);
    if (type.extent <= 0 || type.size <= 0) return;
    const Address start = arguments_[buffer.address] + type.lower_bound + first * type.extent;
    const size_t size = (count - 1) * type.extent + type.true_extent;
    if (use == Use::kWrite) return ferry_receive_begins_(start, size, caller_);
    if (type.size == type.extent && type.size == type.true_extent)
      ferry_access_on_either_side_(start, size, use, caller_);
  }

  const Routine& routine_;
  const Word* arguments_;
  Address caller_;
};

// No routine has more arguments. Those that one lacks are passed on unread.
#define FERRY_MPI_PARAMETERS                                                                \
  Word a0, Word a1, Word a2, Word a3, Word a4, Word a5, Word a6, Word a7, Word a8, Word a9, \
      Word a10, Word a11, Word a12
#define FERRY_MPI_ARGUMENTS a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12

#define FERRY_WRAP_MPI(name, Binding, routine)               \
  FERRY_WRAP(int, name, FERRY_MPI_PARAMETERS) {              \
    const Word arguments[] = {FERRY_MPI_ARGUMENTS};          \
    Call<Binding>(routine, arguments, FERRY_CALLER).begin(); \
    const int error = __real_##name(FERRY_MPI_ARGUMENTS);    \
    ferry_receives_end_((routine).completion);               \
    return error;                                            \
  }

}  // namespace ferry::sanitizer::mpi
