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
constexpr std::size_t kPlaceOfRequest = 6;  // in a nonblocking send or receive

struct Form {
  Routine routine;
  bool is_nonblocking = false;
};

// Routines that the sanitizer does not wrap, and one in the table whose arguments lie alike.
StringRef counterpart_of(StringRef name) {
  name.consume_front("neighbor_");
  return llvm::StringSwitch<StringRef>(name)
      .Cases({"rsend", "put", "accumulate"}, "send")
      .Case("mrecv", "recv")
      .Case("exscan", "scan")
      .Case("alltoallw", "alltoallv")
      .Cases({"file_write_ordered", "file_write_shared"}, "file_write")
      .Cases({"file_read_ordered", "file_read_shared"}, "file_read")
      .Default(name);
}

std::optional<Routine> routine_named(StringRef name) {
  constexpr Buffer kWithListedCounts{.address = 1, .count = 2, .datatype = 3, .displacements = 2};
#define FERRY_CASE(Name, name, routine) .Case(#name, routine)
  return llvm::StringSwitch<std::optional<Routine>>(counterpart_of(name))
      FERRY_MPI_ROUTINES(FERRY_CASE)
          .Case("reduce_scatter_block", Routine{{0, 2, 3, Buffer::kAll, true}, {1, 2, 3}})
          .Case("reduce_scatter", Routine{{0, 2, 3, Buffer::kAll, true, -1, 2}, kWithListedCounts})
          .Case("reduce_local", kAllReduce)
          .Default(std::nullopt);
#undef FERRY_CASE
}

// The name is in lower case, and has no prefix. Large counts change nothing, and the two ways of not
// blocking are `ibcast` or `file_iread`, and `file_read_all_begin`.
std::optional<Form> form_of(StringRef name) {
  name.consume_back("_c");
  const bool is_split = name.consume_back("_begin");
  const bool is_of_file = name.consume_front("file_");
  const bool is_nonblocking = name.consume_front("i") || is_split;
  const std::optional<Routine> routine = routine_named((is_of_file ? "file_" : "") + name.str());
  return routine ? std::optional(Form{*routine, is_nonblocking}) : std::nullopt;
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
  // A list of counts picks some of the bytes, and it is not known which.
  Node unsure = ir::make(op, address, ir::unknown()).with(ir::kEitherSide).at(address.span);
  if (buffer.count < 0 || buffer.displacements >= 0) return unsure;
  const auto with_size = [&](Node size) {
    Node bytes = ir::multiply(arguments.integer(buffer.count), std::move(size));
    Node known = ir::make(op, address, std::move(bytes)).with(ir::kEitherSide).at(address.span);
    if (!buffer.has_part_for_each_rank) return known;
    // What is sure comes last of a write, so that it stands, and first of a read.
    return op == Op::kWrite ? ir::then(unsure, std::move(known))
                            : ir::then(std::move(known), Node(unsure).with(ir::kPerhaps));
  };
  if (const std::int64_t size = size_of(arguments.name(buffer.datatype)); size > 0)
    return with_size(ir::constant(size));
  // A variable may hold a basic datatype, whose handle in the stand-ins tells its size. A derived
  // one may leave out any of the buffer.
  const Node size =
      ir::make(Op::kDivide, arguments.integer(buffer.datatype), ir::constant(kHandlesPerSize));
  Node is_basic =
      ir::make(Op::kAnd, ir::make(Op::kSurely, ir::make(Op::kLess, ir::constant(0), size)),
               ir::make(Op::kSurely, ir::make(Op::kLess, size, ir::constant(kLargestSize + 1))));
  return ir::make(Op::kIf, std::move(is_basic), with_size(size),
                  std::move(unsure).with(ir::kPerhaps));
}

// A persistent request or a window has later calls use its buffers, and those do not name them.
std::optional<Accesses> keep_buffers(StringRef name, const Arguments& arguments) {
  const bool is_window = name == "win_create" || name == "get";
  if (!is_window && !name.consume_back("_init")) return std::nullopt;
  const std::optional<Form> form = form_of(is_window ? "send" : name);
  if (!form) return std::nullopt;
  Accesses accesses{ir::sequence({})};
  for (const int place : {form->routine.read.address, form->routine.written.address}) {
    if (place < 0 || std::cmp_greater_equal(place, arguments.count)) continue;
    accesses.code.operands.push_back(ir::make(Op::kEscape, arguments.address(place)));
    accesses.buffers.push_back(place);
  }
  return accesses;
}

Node input(std::int64_t which) {
  return ir::make(Op::kInput).yielding(ir::Scalar::kInteger).valued(which);
}

bool is_world(std::size_t communicator, const Arguments& arguments) {
  return communicator < arguments.count &&
         StringRef(arguments.name(communicator)).equals_insensitive("mpi_comm_world");
}

Accesses give_back(Node number, std::size_t place, const Arguments& arguments) {
  const Node address = arguments.address(place);
  return {ir::store(address, std::move(number), ir::Scalar::kInteger, sizeof(int)).at(address.span),
          {place}};
}

// In another communicator it is not known which rank is the root.
Node is_one_of(Buffer::Ranks ranks, const Routine& routine, const Arguments& arguments) {
  if (!is_world(routine.communicator, arguments)) return ir::unknown();
  Node is_root =
      ir::make(Op::kEqual, input(ir::kRank), arguments.integer(routine.communicator - 1));
  return ranks == Buffer::kRoot ? is_root : ir::make(Op::kNot, std::move(is_root));
}

std::optional<Accesses> completion(StringRef name, const Arguments& arguments) {
  Node complete = ir::make(Op::kComplete);
  if (name.starts_with("file_") && name.ends_with("_end")) return Accesses{complete, {1}};
  if (llvm::is_contained({"wait", "test", "request_free"}, name) && arguments.count > 0) {
    complete.operands.push_back(
        ir::load(arguments.address(0), ir::Scalar::kInteger, sizeof(int)).with(ir::kUnwatched));
  } else if (!name.starts_with("wait") && !name.starts_with("test")) {
    return std::nullopt;
  }
  return Accesses{complete};
}

// The data that a rank gives lies in the buffer that receives. A gather's is at its own rank's part.
Routine in_place(Routine routine, StringRef name) {
  routine.written.ranks = Buffer::kAll;
  routine.read = name.contains("gather") ? Buffer{routine.written.address} : routine.written;
  return routine;
}

}  // namespace

std::optional<Accesses> buffer_accesses(StringRef routine, const Arguments& arguments) {
  if (!routine.consume_front_insensitive("mpi_")) return std::nullopt;
  const std::string name = routine.lower();
  if (std::optional<Accesses> completed = completion(name, arguments)) return completed;
  // Every rank runs the same code, so the rank is like an option that takes each value.
  if (name == "comm_rank" && arguments.count > 1 && is_world(0, arguments))
    return give_back(input(ir::kRank), 1, arguments);
  if (std::optional<Accesses> kept = keep_buffers(name, arguments)) return kept;
  const std::optional<Form> form = form_of(name);
  if (!form) return std::nullopt;
  Routine used = form->routine;
  if (std::cmp_greater_equal(
          std::max({used.read.datatype, used.written.address, used.written.datatype}),
          arguments.count))
    return std::nullopt;
  const auto is_marker = [&](const Buffer& buffer) {
    return buffer.address >= 0 &&
           StringRef(arguments.name(buffer.address)).equals_insensitive("mpi_in_place");
  };
  if (is_marker(used.read)) used = in_place(used, name);
  if (is_marker(used.written)) used.written = {};

  const bool has_peer = StringRef(name).contains("send") || StringRef(name).contains("recv");
  Accesses accesses{ir::sequence({})};
  for (const auto& [op, buffer] : {std::pair(Op::kRead, used.read), {Op::kWrite, used.written}}) {
    if (buffer.address < 0) continue;
    Node use = access(op, buffer, arguments);
    if (form->is_nonblocking) ir::set_flag(use, {Op::kRead, Op::kWrite}, ir::kNonblocking);
    if (has_peer) ir::set_flag(use, {Op::kRead, Op::kWrite}, ir::kWithPeer);
    if (buffer.ranks != Buffer::kAll)
      use = ir::make(Op::kIf, is_one_of(buffer.ranks, used, arguments), std::move(use), Node{});
    accesses.code.operands.push_back(std::move(use));
    accesses.buffers.push_back(buffer.address);
  }
  const bool has_one_buffer = accesses.buffers.size() == 1;
  if (has_peer && has_one_buffer && form->is_nonblocking && arguments.count > kPlaceOfRequest) {
    accesses.code.operands.push_back(
        give_back(input(ir::kRequest), kPlaceOfRequest, arguments).code);
    accesses.buffers.push_back(kPlaceOfRequest);
  }
  return accesses;
}

std::optional<std::size_t> position_of(StringRef routine, StringRef keyword) {
  const std::optional<Form> form =
      routine.consume_front_insensitive("mpi_") ? form_of(routine.lower()) : std::nullopt;
  if (!form) return std::nullopt;
  const Routine& used = form->routine;
  const bool receives = keyword.consume_front("recv") || keyword.consume_front("inout") ||
                        keyword.consume_front("out") || used.read.address < 0;
  if (!receives && !keyword.consume_front("send")) keyword.consume_front("in");
  const Buffer& buffer = receives ? used.written : used.read;
  const int position = llvm::StringSwitch<int>(keyword)
                           .Cases({"buf", "buffer"}, buffer.address)
                           .Cases({"count", "counts"}, buffer.count)
                           .Cases({"datatype", "type", "types"}, buffer.datatype)
                           .Default(-1);
  return position < 0 ? std::nullopt : std::optional<std::size_t>(position);
}

}  // namespace ferry::frontend::mpi
