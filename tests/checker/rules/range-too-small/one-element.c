// Old PGI releases read a[n] in a clause as a[0:n]. The specification has it mean one element.
// RUN: %{finds}
int main(void) {
  int a[16];
// CHECK: :[[@LINE+2]]:{{.*}} only 'a[8]' is mapped{{.*}} [range-too-small]
// CHECK: note: this names one element; a section has a colon
#pragma acc parallel loop copyout(a[8])
  for (int i = 0; i < 8; i++) a[i] = i;
  return 0;
}
