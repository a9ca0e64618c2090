// Puts libferry between the program and its offloading runtime.
//
// The program reaches a function such as GOACC_update through a slot in its table of imports, and
// libferry writes a function of its own there. Defining the same name would work only where libferry
// is linked before the runtime, and build systems often list them the other way round.
#pragma once

#include <span>
#include <vector>

namespace ferry::directives {

struct StandIn {
  const char* name;
  void* function;
  void** next;  // receives the runtime's own
};

// Each adapter lists its functions.
std::vector<StandIn> libgomp_stand_ins();
std::vector<StandIn> libomptarget_stand_ins();

// Null if libgomp is not loaded, or has no such function.
void* find_in_libgomp(const char* name);

// The runtime's function that one of ours stands in for.
template <auto Function>
inline decltype(Function) next = nullptr;

template <auto Function>
StandIn stand_in(const char* name) {
  return {name, reinterpret_cast<void*>(Function), reinterpret_cast<void**>(&next<Function>)};
}

}  // namespace ferry::directives
