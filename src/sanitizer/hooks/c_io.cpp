// What the C library's input and output functions read and write.
#include <printf.h>
#include <sys/types.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>

#include "sanitizer/hooks/wrap.h"

using namespace ferry;
using namespace ferry::sanitizer;

namespace {

size_t size_of_text(const char* text) {
  return static_cast<const char*>(rawmemchr(text, 0)) - text + 1;
}

// With a precision, a string need not end.
bool has_string_precision(const char* format) {
  for (const char* dot = format; (dot = std::strchr(dot, '.')); ++dot) {
    if (dot[1 + std::strspn(dot + 1, "*0123456789")] == 's') return true;
  }
  return false;
}

// The other arguments were read when they were passed.
void note_strings(const char* format, va_list original, Address caller) {
  constexpr size_t kMostArguments = 32;
  int types[kMostArguments];
  if (!std::strchr(format, 's')) return;
  const size_t count = std::min(parse_printf_format(format, kMostArguments, types), kMostArguments);
  va_list arguments;
  va_copy(arguments, original);
  for (size_t i = 0; i < count; ++i) {
    if (types[i] == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE)) {  // NOLINT(bugprone-branch-clone)
      va_arg(arguments, long double);
    } else if (types[i] == PA_DOUBLE) {
      va_arg(arguments, double);
    } else if (const char* text = va_arg(arguments, const char*); text && types[i] == PA_STRING) {
      note_read(text, has_string_precision(format) ? 1 : size_of_text(text), caller);
    }
  }
  va_end(arguments);
}

int print(FILE* stream, const char* format, va_list arguments, Address caller) {
  note_strings(format, arguments, caller);
  return std::vfprintf(stream, format, arguments);
}

}  // namespace

FERRY_WRAP(int, printf, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = print(stdout, format, arguments, FERRY_CALLER);
  va_end(arguments);
  return length;
}

FERRY_WRAP(int, fprintf, FILE* stream, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = print(stream, format, arguments, FERRY_CALLER);
  va_end(arguments);
  return length;
}

FERRY_WRAP(int, snprintf, char* buffer, size_t room, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  note_strings(format, arguments, FERRY_CALLER);
  const int length = std::vsnprintf(buffer, room, format, arguments);
  va_end(arguments);
  note_write(buffer, std::min<size_t>(room, length + 1), FERRY_CALLER);
  return length;
}

FERRY_WRAP(int, sprintf, char* buffer, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  note_strings(format, arguments, FERRY_CALLER);
  const int length = std::vsprintf(buffer, format, arguments);
  va_end(arguments);
  note_write(buffer, length + 1, FERRY_CALLER);
  return length;
}

FERRY_WRAP(int, puts, const char* text) {
  note_read(text, size_of_text(text), FERRY_CALLER);
  return __real_puts(text);
}

FERRY_WRAP(int, fputs, const char* text, FILE* stream) {
  note_read(text, size_of_text(text), FERRY_CALLER);
  return __real_fputs(text, stream);
}

FERRY_WRAP(size_t, fwrite, const void* data, size_t each, size_t count, FILE* stream) {
  note_read(data, each * count, FERRY_CALLER);
  return __real_fwrite(data, each, count, stream);
}

FERRY_WRAP(FILE*, fopen, const char* path, const char* mode) {
  ferry_host_function_called_("fopen", FERRY_CALLER);
  return __real_fopen(path, mode);
}

FERRY_WRAP(size_t, fread, void* data, size_t each, size_t room, FILE* stream) {
  const size_t count = __real_fread(data, each, room, stream);
  note_write(data, each * count, FERRY_CALLER);
  return count;
}

FERRY_WRAP(char*, fgets, char* buffer, int room, FILE* stream) {
  char* line = __real_fgets(buffer, room, stream);
  if (line) note_write(line, size_of_text(line), FERRY_CALLER);
  return line;
}

// A program may have a `read` or `write` of its own, with other arguments. These names are libc's.
#pragma GCC visibility push(default)
extern "C" {
ssize_t __read(int, void*, size_t);         // NOLINT(bugprone-reserved-identifier)
ssize_t __write(int, const void*, size_t);  // NOLINT(bugprone-reserved-identifier)
}
#pragma GCC visibility pop

FERRY_WRAP(ssize_t, read, int descriptor, void* data, size_t room) {
  if (__real_read != __read) return __real_read(descriptor, data, room);
  const ssize_t size = __read(descriptor, data, room);
  if (size > 0) note_write(data, size, FERRY_CALLER);
  return size;
}

FERRY_WRAP(ssize_t, write, int descriptor, const void* data, size_t size) {
  if (__real_write != __write) return __real_write(descriptor, data, size);
  note_read(data, size, FERRY_CALLER);
  return __write(descriptor, data, size);
}
