// The kernel is called 65,536 times, and a second call changes nothing that the first has not.
// RUN: ferry check %s
// RUN: %{finds WRONG}
static void level0(int *cells) {
#pragma acc parallel loop present(cells[0:4])
  for (int i = 0; i < 4; i++) cells[i]++;
}

#define LEVEL(name, below) \
  static void name(int *c) { below(c), below(c), below(c), below(c); }
LEVEL(level1, level0)
LEVEL(level2, level1)
LEVEL(level3, level2)
LEVEL(level4, level3)
LEVEL(level5, level4)
LEVEL(level6, level5)
LEVEL(level7, level6)
LEVEL(level8, level7)

int main(void) {
  int cells[4] = {0};
#pragma acc data copyin(cells)
  {
    level8(cells);
#ifndef WRONG
#pragma acc update self(cells)
#endif
  }
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  return cells[0] != 65536;
}
