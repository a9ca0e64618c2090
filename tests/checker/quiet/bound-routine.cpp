// A function that a `bind` clause names is device code, with no directive of its own.
// RUN: ferry check %s
int halve(int x);
#pragma acc routine(halve) seq bind("halve_fast")

#pragma acc routine seq bind(twice_fast)
int twice(int x) { return x + x; }

#pragma acc routine seq bind(negate_fast)
auto negate = [](int x) { return -x; };

int negate_fast(int x) { return ~x + 1; }
int twice_fast(int x) { return x << 1; }
int halve_fast(int x) { return x >> 1; }

int main() {
  int y = 0;
#pragma acc serial copyout(y)
  y = halve_fast(twice_fast(negate_fast(-3)));
  return y != 3;
}
