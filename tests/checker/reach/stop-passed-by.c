// A value of an option is ruled out only if every path with it stops the program.
// RUN: %{finds}
#include <stdio.h>
#include <stdlib.h>

static int scheme, is_forced, is_expert;
static double u[100];

static void validate(void) {
  if (is_forced) {
    if (is_expert) return;
  }
  if (scheme == 1) exit(1);
}

int main(int argc, char** argv) {
  scheme = atoi(argv[1]);
  is_forced = atoi(argv[2]);
  is_expert = atoi(argv[3]);
  validate();
  if (scheme == 1) {
#pragma acc parallel loop copyin(u)
    for (int i = 0; i < 100; i++) u[i] = i;
    // CHECK: [[@LINE+1]]:{{.*}} [stale-on-host]
    printf("%g\n", u[argc]);
  }
}
