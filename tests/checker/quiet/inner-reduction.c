// OpenACC compilers give each iteration its own scalars.
// RUN: %{passes acc}
int main(void) {
  int sum, y[4];
#pragma acc parallel loop gang copyout(y)
  for (int i = 0; i < 4; i++) {
    sum = 0;
#pragma acc loop vector reduction(+: sum)
    for (int k = 0; k < 8; k++) sum += k;
    y[i] = sum;
  }
  return y[3] != 28;
}
