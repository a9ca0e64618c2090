// A macro may begin the declaration of a global that the device needs.
// RUN: %{maps acc}
// RUN: %{maps as omp}
#define SHARED __attribute__((used))

SHARED double gravity;

double flux(double depth) {
  return gravity * depth;
}

int main(void) {
  double u[100];
  gravity = 10;
#pragma acc parallel loop
  for (int i = 0; i < 100; i++) u[i] = flux(i);
  return u[3] != 30;
}
