void scale(double* values, int n) {
#pragma acc parallel loop copyin(values[0 : n])
  for (int i = 0; i < n; i++) values[i] *= 2;
}
