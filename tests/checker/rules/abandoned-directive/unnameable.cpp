// Where libferry's declarations cannot name a type or an extent, it finds the extents itself.
// RUN: %{finds}
// RUN: %{fixes acc++}
// RUN: not grep '^FERRY_' %t.fixed.cpp
template <typename T>
struct List {
  int n = 8;
  T *data = new T[8]();
#pragma acc shape(data[0:n])
};

class Field {
  int n_ = 8;
  int *data_ = new int[8]();
#pragma acc shape(data_[0:n_])
  // CHECK-COUNT-2: error: 'acc shape' never

 public:
  int last() {
#pragma acc parallel loop copy(this[0:1])
    for (int i = 0; i < n_; i++) data_[i] = i;
    return data_[7];
  }
};

int main() {
  List<int> list;
#pragma acc parallel loop copy(list)
  for (int i = 0; i < list.n; i++) list.data[i] = i;
  return list.data[7] != Field().last();
}
// CHECK-COUNT-2: not checked: this uses the data in a way that is not followed
