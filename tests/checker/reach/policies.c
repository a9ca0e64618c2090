// A member with a policy is moved as the policy says, and the others as usual.
// RUN: %{passes acc}
// RUN: %{finds WRONG}
#include <ferry.h>
#include <stdlib.h>

typedef struct {
  double *result, *work;
} Job;
FERRY_POLICY(Job, work, create);

int main(void) {
  Job job = {calloc(8, sizeof(double)), calloc(8, sizeof(double))};
  // CHECK: :[[@LINE+1]]:{{.*}} [uninitialized-on-device]
  ferry_copyin(&job);
#pragma acc parallel loop present(job)
  for (int i = 0; i < 8; i++) {
#ifndef WRONG
    job.work[i] = 3;
#endif
    // CHECK: :[[@LINE+1]]:{{.*}} note: {{.*}}job.work[i]
    job.result[i] = job.work[i];
  }
  ferry_copyout(&job);
  return job.result[7] != 3;
}
