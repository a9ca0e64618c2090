// A device that a test can look into, and whose calls can be made to fail.
#pragma once

#include <ferry.h>

#include <cstddef>

namespace ferry::test::fake_device {

const ferry_runtime_* runtime();

// Makes one call fail, after this many have succeeded. A negative number calls that off.
void fail_after(long calls);
bool has_failed();

// Null if the object is not present.
void* find(const void* host);
template <typename Object>
Object* image_of(const Object* host) {
  return static_cast<Object*>(find(host));
}

// As a program's own `enter data copyin` and `exit data delete`.
void enter(void* host, size_t bytes);
void leave(void* host);

// Whether it has neither memory in use nor entries in its present table.
bool is_empty();

}  // namespace ferry::test::fake_device
