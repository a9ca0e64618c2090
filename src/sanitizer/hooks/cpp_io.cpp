// What std::ostream::write reads and std::istream::read writes.
#include "sanitizer/hooks/wrap.h"

using namespace ferry::sanitizer;

FERRY_WRAP(void*, _ZNSo5writeEPKcl, void* stream, const char* data, long size) {
  if (size > 0) note_read(data, size, FERRY_CALLER);
  return __real__ZNSo5writeEPKcl(stream, data, size);
}

FERRY_WRAP(void*, _ZNSi4readEPcl, void* stream, char* data, long size) {
  if (size > 0) note_write(data, size, FERRY_CALLER);
  return __real__ZNSi4readEPcl(stream, data, size);
}
