// A team's copy is shared by the team's threads.
// RUN: %{finds}
// RUN: %{fixes omp}
int main(void) {
  int mirror, deck[50], flipped[50];
  for (int i = 0; i < 50; i++) deck[i] = i;
#pragma omp target map(to: deck) map(from: flipped)
#pragma omp teams private(mirror)
#pragma omp loop
  for (int i = 0; i < 50; i++) {
    // CHECK: :[[@LINE+1]]:{{.*}} [missing-private]
    mirror = 49 - i;
    flipped[mirror] = deck[i];
  }
  return flipped[0] != 49;
}
