// Sixteen loops that each move data, one within another.
// RUN: %{finds}
#define LOOP(k) for (int k = 0; k < argc; k++) { _Pragma("acc update device(seed)")
#define FOUR(k) LOOP(k##0) LOOP(k##1) LOOP(k##2) LOOP(k##3)

int main(int argc, char **argv) {
  int seed[1] = {1}, sum[1] = {0};
#pragma acc enter data copyin(seed, sum)
  FOUR(a) FOUR(b) FOUR(c) FOUR(d)
#pragma acc serial present(seed, sum)
  sum[0] += seed[0];
  }}}} }}}} }}}} }}}}
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  return sum[0];
}
