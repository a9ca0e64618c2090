// default(present) does not apply to a private array.
// RUN: %{passes acc}
int main(void) {
  int pair[2], y[4];
#pragma acc data copyout(y)
#pragma acc parallel loop gang private(pair) default(present)
  for (int i = 0; i < 4; i++) {
    pair[0] = pair[1] = i;
    y[i] = pair[0] + pair[1];
  }
  return y[3] != 6;
}
