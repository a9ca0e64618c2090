// RUN: %{both acc} && %{both omp} && %{both clang}
#include <stdlib.h>

struct Wall {
  int count;
  double* flux;
};

int main(void) {
  struct Wall* wall = malloc(sizeof *wall);
  *wall = (struct Wall){4, calloc(4, sizeof(double))};
#pragma acc enter data copyin(wall[0 : 1])
#pragma omp target enter data map(to : wall[0 : 1])
#ifndef WRONG
#pragma acc enter data copyin(wall->flux[0 : 4])
#pragma omp target enter data map(to : wall->flux[0 : 4])
#endif
#pragma acc serial present(wall[0 : 1])
#pragma omp target
  {
    // CHECK: :[[@LINE+2]]:{{.*}} error: the device writes 'wall->flux[3]' in host memory, since 'wall->flux' is not attached [missing-deep-copy]
    // CHECK: note: this maps 'wall', with the host's address in it
    wall->flux[wall->count - 1] = 1;
  }
#ifndef WRONG
#pragma acc exit data copyout(wall->flux[0 : 4])
#pragma omp target exit data map(from : wall->flux[0 : 4])
#endif
  return wall->flux[3] == 1 ? 0 : 3;
}
