// Works out a type's links from its parts, and knows the library types that need special care.
#pragma once

#include <string_view>

#include "types/type.h"

namespace ferry {

// These tell libstdc++'s deque from libc++'s.
inline constexpr size_t kGnuDequeSize = 80;
inline constexpr size_t kLlvmDequeSize = 48;

// Each needs the type's members or element to be complete.
void lay_out_array(Type& array);
void lay_out_record(Type& record);

// What a pointer is, from the name of the struct that it points at.
Link link_to_record(std::string_view record_name);

// Whether pointers to this struct serve only to allocate and free, which no kernel does.
bool is_bookkeeping(std::string_view record_name);

// Whether objects of this struct belong to the host, wherever they lie.
bool is_host_state(std::string_view record_name);

}  // namespace ferry
