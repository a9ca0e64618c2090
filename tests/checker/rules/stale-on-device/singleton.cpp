// The settings live behind an accessor, and are changed through a reference.
// RUN: %{finds}
// RUN: %{breaks omp++}
// RUN: %{fixes omp++}
struct Settings {
  int offset = 1;
};

static Settings &settings() {
  static Settings only;
  return only;
}

static void raise(int &value) { value += 10; }

int main() {
  Settings &s = settings();
  int y[3];
#pragma omp target enter data map(to: s)
  raise(settings().offset);
#pragma omp target map(from: y)
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
  for (int i = 0; i < 3; i++) y[i] = i + s.offset;
#pragma omp target exit data map(delete: s)
  return y[2] != 13;
}
