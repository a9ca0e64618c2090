// A kernel cannot call through a function pointer, or a table of virtual functions, that the host made.
// RUN: ferry check %s
// RUN: %{finds WRONG}
#pragma omp begin declare target
struct Shape {
  virtual int sides() const { return 0; }
};
struct Square : Shape {
  int sides() const override { return 4; }
};
int twice(int x) { return 2 * x; }
#pragma omp end declare target

int main() {
  Square square;
  Shape *shape = &square;
  int (*apply)(int) = twice;
  int result = 0;
#pragma omp target map(to: square) map(tofrom: result)
  {
#ifndef WRONG
    Square own;
    shape = &own;
    apply = twice;
#endif
    // CHECK: :[[@LINE+1]]:{{.*}} virtual function {{.*}} [missing-device-routine]
    result = shape->sides();
    // CHECK: :[[@LINE+1]]:{{.*}} through a pointer {{.*}} [missing-device-routine]
    result = apply(result);
  }
  return result != 8;
}
