// The result of acc_copyin is kept in place of the host's pointer.
// RUN: %{finds}
#include <openacc.h>

#include <algorithm>

struct Buffer {
  double *data;
};

int main() {
  double values[8] = {};
  Buffer buffer{static_cast<double *>(acc_copyin(values, sizeof values))};
  // CHECK: :[[@LINE+1]]:{{.*}} [device-pointer-on-host]
  std::fill(buffer.data, buffer.data + 8, 1.0);
  acc_delete(values, sizeof values);
}
