// RUN: %{both omp-cxx} && %{both acc-cxx} && %{both clang-cxx}
struct Counter {
  int count;
  // CHECK: :[[@LINE+1]]:{{.*}} error: the device reads '{{.*}}count', which is private and has no value yet [uninitialized-private]
  int next() const { return count + 1; }
};

int main() {
  Counter counter{2};
  int result[1];
#ifdef WRONG
#pragma acc serial private(counter) copyout(result)
#pragma omp target private(counter) map(from : result)
#else
#pragma acc serial firstprivate(counter) copyout(result)
#pragma omp target firstprivate(counter) map(from : result)
#endif
  result[0] = counter.next();
  return result[0] == 3 ? 0 : 3;
}
