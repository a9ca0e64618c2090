// A class maps in its constructor and unmaps in its destructor, and is returned and moved.
// RUN: %{passes omp++}
#include <utility>

class Array {
 public:
  explicit Array(int n) : n_(n), x_(new int[n]()) {
    int *x = x_;
#pragma omp target enter data map(to: x[0:n])
  }
  Array(Array &&other) noexcept : n_(other.n_), x_(std::exchange(other.x_, nullptr)) {}
  ~Array() {
    if (!x_) return;
    int *x = x_;
#pragma omp target exit data map(delete: x[0:n_])
    delete[] x_;
  }
  void add(int k) {
    int *x = x_, n = n_;
#pragma omp target
    for (int i = 0; i < n; i++) x[i] += k;
  }
  int at(int i) {
    int *x = x_;
#pragma omp target update from(x[i:1])
    return x[i];
  }

 private:
  int n_;
  int *x_;
};

static Array filled(int n, int k) {
  Array made(n);
  made.add(k);
  return made;
}

int main() {
  Array first = filled(5, 3);
  Array second(std::move(first));
  return second.at(4) != 3 || filled(2, 1).at(0) != 1;
}
