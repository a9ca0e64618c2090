#include "checker/frontend/mpi.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "checker/ir/build.h"
#include "mpi/routines.h"

namespace ferry::frontend::mpi {
namespace {

using namespace ferry::mpi;
using ir::Node;
using ir::Op;
using llvm::StringRef;

constexpr std::int64_t kHandlesPerSize = 1000;
constexpr std::int64_t kLargestSize = 16;

// Routines that the sanitizer does not wrap, and one in the table whose arguments lie alike.
StringRef counterpart_of(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .Cases({"rsend", "put", "accumulate"}, "send")
      .Case("mrecv", "recv")
      .Case("exscan", "scan")
      .Case("neighbor_allgather", "allgather")
      .Case("neighbor_alltoall", "alltoall")
      .Case("file_write_ordered", "file_write")
      .Case("file_read_ordered", "file_read")
      .Default(name);
}

std::optional<Routine> routine_named(StringRef name) {
#define FERRY_CASE(Name, name, routine) .Case(#name, routine)
  return llvm::StringSwitch<std::optional<Routine>>(counterpart_of(name))
      FERRY_MPI_ROUTINES(FERRY_CASE)
          .Case("reduce_scatter_block", Routine{{0, 2, 3, Buffer::kAll, true}, {1, 2, 3}})
          .Default(std::nullopt);
#undef FERRY_CASE
}

// 0 for a derived datatype, which may have gaps, and for one whose size a flag can change.
std::int64_t size_of(StringRef datatype) {
  if (!datatype.consume_front_insensitive("mpi_")) return 0;
  return llvm::StringSwitch<std::int64_t>(datatype.lower())
      .Cases({"byte", "char", "signed_char", "unsigned_char", "character", "packed"}, 1)
      .Cases({"int8_t", "uint8_t", "c_bool", "cxx_bool", "integer1"}, 1)
      .Cases({"short", "unsigned_short", "int16_t", "uint16_t", "integer2"}, 2)
      .Cases({"int", "unsigned", "float", "int32_t", "uint32_t", "integer", "integer4"}, 4)
      .Cases({"real", "real4", "logical"}, 4)
      .Cases({"double", "long", "unsigned_long", "long_long", "long_long_int"}, 8)
      .Cases({"unsigned_long_long", "int64_t", "uint64_t", "c_float_complex", "c_complex"}, 8)
      .Cases({"double_precision", "real8", "integer8", "complex", "complex8"}, 8)
      .Cases({"long_double", "c_double_complex", "double_complex", "complex16"}, 16)
      .Default(0);
}

Node access(Op op, const Buffer& buffer, const Arguments& arguments) {
  const Node address = arguments.address(buffer.address);
  Node unsure = ir::make(op, address, ir::unknown()).with(ir::kPerhaps).at(address.span);
  if (buffer.count < 0 || buffer.displacements >= 0) return unsure;
  const auto with_size = [&](Node size) {
    Node bytes = ir::multiply(arguments.integer(buffer.count), std::move(size));
    Node known = ir::make(op, address, std::move(bytes)).with(ir::kEitherSide).at(address.span);
    if (!buffer.has_part_for_each_rank) return known;
    // What is sure comes last of a write, so that it stands, and first of a read.
    return op == Op::kWrite ? ir::then(unsure, std::move(known))
                            : ir::then(std::move(known), unsure);
  };
  if (const std::int64_t size = size_of(arguments.name(buffer.datatype)); size > 0)
    return with_size(ir::constant(size));
  // A variable may hold a basic datatype, whose handle in the stand-ins tells its size.
  const Node size =
      ir::make(Op::kDivide, arguments.integer(buffer.datatype), ir::constant(kHandlesPerSize));
  Node is_basic =
      ir::make(Op::kAnd, ir::make(Op::kSurely, ir::make(Op::kLess, ir::constant(0), size)),
               ir::make(Op::kSurely, ir::make(Op::kLess, size, ir::constant(kLargestSize + 1))));
  return ir::make(Op::kIf, std::move(is_basic), with_size(size), unsure);
}

void mark_nonblocking(Node& code) {
  if (code.op == Op::kRead || code.op == Op::kWrite) code.flags |= ir::kNonblocking;
  for (Node& part : code.operands) mark_nonblocking(part);
}

}  // namespace

std::optional<Accesses> buffer_accesses(StringRef routine, const Arguments& arguments) {
  if (!routine.consume_front_insensitive("mpi_")) return std::nullopt;
  const std::string name = routine.lower();
  if (name.starts_with("wait") || name.starts_with("test"))
    return Accesses{ir::make(Op::kComplete)};
  // Later calls, which do not name the buffer, use it.
  if (arguments.count > 4 &&
      (name.ends_with("send_init") || name == "recv_init" || name == "win_create" || name == "get"))
    return Accesses{ir::make(Op::kEscape, arguments.address(0)), {0}};
  // A nonblocking routine is taken to do its work when it is called.
  const bool is_nonblocking = name.starts_with('i');
  const std::optional<Routine> found = routine_named(StringRef(name).drop_front(is_nonblocking));
  if (!found) return std::nullopt;
  const Buffer& read = found->read;
  const Buffer& written = found->written;
  if (std::cmp_greater_equal(std::max({read.datatype, written.address, written.datatype}),
                             arguments.count))
    return std::nullopt;

  Accesses accesses{ir::sequence({})};
  const auto add = [&](Op op, const Buffer& buffer) {
    if (buffer.address < 0) return;
    Node use = access(op, buffer, arguments);
    if (is_nonblocking) mark_nonblocking(use);
    // Whether this rank is the root is not known, and so neither is what its other branches did.
    if (buffer.ranks != Buffer::kAll && buffer.displacements < 0)
      use = ir::make(Op::kIf, ir::unknown(), std::move(use), Node{});
    accesses.code.operands.push_back(std::move(use));
    if (!llvm::is_contained(accesses.buffers, buffer.address))
      accesses.buffers.push_back(buffer.address);
  };
  const bool is_in_place =
      read.address >= 0 &&
      StringRef(arguments.name(read.address)).equals_insensitive("mpi_in_place");
  // In place, a reduction reads what it then writes. The others read one rank's part.
  if (!is_in_place || read.count == written.count) add(Op::kRead, is_in_place ? written : read);
  add(Op::kWrite,
      is_in_place && written.has_part_for_each_rank ? Buffer{written.address} : written);
  return accesses;
}

}  // namespace ferry::frontend::mpi
