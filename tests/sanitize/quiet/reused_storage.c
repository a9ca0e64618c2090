// Scratch data that was not copied back leaves no mark on what later takes its place.
// RUN: %{passes acc} && %{passes acc-O2}
#include <stdarg.h>
#include <stddef.h>
#include <sys/mman.h>

enum { COUNT = 512 };

static void scribble(long* scratch, int count) {
#pragma acc parallel loop create(scratch[0 : count])
  for (int i = 0; i < count; i++) scratch[i] = i + 1;
}

// The compiler saves the arguments with no instrumentation.
static long last_of(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  long last = 0;
  for (int i = 0; i < count; i++) last = va_arg(arguments, long);
  va_end(arguments);
  return last;
}

int main(int argc, char** /*argv*/) {
  long sum = 0;
  for (int pass = 0; pass < 3; pass++) {
    {
      long on_stack[COUNT * argc];
      scribble(on_stack, COUNT * argc);
    }
    sum += last_of(3, 1L, 2L, 0L);

    const size_t size = COUNT * sizeof(long);
    long* pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sum += pages[5];
    scribble(pages, COUNT);
    munmap(pages, size);
  }
  return sum == 0 ? 0 : 3;
}
