// A reduction implies a copy, even where all else must be present.
// RUN: ferry check %s
int main(void) {
  int x[8] = {1, 2, 3}, bins[2] = {0};
#pragma acc data copyin(x)
#pragma acc parallel loop default(present) reduction(+ : bins)
  for (int i = 0; i < 8; i++) bins[x[i] % 2]++;
  return bins[1] != 2;
}
