// One struct is a section too.
// RUN: %{finds}
// RUN: %{fixes omp}
struct settings { int scale, shift; };

static void apply(const struct settings *s, int *y) {
// CHECK: :[[@LINE+1]]:{{.*}} [missing-range]
#pragma omp target map(to: s) map(from: y[0:4])
  for (int i = 0; i < 4; i++) y[i] = i * s->scale + s->shift;
}

int main(void) {
  struct settings s = {3, 1};
  int y[4];
  apply(&s, y);
  return y[3] != 10;
}
