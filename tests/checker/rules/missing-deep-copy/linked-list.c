// Only the head of a list is copied.
// RUN: %{finds}
// RUN: %{fixes omp}
#include <stdlib.h>

struct node { int value; struct node *next; };

int main(void) {
  struct node head = {0, NULL};
  for (int i = 1; i <= 9; i++) {
    struct node *added = malloc(sizeof *added);
    added->value = i;
    added->next = head.next;
    head.next = added;
  }
  int sum = 0;
#pragma omp target map(to: head) map(tofrom: sum)
  // CHECK: :[[@LINE+1]]:{{.*}} [missing-deep-copy]
  for (struct node *at = head.next; at; at = at->next) sum += at->value;
  return sum != 45;
}
