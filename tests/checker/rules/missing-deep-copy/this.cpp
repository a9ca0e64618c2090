// The constructor sends the object, and not its elements.
// RUN: %{finds}

template <typename T>
class Array {
 public:
  explicit Array(int n) : n_(n), data_(new T[n]()) {
#pragma acc enter data copyin(this[0:1])
  }
  ~Array() {
#pragma acc exit data delete(this[0:1])
    delete[] data_;
  }
#pragma acc routine seq
  T &operator[](int i) { return data_[i]; }

 private:
  int n_;
  T *data_;
};

int main() {
  Array<int> a(10);
#pragma acc parallel loop present(a)
  // CHECK: :[[@LINE+1]]:{{.*}} [missing-deep-copy]
  for (int i = 0; i < 10; i++) a[i] = i;
  return a[9] != 9;
}
