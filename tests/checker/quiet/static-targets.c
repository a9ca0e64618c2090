// A `static` variable can be on the device, and be updated, wherever device code names it.
// RUN: %{passes omp}
// RUN: ferry check %s | FileCheck %s
// CHECK: analysed 7 of 7 directives
static double gain = 1;
#pragma omp declare target(gain)

#pragma omp declare target
static void amplify(double *u) {
#pragma omp parallel for
  for (int i = 0; i < 8; i++) u[i] *= gain;
}
#pragma omp end declare target

int main(void) {
  double u[8] = {1};
  gain = 2;
#pragma omp target update to(gain)
#pragma omp target map(tofrom : u)
  amplify(u);
#pragma omp target teams distribute parallel for map(tofrom : u)
  for (int i = 0; i < 8; i++) u[i] += gain;
  return u[0] != 4;
}
