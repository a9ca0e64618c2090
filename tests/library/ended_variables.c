// A mapped stack variable that has ended is never written to, whoever has its place by then.
// RUN: %{each-device} %s %t
// RUN: %{each-device} %s %t -O0
#include "harness.h"

enum { N = 64 };

typedef struct {
  double* work;
  double* result;
} Job;

__attribute__((noinline)) static void run_with_local(Job* job) {
  double work[N];
  for (int i = 0; i < N; i++) work[i] = i;
  job->work = work;
  ferry_copyin(job);
  DEVICE_ONCE(job)* job->result = job->work[N - 1]++;
  ferry_update_host(job, "work");
  EXPECT(work[N - 1] == N);
}

__attribute__((noinline)) static void finish_beside_other_locals(Job* job) {
  volatile long guard[4 * N];
  for (int i = 0; i < 4 * N; i++) guard[i] = 7;
  ferry_copyout(job);
  for (int i = 0; i < 4 * N; i++) EXPECT(guard[i] == 7);
}

__attribute__((noinline)) static void map_local_root(double* result) {
  Job job = {NULL, result};
  ferry_copyin(&job);
}

/* The optimiser gives both arrays one place in the frame. */
static void within_one_frame(Job* job) {
  {
    double work[N] = {1};
    job->work = work;
    ferry_copyin(job);
  }
  {
    long guard[N];
    for (int i = 0; i < N; i++) guard[i] = 7;
    __asm__ volatile("" : : "r"(guard) : "memory");
    ferry_copyout(job);
    for (int i = 0; i < N; i++) EXPECT(guard[i] == 7);
  }
}

int main(void) {
  Job* job = malloc(sizeof *job);
  job->result = filled(1, 0);
  run_with_local(job);
  finish_beside_other_locals(job);
  EXPECT(*job->result == N - 1 && !IS_PRESENT(job));

  within_one_frame(job);

  /* A root that has ended takes its graph with it, as a freed one does. */
  map_local_root(job->result);
  EXPECT(IS_PRESENT(job->result));
  EXPECT_ERROR(ferry_delete(job), FERRY_ERROR_NOT_MAPPED, "");
  EXPECT(!IS_PRESENT(job->result));
  return 0;
}
