#include "types/frame.h"

#include <unwind.h>

#include "types/die.h"

namespace ferry {
namespace {

// DWARF's register numbers.
#if defined(__x86_64__)
constexpr int kFramePointerRegister = 6;
constexpr int kStackPointerRegister = 7;
#elif defined(__aarch64__)
constexpr int kFramePointerRegister = 29;
constexpr int kStackPointerRegister = 31;
#else
#error "libferry does not know this processor's frame and stack pointers"
#endif

using Base = LocalVariable::Base;

struct Place {
  Base base;
  Address offset;
};

_Unwind_Reason_Code add_frame(_Unwind_Context* context, void* result) {
  auto& frames = *static_cast<std::vector<Frame>*>(result);
  const Address stack_pointer = _Unwind_GetCFA(context);
  if (!frames.empty()) frames.back().memory.end = stack_pointer;
  frames.push_back({.code = _Unwind_GetIP(context) - 1,
                    .memory = {stack_pointer, stack_pointer},
                    .frame_pointer = _Unwind_GetGR(context, kFramePointerRegister)});
  return _URC_NO_REASON;
}

// Reads a location that is one register plus an offset. Others describe no plain stack object.
std::optional<Place> read_place(const Dwarf_Op* step, size_t steps,
                                std::optional<Place> frame_base) {
  // Of a variable in pieces, the first piece is at its address.
  if (steps > 1 && step[1].atom == DW_OP_piece) steps = 1;
  if (steps != 1) return {};
  const int atom = step->atom;
  if (atom == DW_OP_breg0 + kFramePointerRegister) return Place{Base::kFramePointer, step->number};
  if (atom == DW_OP_breg0 + kStackPointerRegister) return Place{Base::kStackPointer, step->number};
  if (atom == DW_OP_fbreg && frame_base) {
    return Place{frame_base->base, frame_base->offset + step->number};
  }
  return {};
}

std::optional<Place> read_frame_base(Dwarf_Die function, Dwarf_Addr code) {
  Dwarf_Attribute location;
  Dwarf_Op* step = nullptr;
  size_t steps = 0;
  if (!dwarf_attr(&function, DW_AT_frame_base, &location) ||
      dwarf_getlocation_addr(&location, code, &step, &steps, 1) != 1 || steps == 0) {
    return {};
  }
  const bool is_below_frame_end =
      steps == 3 && step[1].atom == DW_OP_consts && step[2].atom == DW_OP_plus;
  if (step->atom == DW_OP_call_frame_cfa && is_below_frame_end)
    return Place{Base::kFrameEnd, step[1].number};
  if (step->atom == DW_OP_call_frame_cfa && steps == 1) return Place{Base::kFrameEnd, 0};
  if (step->atom == DW_OP_reg0 + kFramePointerRegister) return Place{Base::kFramePointer, 0};
  if (step->atom == DW_OP_reg0 + kStackPointerRegister) return Place{Base::kStackPointer, 0};
  return read_place(step, steps, {});
}

// A variable whose address is taken has one home. Clang's list of locations may name it for other
// parts of the function only, so any entry serves if the one for this code does not.
std::optional<Place> find_home(Dwarf_Die variable, Dwarf_Addr code,
                               std::optional<Place> frame_base) {
  Dwarf_Attribute location;
  if (!dwarf_attr(&variable, DW_AT_location, &location)) return {};
  std::optional<Place> home;
  Dwarf_Addr base = 0;
  Range valid;
  Dwarf_Op* step = nullptr;
  size_t steps = 0;
  ptrdiff_t next = 0;
  while ((next = dwarf_getlocations(&location, next, &base, &valid.start, &valid.end, &step,
                                    &steps)) > 0) {
    const std::optional<Place> place = read_place(step, steps, frame_base);
    if (place && (!home || valid.contains(code))) home = place;
  }
  // While Clang pushes arguments it still counts from where the stack pointer was before.
  const bool has_pushes =
      frame_base && frame_base->base == Base::kFrameEnd && frame_base->offset != 0;
  if (home && home->base == Base::kStackPointer && has_pushes) {
    return Place{Base::kFrameEnd, frame_base->offset + home->offset};
  }
  return home;
}

struct Search {
  Dwarf_Addr code;
  std::optional<Place> frame_base;
  std::vector<LocalVariable> found;

  void add_scope(Dwarf_Die scope, int depth) {
    if (depth > dwarf::kDeepestNesting) return;
    for (Dwarf_Die child : dwarf::children(scope)) {
      const int tag = dwarf::tag(child);
      if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) {
        const auto place = find_home(child, code, frame_base);
        if (place) found.push_back({child, place->base, place->offset});
      } else if (tag != DW_TAG_subprogram && dwarf_haspc(&child, code) > 0) {
        add_scope(child, depth + 1);
      }
    }
  }
};

int search_function(Dwarf_Die* function, void* state) {
  auto& search = *static_cast<Search*>(state);
  if (dwarf_haspc(function, search.code) <= 0) return DWARF_CB_OK;
  search.frame_base = read_frame_base(*function, search.code);
  search.add_scope(*function, 0);
  return DWARF_CB_ABORT;
}

}  // namespace

std::vector<Frame> current_frames() {
  std::vector<Frame> frames;
  _Unwind_Backtrace(add_frame, &frames);
  return frames;
}

const Frame* frame_holding(Address address, std::span<const Frame> frames) {
  const auto owner = std::ranges::find_if(
      frames, [&](const Frame& frame) { return frame.memory.contains(address); });
  return owner != frames.end() ? &*owner : nullptr;
}

Address LocalVariable::address_in(const Frame& frame) const {
  if (base == Base::kFramePointer) return frame.frame_pointer + offset;
  return (base == Base::kFrameEnd ? frame.memory.end : frame.memory.start) + offset;
}

std::vector<LocalVariable> local_variables(Dwarf_Die unit, Dwarf_Addr code) {
  Search search{.code = code};
  dwarf_getfuncs(&unit, search_function, &search, 0);
  return std::move(search.found);
}

}  // namespace ferry
