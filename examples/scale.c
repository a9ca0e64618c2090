/* Wrong on purpose, for `ferry check` to find and fix: the clauses name pointers, not elements. */
#include <stdio.h>
#include <stdlib.h>

static void scale(const double* input, double* output, int count, double factor) {
#pragma acc parallel loop copyin(input) copyout(output)
  for (int i = 0; i < count; i++) output[i] = factor * input[i];
}

int main(void) {
  int count = 1000;
  double* input = malloc(count * sizeof *input);
  double* output = calloc(count, sizeof *output);
  for (int i = 0; i < count; i++) input[i] = i;
  scale(input, output, count, 2);
  printf("2 * 999 = %g\n", output[999]);
  return output[999] != 1998;
}
