// GCC 12 gives these arrays one bound in DWARF 5. That is an error, and never half a copy.
// RUN: gcc %{acc} -gdwarf-4 %s %{checked-libferry} -o %t && ferry run %t
// RUN: gcc %{acc} %s %{checked-libferry} -o %t
// RUN: ferry run %t 2> %t.txt || grep 'damaged debug information.*-gdwarf-4' %t.txt
#include <ferry.h>
#include <openacc.h>
#include <stdlib.h>

enum { FEW = 300, MANY = 70000 };

struct Short {
  char* a[FEW];
  short* b[FEW];
  int* c[FEW];
  long* d[FEW];
} unrelated;

struct Long {
  float* a[MANY];
  double* b[MANY];
  unsigned* c[MANY];
};

int main(void) {
  struct Long* table = calloc(1, sizeof *table);
  table->b[MANY - 1] = calloc(1, sizeof(double));
  ferry_copyin(table);
#pragma acc serial present(table[0 : 1])
  table->a[0] = NULL;
  const int is_whole = acc_is_present(table->b[MANY - 1], sizeof(double));
  ferry_delete(table);
  free(table->b[MANY - 1]);
  free(table);
  return is_whole ? 0 : 3;
}
