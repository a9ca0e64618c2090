// A reduction variable is private, and so is everything under default(private).
// RUN: ferry check %s
int main(void) {
  int t = 5, sum = 0, y[8];
#pragma omp target teams distribute parallel for default(private) shared(y) map(from: y) reduction(+: sum)
  for (int i = 0; i < 8; i++) {
    t = i;
    sum = t;
    y[i] = sum;
  }
  return t != 5 || y[7] != 7;
}
