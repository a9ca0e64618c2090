// Members that are mapped one by one are still reached through one `this`.
// RUN: ferry check %s
struct Counter {
  int value[4] = {}, size = 4;
  void bump() {
#pragma omp target data map(value[0:4]) map(size)
#pragma omp target
    for (int i = 0; i < size; i++) value[i]++;
  }
};

int main() {
  Counter counter;
  counter.bump();
  return counter.value[3] != 1;
}
