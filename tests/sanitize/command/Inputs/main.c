#include <stdio.h>

void scale(double* values, int n);

int main(void) {
  double values[4] = {1, 2, 3, 4};
  scale(values, 4);
  printf("%g\n", values[3]);
}
