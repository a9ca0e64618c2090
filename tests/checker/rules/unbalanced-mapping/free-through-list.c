// A wrapper finds the block in its list and frees what the list holds. The call is at fault.
// RUN: %{finds}
// RUN: %{fixes acc}
#include <stdlib.h>

struct record {
  const char* label;
  void* block;
  struct record* next;
} *records;

static double* take(int n, const char* label) {
  struct record* r = malloc(sizeof *r);
  r->label = label, r->block = malloc(n * sizeof(double)), r->next = records;
  records = r;
  return r->block;
}

static void give_back(void* block) {
  struct record *r = records, *before = NULL;
  while (r != NULL && r->block != block) before = r, r = r->next;
  if (r == NULL) abort();
  if (before) before->next = r->next;
  free(r->block);
}

int main(int argc, char** argv) {
  double *a = take(8, "a"), *b = take(8, "b"), *c = take(8, "c");
  for (int i = 0; i < argc; i++) take(1, "spare");
#pragma acc enter data create(a[0:8], b[0:8], c[0:8])
#pragma acc exit data delete(b[0:8])
  give_back(b);
  // CHECK: :[[@LINE+1]]:3: warning: 'a' is freed {{.*}} [unbalanced-mapping]
  give_back(a);
#pragma acc exit data delete(a[0:8])
#pragma acc exit data delete(c[0:8])
  give_back(c);
}
