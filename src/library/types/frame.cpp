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
std::optional<Place> read_place(Dwarf_Die entry, unsigned attribute, Dwarf_Addr code,
                                std::optional<Place> frame_base) {
  Dwarf_Attribute location;
  Dwarf_Op* step = nullptr;
  size_t steps = 0;
  if (!dwarf_attr(&entry, attribute, &location) ||
      dwarf_getlocation_addr(&location, code, &step, &steps, 1) != 1) {
    return {};
  }
  const bool is_below_frame_end = steps == 3 && step[0].atom == DW_OP_call_frame_cfa &&
                                  step[1].atom == DW_OP_consts && step[2].atom == DW_OP_plus;
  if (is_below_frame_end) return Place{Base::kFrameEnd, step[1].number};
  if (steps != 1) return {};
  const int atom = step->atom;
  if (atom == DW_OP_breg0 + kFramePointerRegister) return Place{Base::kFramePointer, step->number};
  if (atom == DW_OP_breg0 + kStackPointerRegister) return Place{Base::kStackPointer, step->number};
  if (atom == DW_OP_fbreg && frame_base) {
    return Place{frame_base->base, frame_base->offset + step->number};
  }
  if (attribute != DW_AT_frame_base) return {};
  if (atom == DW_OP_call_frame_cfa) return Place{Base::kFrameEnd, 0};
  if (atom == DW_OP_reg0 + kFramePointerRegister) return Place{Base::kFramePointer, 0};
  if (atom == DW_OP_reg0 + kStackPointerRegister) return Place{Base::kStackPointer, 0};
  return {};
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
        const auto place = read_place(child, DW_AT_location, code, frame_base);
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
  search.frame_base = read_place(*function, DW_AT_frame_base, search.code, {});
  search.add_scope(*function, 0);
  return DWARF_CB_ABORT;
}

}  // namespace

std::vector<Frame> current_frames() {
  std::vector<Frame> frames;
  _Unwind_Backtrace(add_frame, &frames);
  return frames;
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
