// With no caller in sight, the data may be present, and unseen code may do anything.
// RUN: %{gives up}
// CHECK: not checked: the code of 'exchange' was not seen
void exchange(double *x);

void step(double *x, double *work, int n) {
#pragma acc parallel loop present(x) create(work[0:n])
  for (int i = 0; i < n; i++) x[i] += work[i];
  exchange(x);
  x[0] += x[n - 1];
  exchange(x);
#pragma acc parallel loop
  for (int i = 0; i < n; i++) x[i] *= 2;
#pragma acc exit data delete(x)
}
