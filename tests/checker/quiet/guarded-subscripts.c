// Conditions and breaks keep the subscripts inside the section.
// RUN: %{passes acc}
int main(void) {
  int n = 10, x[12] = {0}, y[10];
#pragma acc parallel loop copyin(x[0:n]) copyout(y)
  for (int i = 0; i < 16; i++) {
    if (i >= n) continue;
    y[i] = (i > 0 ? x[i - 1] : 0) + (i + 1 < n ? x[i + 1] : 0) + x[(i + 1) % n];
    for (int k = 0; k < 12; k++) {
      if (x[k] == 0) break;
    }
  }
  return y[9];
}
