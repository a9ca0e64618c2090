// The function that one of ours stands in front of. It is found at the first call, which may
// precede every constructor.
#pragma once

#include <dlfcn.h>

#include <atomic>

namespace ferry::heap {

template <const char* Name, typename Signature>
struct Next;

template <const char* Name, typename Result, typename... Arguments>
struct Next<Name, Result(Arguments...)> {
  using Function = Result (*)(Arguments...) noexcept;

  static Function find() { return reinterpret_cast<Function>(dlsym(RTLD_NEXT, Name)); }

  static Result find_and_call(Arguments... arguments) noexcept {
    function = find();
    return call(arguments...);
  }

  static Result call(Arguments... arguments) noexcept {
    return function.load(std::memory_order_relaxed)(arguments...);
  }

  static constinit inline std::atomic<Function> function = find_and_call;
};

}  // namespace ferry::heap
