// An OpenMP construct raises a reference count once, however many of its items lie in the data.
// RUN: %{passes omp}
struct table { int rows; double cell[16]; };

static double filled(void) {
  struct table t = {16};
#pragma omp target enter data map(to: t, t.cell[0:16])
#pragma omp target
  for (int i = 0; i < 16; i++) t.cell[i] = i;
#pragma omp target exit data map(from: t)
  return t.cell[3];
}

int main(void) { return filled() != 3; }
