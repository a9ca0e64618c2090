// Two queues may update one counter in any order, if both do it atomically.
// RUN: %{both acc}
int main(void) {
  int hits[1] = {0};
#pragma acc data copy(hits)
  {
    for (int queue = 1; queue <= 2; queue++) {
#pragma acc parallel loop present(hits) async(queue)
      for (int i = 0; i < 8; i++) {
#ifndef WRONG
#pragma acc atomic
#endif
        // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} while queue 1 may still write it [async-no-wait]
        hits[0]++;
      }
    }
#pragma acc wait
  }
  return hits[0] == 16 ? 0 : 3;
}
