// Both arms of an `if` on one line get their braces in the usual style.
// RUN: %{maps acc}
// RUN: %{reads}
int main(void) {
  double u[100] = {0}, seen = 0;
  for (int step = 0; step < 50; step++) {
#pragma acc parallel loop
    for (int i = 0; i < 100; i++) u[i] += 1;
    // CHECK: if (step % 25 == 0) {
    // CHECK: {{^    }}} else if (step == 7) {
    if (step % 25 == 0) seen += u[3]; else if (step == 7) u[3] = 2;
  }
  return seen != 21;
}
