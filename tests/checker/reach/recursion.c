// A kernel at the bottom of two functions that call each other, to a depth that is not known.
// RUN: %{passes acc}
// RUN: %{finds WRONG}
static double level[32];
static void descend(int depth);

static void smooth(int depth) {
  if (depth > 0) return descend(depth - 1);
#pragma acc parallel loop present(level)
  for (int i = 0; i < 32; i++) level[i] += 1;
}

static void descend(int depth) { smooth(depth); }

static int gcd(int x, int y) { return y ? gcd(y, x % y) : x; }

int main(int argc, char **argv) {
#pragma acc enter data copyin(level)
  descend(argc + 20);
  const int unrelated = gcd(argc, 12);
#ifndef WRONG
#pragma acc update self(level)
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  return level[3] != unrelated;
}
