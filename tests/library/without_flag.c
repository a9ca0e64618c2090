// A file that is built with no offloading, or with another model's flag, acts on the others' graphs.
// RUN: gcc -g -c -DPLAIN %s %{checked-libferry} -o %t.o
// RUN: gcc %{acc} %s %t.o %{checked-libferry} -o %t && ferry run %t
// RUN: gcc %{omp} %s %t.o %{checked-libferry} -o %t && ferry run %t
// RUN: gcc %{omp} -c -DPLAIN -DUPDATE_ONLY %s %{checked-libferry} -o %t.o
// RUN: gcc %{acc} -DUPDATE_ONLY %s %t.o %{checked-libferry} -o %t && ferry run %t
//
// With no file to borrow the model from, the call fails.
// RUN: gcc -g -c -DPLAIN %s %{checked-libferry} -o %t.o
// RUN: gcc %{acc} -DNO_HEADER %s %t.o %{checked-libferry} -o %t
// RUN: not ferry run %t 2>&1 | FileCheck %s
// CHECK: error: ferry_copyin(x): the program has kernels, but no file that includes ferry.h
#ifndef NO_HEADER
#include <ferry.h>
#endif
#include <stdlib.h>

void send(double** x);
void fetch(double** x);

#ifdef PLAIN
void send(double** x) {
  ferry_copyin(x);
}

void fetch(double** x) {
  ferry_update_host(x);
}
#else
int main(void) {
  double** x = malloc(sizeof *x);
  *x = calloc(1, sizeof **x);
#ifdef UPDATE_ONLY
  ferry_copyin(x);
#else
  send(x);
#endif
#pragma acc serial present(x[0 : 1])
#pragma omp target
  **x = 2;
  const double before = **x;
  fetch(x);
  return before == 0 && **x == 2 ? 0 : 1;
}
#endif
