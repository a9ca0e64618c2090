// A sum is added to memory that was never set.
// RUN: %{finds}
// RUN: %{breaks acc}
// RUN: %{fixes acc}
int main(void) {
  int boarded[6][10], daily[6] = {0};
  for (int l = 0; l < 6; l++)
    for (int h = 0; h < 10; h++) boarded[l][h] = h;
// CHECK: :[[@LINE+1]]:{{.*}} [uninitialized-on-device]
#pragma acc parallel loop copyin(boarded) copyout(daily)
  for (int l = 0; l < 6; l++)
    for (int h = 0; h < 10; h++) daily[l] = daily[l] + boarded[l][h];
  return daily[5] != 45;
}
