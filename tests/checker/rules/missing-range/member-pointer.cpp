// A method names a pointer member with no section.
// RUN: %{finds}
// RUN: %{fixes acc++}
class Signal {
 public:
  explicit Signal(int length) : length_(length), sample_(new float[length]()) {}
  void lift() {
    float *sample = sample_;
// CHECK: :[[@LINE+1]]:{{.*}} [missing-range]
#pragma acc parallel loop copy(sample)
    for (int i = 0; i < length_; i++) sample[i] += 1;
  }
  float last() const { return sample_[length_ - 1]; }

 private:
  int length_;
  float *sample_;
};

int main() {
  Signal signal(40);
  signal.lift();
  return signal.last() != 1;
}
