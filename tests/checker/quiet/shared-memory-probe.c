// The program asks whether memory is shared, and then checks that it is not.
// RUN: %{passes acc}
int main(void) {
  int shared = 0, x[4] = {0};
#pragma acc serial copyin(shared)
  shared = 1;
#pragma acc parallel loop copyin(x)
  for (int i = 0; i < 4; i++) x[i] = 7;
  if (!shared) return x[3];
  return 1;
}
