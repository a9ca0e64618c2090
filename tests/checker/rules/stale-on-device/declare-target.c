// A map of a declared global sends nothing, since it is always present.
// RUN: %{finds}
// RUN: %{fixes omp}
#pragma omp declare target
int postage[2];
#pragma omp end declare target

static void set_rates(int base, int per_gram) {
  postage[0] = base;
  postage[1] = per_gram;
#pragma omp target enter data map(to: postage)
}

int main(void) {
  int cost[6];
  set_rates(50, 3);
#pragma omp target map(from: cost)
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
  for (int g = 0; g < 6; g++) cost[g] = postage[0] + g * postage[1];
  return cost[5] != 65;
}
