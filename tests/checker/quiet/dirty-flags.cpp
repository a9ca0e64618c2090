// A class moves its data only when its own flags say so.
// RUN: %{passes omp++}
class Mirrored {
 public:
  Mirrored() {
    int *x = x_;
#pragma omp target enter data map(alloc: x[0:8])
  }
  ~Mirrored() {
    int *x = x_;
#pragma omp target exit data map(delete: x[0:8])
  }
  int *on_host() {
    int *x = x_;
    if (newer_ == kDevice) {
#pragma omp target update from(x[0:8])
    }
    newer_ = kHost;
    return x;
  }
  int *on_device() {
    int *x = x_;
    if (newer_ == kHost) {
#pragma omp target update to(x[0:8])
    }
    newer_ = kDevice;
    return x;
  }

 private:
  enum { kHost, kDevice } newer_ = kHost;
  int x_[8] = {};
};

int main() {
  Mirrored data;
  for (int step = 0; step < 30; step++) {
    if (step % 7 == 0) data.on_host()[0]++;
    int *x = data.on_device();
#pragma omp target
    for (int i = 0; i < 8; i++) x[i]++;
  }
  return data.on_host()[0] != 35;
}
