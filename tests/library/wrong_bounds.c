// GCC 12 gives these arrays one bound in DWARF 5. Their neighbours show where they really end.
// RUN: gcc %{acc} -gdwarf-4 %s %{checked-libferry} -o %t && ferry run %t
// RUN: gcc %{acc} %s %{checked-libferry} -o %t && ferry run %t
#include "harness.h"

enum { FEW = 250, MANY = 270 };

struct Short {
  char* a[FEW];
  short* b[FEW];
  int* c[FEW];
  long* d[FEW];
  unsigned long* e[FEW];
} unrelated;

struct Long {
  float* a[MANY];
  double* b[MANY];
  unsigned* c[MANY];
};

int main(void) {
  double on_stack[MANY] = {0};
  struct Long* table = calloc(1, sizeof *table);
  table->b[MANY - 1] = on_stack;
  ferry_copyin(table);
  DEVICE_ONCE(table) table->b[MANY - 1][MANY - 1] = 1;
  EXPECT(on_stack[MANY - 1] == 0);
  ferry_copyout(table);
  EXPECT(on_stack[MANY - 1] == 1);
  return 0;
}
