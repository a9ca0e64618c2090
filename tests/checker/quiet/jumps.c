// Switches and gotos, forwards and back.
// RUN: %{passes acc}
#include <stdlib.h>

int main(int argc, char **argv) {
  int x[4] = {0}, tries = 0;
#pragma acc enter data copyin(x)
again:
  switch (argc) {
    case 5:
      goto done;
    case 1:
#pragma acc parallel loop
      for (int i = 0; i < 4; i++) x[i]++;
      break;
    default:
      abort();
  }
  if (++tries < 6) goto again;
done:;
#pragma acc exit data copyout(x)
  return x[3] != 6;
}
