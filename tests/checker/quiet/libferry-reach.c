// libferry follows these pointers with no annotation.
// RUN: %{passes acc}
#include <ferry.h>
#include <stdlib.h>
#include <sys/mman.h>

struct context { int calls, *x; };
struct base { int kind[2]; };
struct derived { struct base base; int u, v, *x; };
struct all { void *context; struct base *base; int *from_one, *automatic, *paged; };

int main(int argc, char **argv) {
  int n = argc + 7, automatic[n];
  struct context *context = malloc(sizeof *context);
  *context = (struct context){0, calloc(n, sizeof(int))};
  struct derived *derived = calloc(1, sizeof *derived);
  derived->x = calloc(n, sizeof(int));
  struct all all = {context, &derived->base, (int *)calloc(n, sizeof(int)) - 1, automatic,
                    mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)};
  ferry_copyin(&all);
#pragma acc parallel loop present(all)
  for (int i = 0; i < n; i++) {
    ((struct context *)all.context)->x[i] = ((struct derived *)all.base)->x[i] = i;
    all.from_one[i + 1] = all.automatic[i] = all.paged[i] = i;
  }
#pragma acc serial present(all)
  ((struct derived *)all.base)->u = 1;
  context->calls = derived->v = 1;
  ferry_update_host(&all, "from_one");
  ferry_copyout(&all);
  return context->x[7] + derived->x[7] + all.from_one[8] + automatic[7] + all.paged[7] != 35 ||
         context->calls + derived->u + derived->v != 3;
}
