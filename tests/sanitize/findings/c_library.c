// The C library's reads and writes count as the program's own.
// RUN: %{both acc} && %{both acc-O2} && %{both clang}
#include <stdio.h>
#include <string.h>

int main(int argc, char** /*argv*/) {
  char name[32] = "old";
  double values[32] = {0};
  double copy[32];
  int seen = 0;
#pragma acc data copyin(name, values)
#pragma omp target data map(to : name, values)
  {
#pragma acc serial
#pragma omp target
    name[0] = values[31] = 'O';
#ifndef WRONG
#pragma acc update self(name, values)
#pragma omp target update from(name, values)
#endif
    // CHECK: :[[@LINE+1]]:{{.*}} error: the host reads an old value of 'name[0]' [stale-on-host]
    printf("%d %s\n", argc, name);
    // CHECK: :[[@LINE+1]]:{{.*}} error: the host reads an old value of 'values[31]' [stale-on-host]
    memcpy(copy, values, argc * sizeof values);
    // CHECK: :[[@LINE+1]]:{{.*}} error: the host reads an old value of 'values[31]' [stale-on-host]
    fwrite(values, sizeof values, 1, tmpfile());

    snprintf(name, sizeof name, "%d", 6 + argc);
#ifndef WRONG
#pragma acc update device(name)
#pragma omp target update to(name)
#endif
#pragma acc serial copyout(seen)
#pragma omp target map(from : seen)
    {
      // CHECK: :[[@LINE+1]]:{{.*}} error: the device reads an old value of 'name[0]' [stale-on-device]
      seen = name[0] == '7';
    }
  }
  return seen && copy[31] == 'O' ? 0 : 3;
}
