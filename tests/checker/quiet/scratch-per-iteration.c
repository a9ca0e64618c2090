// Scratch that is private, indexed by the iteration, or only ever updated atomically.
// RUN: %{passes omp}
int main(void) {
  int work[10][2], y[10], hits = 0, t;
#pragma omp target teams distribute parallel for private(t) map(alloc: work) map(from: y) map(tofrom: hits)
  for (int i = 0; i < 10; i++) {
    int own[2];
    for (int k = 0; k < 2; k++) own[k] = work[i][k] = i;
    t = own[1] + work[i][0];
    y[i] = t;
#pragma omp atomic
    hits++;
  }
  return y[9] != 18 || hits != 10;
}
