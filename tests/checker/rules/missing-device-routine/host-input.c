// No device can read the standard input, though each can print.
// RUN: %{finds}
#include <stdio.h>

int main(void) {
  int key = 0;
#pragma acc serial copy(key)
  {
    printf("waiting\n");
    // CHECK: :[[@LINE+1]]:{{.*}} [missing-device-routine]
    key = fgetc(stdin);
  }
  return key;
}
