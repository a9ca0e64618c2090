// The destructor frees what the constructor mapped.
// RUN: %{finds}
// RUN: %{fixes omp++}
class Buffer {
 public:
  Buffer(int n, int value) : n_(n), x_(new int[n]) {
    for (int i = 0; i < n; i++) x_[i] = value;
#pragma omp target enter data map(to: x_[0:n_])
  }
  ~Buffer() {
    // CHECK: :[[@LINE+1]]:{{.*}} [unbalanced-mapping]
    delete[] x_;
  }
  int sum() const {
    int total = 0, *x = x_, n = n_;
#pragma omp target map(tofrom: total)
    for (int i = 0; i < n; i++) total += x[i];
    return total;
  }

 private:
  int n_;
  int *x_;
};

int main() {
  int wrong = 0;
  for (int value = 1; value <= 10; value++) wrong += Buffer(8, value).sum() != 8 * value;
  return wrong;
}
