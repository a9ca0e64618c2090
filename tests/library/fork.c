// A child that is forked while other threads are in libferry can allocate, free and call it.
// RUN: gcc %{acc} %s %{checked-libferry} -pthread -o %t && ferry run %t
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness.h"

enum { ROWS = 20000, THREADS = 2, FORKS = 10, PATIENCE_SECONDS = 120 };

static atomic_int is_over;
static FILE* nowhere;

static double** new_table(void) {
  double** table = malloc(ROWS * sizeof *table);
  for (int i = 0; i < ROWS; i++) table[i] = filled(2, i);
  return table;
}

static void add_one_on_device(double** table) {
  double last = table[ROWS - 1][1];
  ferry_copyin(table);
  DEVICE_LOOP(table)
  for (int i = 0; i < ROWS; i++) table[i][1]++;
  EXPECT(table[ROWS - 1][1] == last);
  ferry_copyout(table);
  EXPECT(table[ROWS - 1][1] == last + 1);
}

/* The runtime's own locks are not safe across a fork, so these threads use no device. */
static void* keep_busy(void* table) {
  while (!is_over) {
    ferry_print_plan((double**)table, nowhere);
    usleep(100);
  }
  return NULL;
}

int main(void) {
  double** busy = new_table();
  double** table = new_table();
  add_one_on_device(table);
  nowhere = fopen("/dev/null", "w");
  ferry_copyin(busy);
  pthread_t thread[THREADS];
  for (int t = 0; t < THREADS; t++) pthread_create(&thread[t], NULL, keep_busy, busy);

  for (int i = 0; i < FORKS; i++) {
    if (fork() == 0) {
      alarm(PATIENCE_SECONDS);
      free(busy[i]);
      ferry_print_plan(table, nowhere);
      add_one_on_device(table);
      _exit(0);
    }
    int status = -1;
    wait(&status);
    EXPECT(status == 0);
  }
  is_over = 1;
  for (int t = 0; t < THREADS; t++) pthread_join(thread[t], NULL);
  ferry_delete(busy);
  return 0;
}
