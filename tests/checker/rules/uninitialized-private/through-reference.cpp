// The private copy is read in a method, by way of `this`.
// RUN: %{finds}
// RUN: %{fixes omp++}
struct Generator {
  unsigned state;
  unsigned next() { return state = state * 3 + 1; }
};

int main() {
  Generator generator{2};
  unsigned first[1];
// CHECK: :[[@LINE+1]]:{{.*}} [uninitialized-private]
#pragma omp target private(generator) map(from: first)
  first[0] = generator.next();
  return first[0] != 7;
}
