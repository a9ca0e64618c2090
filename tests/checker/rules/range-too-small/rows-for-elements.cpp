// A matrix is mapped by its number of rows.
// RUN: %{finds}
// RUN: %{breaks omp++}
// RUN: %{fixes omp++}
struct Matrix {
  int rows, columns;
  float *cell;
  Matrix(int r, int c) : rows(r), columns(c), cell(new float[r * c]()) {}
  ~Matrix() { delete[] cell; }
  void fill(float value) {
    float *p = cell;
    const int m = rows, n = columns;
// CHECK: :[[@LINE+1]]:{{.*}} [range-too-small]
#pragma omp target teams distribute parallel for collapse(2) map(from: p[0:m])
    for (int i = 0; i < m; i++)
      for (int j = 0; j < n; j++) p[i * n + j] = value;
  }
};

int main() {
  Matrix a(6, 9);
  a.fill(2);
  return a.cell[53] != 2;
}
