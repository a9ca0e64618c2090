// An OpenACC kernel may use a pointer that no clause names, or `present` with no section. If its data is present, NVIDIA's
// compiler passes the device's address, and many codes rely on that. GCC passes the host's. So that
// such a code can be checked at all, its kernels get the device's address here.
#pragma once

#include <deque>

#include "sanitizer/runtimes/libgomp.h"

namespace ferry::sanitizer::libgomp {

// It changes the clauses to name its own copies of those pointers, so it must outlive the kernel.
class ImplicitPointers {
 public:
  ImplicitPointers(Clauses& given, Address caller);
  ImplicitPointers(const ImplicitPointers&) = delete;
  ImplicitPointers& operator=(const ImplicitPointers&) = delete;

 private:
  std::vector<unsigned short> kinds_;
  std::deque<Address> copies_;
};

}  // namespace ferry::sanitizer::libgomp
