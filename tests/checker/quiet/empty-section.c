// A directive that is skipped only where its section is empty leaves nothing out.
// RUN: %{passes acc}
#include <stdlib.h>

int main(int argc, char** argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 64;
  double* u = calloc(n, sizeof *u);
#pragma acc enter data copyin(u[0 : n])
  for (int i = 1; i < n / 4; i++) u[i] = i;
#pragma acc update device(u[1 : n / 4 - 1]) if (n / 4 - 1 > 0)
#pragma acc parallel loop present(u[0 : n])
  for (int i = 0; i < n; i++) u[i] += 1;
#pragma acc exit data copyout(u[0 : n])
  const int is_wrong = u[0] != 1;
  free(u);
  return is_wrong;
}
