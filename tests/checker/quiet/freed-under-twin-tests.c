// The two tests always agree, though that cannot be shown. So the last free meets no mapped block.
// RUN: ferry check %s
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
  double *spare = NULL;
  if (strcmp(argv[1], "on") == 0) {
    spare = calloc(100, sizeof(double));
#pragma acc enter data copyin(spare[0 : 100])
  }
  if (strcmp(argv[1], "on") == 0) {
#pragma acc exit data delete (spare[0 : 100])
    free(spare);
    spare = NULL;
  }
  free(spare);
  return 0;
}
