// NVIDIA's compiler looks up what an OpenACC kernel's pointers and arrays lead to at each launch,
// and many codes rely on that. GCC passes the host's address for a pointer with no section, and
// keeps an array's old descriptor. So that such codes can be checked at all, both are mended here.
#pragma once

#include <deque>

#include "sanitizer/runtimes/libgomp.h"

namespace ferry::sanitizer::libgomp {

// It changes the clauses to name its own copies of those pointers, so it must outlive the kernel.
class KernelPointers {
 public:
  KernelPointers(Clauses& given, Address caller);
  KernelPointers(const KernelPointers&) = delete;
  KernelPointers& operator=(const KernelPointers&) = delete;

 private:
  std::vector<unsigned short> kinds_;
  std::deque<Address> copies_;
};

}  // namespace ferry::sanitizer::libgomp
