// Which variant runs depends on the device, so the call counts as unseen code.
// RUN: %{gives up}
// CHECK: not checked: it is not known what this goes on to call
void on_device(int *x);
#pragma omp declare variant(on_device) match(construct = {dispatch})
void clear(int *x) { x[0] = 0; }

int main(void) {
  int x[1] = {1}, y;
#pragma omp target enter data map(to: x)
#pragma omp dispatch
  clear(x);
#pragma omp target map(from: y)
  y = x[0];
  return y;
}
