// A pointer that is copied into the device's struct by hand is followed.
// RUN: %{passes acc}
// RUN: %{finds WRONG}
#include <openacc.h>

struct view { int *item; };

int main(void) {
  int wanted[2] = {1, 1}, other[2] = {2, 2}, first = 0;
  struct view v = {wanted};
  int *d_wanted = acc_copyin(wanted, sizeof wanted), *d_other = acc_copyin(other, sizeof other);
  struct view *d_v = acc_copyin(&v, sizeof v);
#ifdef WRONG
  d_wanted = d_other;
#endif
  acc_memcpy_to_device(&d_v->item, &d_wanted, sizeof d_wanted);
#pragma acc serial present(v) copy(first)
  // CHECK: :[[@LINE+1]]:{{.*}} [wrong-attachment]
  first = v.item[0];
  return first != v.item[0];
}
