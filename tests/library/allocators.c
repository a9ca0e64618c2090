// Every function of the malloc family is tracked, from any thread, and any thread may call.
// RUN: %{each-device} %s %t -pthread
// RUN: gcc %{acc} %s %{checked-libferry} -Wl,--no-as-needed -l:libjemalloc.so.2 -o %t && ferry run %t
// RUN: gcc %{acc} %s %{checked-libferry} -o %t && taskset -c 0 ferry run %t
#include <malloc.h>
#include <pthread.h>

#include "harness.h"

enum { BLOCKS = 9, BYTES = 200, THREADS = 4 };

static void* allocate_and_copy(void* result) {
  char** block = calloc(BLOCKS, sizeof *block);
  block[0] = malloc(BYTES);
  block[1] = calloc(BYTES, 1);
  block[2] = realloc(malloc(1), BYTES);
  block[3] = reallocarray(NULL, BYTES, 1);
  block[4] = aligned_alloc(8, BYTES);
  block[5] = memalign(64, BYTES);
  block[6] = valloc(BYTES);
  block[7] = strdup(memset(calloc(BYTES, 1), 'x', BYTES - 1));
  EXPECT(posix_memalign((void**)&block[8], 256, BYTES) == 0);
  for (int i = 0; i < BLOCKS; i++) block[i][BYTES - 1] = 1;

  ferry_copyin(block);
  DEVICE_LOOP(block)
  for (int i = 0; i < BLOCKS; i++) block[i][BYTES - 1]++;
  *(char***)result = block;
  return NULL;
}

int main(void) {
  pthread_t thread[THREADS];
  char** block[THREADS];
  for (int t = 0; t < THREADS; t++) pthread_create(&thread[t], NULL, allocate_and_copy, &block[t]);
  for (int t = 0; t < THREADS; t++) {
    pthread_join(thread[t], NULL);
    for (int i = 0; i < BLOCKS; i++) EXPECT(block[t][i][BYTES - 1] == 1);
    ferry_copyout(block[t]);
    for (int i = 0; i < BLOCKS; i++) EXPECT(block[t][i][BYTES - 1] == 2);
  }
  return 0;
}
