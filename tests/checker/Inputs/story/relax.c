void relax(double *field, const double *source, int n) {
#pragma acc parallel loop present(field[0:n], source[0:n])
  for (int i = 0; i < n; i++) field[i] = (field[i] + source[i]) / 2;
}

double total(const double *flux, int n) {
  double sum = 0;
#pragma acc parallel loop copyin(flux) reduction(+: sum)
  for (int i = 0; i < n; i++) sum += flux[i];
  return sum;
}
