/* Times loops of only malloc and free, through libferry and straight to glibc. */
#include "measure.h"

void* glibc_malloc(size_t size) __asm__("__libc_malloc");
void glibc_free(void* block) __asm__("__libc_free");

enum { CALLS = 20000000, MOST_LIVE = 2000000 };
static void* volatile blocks[MOST_LIVE];

/* Allocates `live` blocks, then frees them, until CALLS have been made. Sizes go up to `spread`. */
#define CHURN(allocate, release, live, spread)                         \
  for (unsigned round = 0; round < CALLS / (live); round++) {          \
    for (unsigned i = 0; i < (live); i++) {                            \
      blocks[i] = allocate(40 + (round + i) * 2654435761U % (spread)); \
    }                                                                  \
    for (unsigned i = 0; i < (live); i++) release(blocks[i]);          \
  }

#define COMPARE(name, live, spread)                                     \
  for (int repeat = 0; repeat < 3; repeat++) {                          \
    TIME(name "_glibc", CHURN(glibc_malloc, glibc_free, live, spread)); \
    TIME(name "_ferry", CHURN(malloc, free, live, spread));             \
  }

int main(void) {
  COMPARE("one", 1, 1)
  COMPARE("mixed", 1000, 512)
  COMPARE("many", MOST_LIVE, 1)
  return 0;
}
