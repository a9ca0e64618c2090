// Each element is read only after an earlier pass has written it.
// RUN: %{passes acc}
int main(void) {
  int fibonacci[12], sums[4];
#pragma acc serial copyout(fibonacci, sums)
  {
    fibonacci[0] = fibonacci[1] = 1;
    for (int i = 2; i < 12; i++) fibonacci[i] = fibonacci[i - 1] + fibonacci[i - 2];
    for (int k = 0; k < 3; k++)
      for (int i = 0; i < 4; i++) {
        if (k > 0) sums[i] += k;
        else sums[i] = 0;
      }
  }
  return fibonacci[11] != 144 || sums[3] != 3;
}
