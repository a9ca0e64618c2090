// `%s` reads a string, and `%p` does not.
// RUN: %{finds}
#include <stdio.h>

int main(void) {
  char word[8] = "old";
#pragma acc data copyin(word)
  {
#pragma acc parallel loop present(word)
    for (int i = 0; i < 3; i++) word[i] = 'x';
    printf("%p\n", word);
    // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
    printf("%s\n", word);
  }
}
