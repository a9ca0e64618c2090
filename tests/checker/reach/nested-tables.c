// One option chooses both callees, so `report` never runs within `advance`.
// RUN: not ferry check %s | FileCheck %s --implicit-check-not=error:
// CHECK: not checked:
#include <stdlib.h>

static double a[8], total;
static int mode;

static void report(void) { total += a[0]; }
static void rest(void) {}
static void advance(void) {
#pragma acc parallel loop present(a)
  for (int i = 0; i < 8; i++) a[i] += 1;
  void (*next[])(void) = {report, rest};
  next[mode > 0 ? 1 : 0]();
}

int main(int argc, char **argv) {
  mode = atoi(argv[1]);
  void (*first[])(void) = {rest, advance};
#pragma acc data copy(a)
  first[mode > 0 ? 1 : 0]();
  return total < 0;
}
