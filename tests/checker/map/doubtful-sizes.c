// An unsigned test does not show that a size is positive, and nor does another call of the function.
// RUN: %{maps acc}
#include <stdlib.h>

static void clear_and_add(double* u, double* cleared, int count) {
  for (int i = 0; i < count; i++) cleared[i] = 0;
#pragma acc parallel loop
  for (int i = 0; i < 8; i++) u[i] += 1;
}

int main(int argc, char** argv) {
  double* u = calloc(argc + 7, sizeof *u);
  double on_host[4];
  clear_and_add(u, u, 4);
  clear_and_add(u, on_host, argc - 1);
  const size_t none = argc - 1;
  if (none - 1 > 0) {
    for (size_t i = 0; i < none; i++) u[i] = 5;
#pragma acc parallel loop
    for (int i = 0; i < 8; i++) u[i] += 1;
  }
  return u[0] != 3;
}
